// Who called into lib/. Unlike an Error's stack, this runs no hook of the program's.

#include <v8-debug.h>

#include <string>

#include "src/bind/bind.h"

namespace gyre {
namespace {

constexpr int kFramesToSearch = 100;

std::string NearestUserScript(v8::Isolate* isolate) {
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, kFramesToSearch);
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::String> script = stack->GetFrame(isolate, i)->GetScriptName();
    if (script.IsEmpty()) continue;
    std::string name = bind::ToUtf8(isolate, script);
    if (!name.starts_with("node:")) return name;
  }
  return "";
}

constexpr Binding kFunctions[] = {Bind<&NearestUserScript>("nearestUserScript")};
const Facility kCaller("caller", kFunctions);

}  // namespace
}  // namespace gyre
