#include "src/runtime/throw_location.h"

#include <v8-context.h>
#include <v8-debug.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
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

void NoteThrow(const loop::Loop& loop, v8::Isolate* isolate, v8::Local<v8::Message> message) {
  if (!loop.observed() || message.IsEmpty()) return;
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const std::string text = bind::ToUtf8(isolate, message->Get());
  const std::string script =
      bind::FromJs<std::string>::Convert(isolate, origin.ResourceName()).value_or("");
  const int line = message->GetLineNumber(isolate->GetCurrentContext()).FromMaybe(0);
  loop.Notify(&loop::Observer::Threw,
              loop::CallbackInfo{.operation = text,
                                 .script = script,
                                 .line = line,
                                 .column = message->GetStartColumn() + 1,
                                 .script_id = line > 0 ? origin.ScriptId() : 0});
}

ThrowStack ThrowStack::Of(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  ThrowStack stack;
  if (message.IsEmpty() || message->GetStackTrace().IsEmpty()) return stack;
  const v8::Local<v8::StackTrace> frames = message->GetStackTrace();
  for (int i = 0; i < frames->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = frames->GetFrame(isolate, i);
    const std::string function = bind::ToUtf8(isolate, frame->GetFunctionName());
    const std::string place = absl::StrCat(bind::ToUtf8(isolate, frame->GetScriptName()), ":",
                                           frame->GetLineNumber(), ":", frame->GetColumn());
    absl::StrAppend(&stack.text, "    at ",
                    function.empty() ? place : absl::StrCat(function, " (", place, ")"), "\n");
  }
  return stack;
}

}  // namespace gyre
