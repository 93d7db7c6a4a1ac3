#include "src/explore/call_site.h"

#include <v8-debug.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "src/bind/convert.h"

namespace gyre::explore {
namespace {

constexpr int kFramesToSearch = 48;

// Empty for gyre's own scripts.
std::string ProgramScript(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame) {
  const std::string script = bind::ToUtf8(isolate, frame->GetScriptName());
  return script.starts_with("node:") ? "" : script;
}

}  // namespace

std::string CallSite() {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::HandleScope scope(isolate);
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, kFramesToSearch);
  v8::Local<v8::StackFrame> chosen;
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    const std::string script = ProgramScript(isolate, frame);
    if (script.empty()) continue;
    const bool in_package = !IsProgramsOwn(script);
    if (chosen.IsEmpty() || !in_package) chosen = frame;
    if (!in_package) break;
  }
  if (chosen.IsEmpty()) return "";
  return absl::StrCat(ProgramScript(isolate, chosen), ":", chosen->GetLineNumber());
}

bool IsProgramsOwn(std::string_view script) {
  return !script.empty() && !script.starts_with("node:") &&
         !absl::StrContains(script, "/node_modules/");
}

bool CalledByLibrary() {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::HandleScope scope(isolate);
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, 2);
  return stack->GetFrameCount() < 2 || ProgramScript(isolate, stack->GetFrame(isolate, 1)).empty();
}

}  // namespace gyre::explore
