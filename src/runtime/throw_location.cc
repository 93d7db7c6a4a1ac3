#include "src/runtime/throw_location.h"

#include <v8-context.h>

#include <algorithm>

#include "src/bind/convert.h"

namespace gyre {

std::string DescribeThrowLocation(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  if (message.IsEmpty()) return "";
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const int line_number = message->GetLineNumber(context).FromMaybe(0);
  v8::Local<v8::String> line;
  if (line_number == 0 || !message->GetSourceLine(context).ToLocal(&line)) return "";

  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const int shift = line_number - origin.LineOffset() == 1 ? origin.ColumnOffset() : 0;
  const int start = std::clamp(message->GetStartColumn() - shift, 0, line->Length());
  const int end = std::clamp(message->GetEndColumn() - shift, start, line->Length());
  std::vector<uint16_t> before(start);
  line->WriteV2(isolate, 0, start, before.data());
  std::string marker;
  for (const uint16_t unit : before) marker += unit == '\t' ? '\t' : ' ';
  marker.append(end - start, '^');

  const std::string name = bind::FromJs<std::string>::Convert(isolate, origin.ResourceName())
                               .value_or("<anonymous_script>");
  return name + ":" + std::to_string(line_number) + "\n" + bind::ToUtf8(isolate, line) + "\n" +
         marker + "\n";
}

}  // namespace gyre
