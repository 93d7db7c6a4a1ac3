#include "src/trace/stacks.h"

#include <filesystem>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/strip.h"
#include "src/bind/convert.h"

namespace gyre::trace {
namespace {

constexpr int kTopFrames = 6;
constexpr int kWholeFrames = 64;

bool IsQueueCode(const Script& script) {
  return script.name.starts_with("node:internal/prelude/") ||
         script.name.starts_with("node:internal/timers/");
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    std::string byte;
    const bool escaped = text[i] == '%' && absl::HexStringToBytes(text.substr(i + 1, 2), &byte);
    decoded += escaped ? byte : text.substr(i, 1);
    if (escaped) i += 2;
  }
  return decoded;
}

}  // namespace

Stacks::Stacks(v8::Isolate* isolate, Settings settings) : isolate_(isolate), settings_(settings) {
  std::error_code no_directory;
  directory_ = (std::filesystem::current_path(no_directory) / "").string();
}

std::shared_ptr<const Stack> Stacks::Whole() {
  auto stack = std::make_shared<Stack>();
  Read(kWholeFrames, *stack);
  return stack;
}

std::shared_ptr<const Stack> Stacks::Top() {
  auto stack = std::make_shared<Stack>();
  const bool complete = Read(kTopFrames, *stack);
  return complete || stack->site != nullptr ? stack : Whole();
}

bool Stacks::Read(int frame_limit, Stack& stack) {
  const v8::HandleScope scope(isolate_);
  const auto trace = v8::StackTrace::CurrentStackTrace(isolate_, frame_limit);
  const int count = trace->GetFrameCount();
  bool only_queue_code = true;
  for (int i = 0; i < count; ++i) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(isolate_, i);
    const Script& script = ScriptOf(frame);
    if (i == 0) stack.top = &script;
    if (!script.internal || settings_.internals) stack.frames.push_back(&FrameOf(frame, script));
    if (stack.site != nullptr) continue;
    if (script.internal) {
      only_queue_code = only_queue_code && IsQueueCode(script);
    } else {
      stack.site = stack.frames.back();
      stack.direct = only_queue_code;
    }
  }
  return count < frame_limit;
}

const Frame* Stacks::Definition(const loop::CallbackInfo& info) {
  const auto [entry, added] =
      definitions_.try_emplace(std::tuple(info.script_id, info.line, std::string(info.function)));
  Frame& frame = entry->second;
  if (!added) return &frame;
  frame.function = info.function;
  if (info.script_id > 0) {
    frame.script = &AddScript(info.script_id, info.script);
    frame.line = info.line;
  }
  return &frame;
}

std::string Stacks::DisplayName(std::string_view name) const {
  const bool is_url = absl::ConsumePrefix(&name, "file://");
  const std::string path = is_url ? PercentDecoded(name) : std::string(name);
  return std::string(absl::StripPrefix(path, directory_));
}

Script& Stacks::AddScript(int id, std::string_view name) {
  const auto [entry, added] = scripts_.try_emplace(id);
  if (added) {
    entry->second.name = name.empty() ? "(eval)" : DisplayName(name);
    entry->second.internal = name.starts_with("node:") || name.starts_with("wasm:");
  }
  return entry->second;
}

const Script& Stacks::ScriptOf(v8::Local<v8::StackFrame> frame) {
  const int id = frame->GetScriptId();
  const auto known = scripts_.find(id);
  Script& script = known != scripts_.end()
                       ? known->second
                       : AddScript(id, bind::ToUtf8(isolate_, frame->GetScriptNameOrSourceURL()));
  if (settings_.sources && !script.source && (!script.internal || settings_.internals)) {
    script.source = bind::ToUtf8(isolate_, frame->GetScriptSource());
  }
  return script;
}

const Frame& Stacks::FrameOf(v8::Local<v8::StackFrame> frame, const Script& script) {
  const auto [entry, added] = frames_.try_emplace(std::pair(&script, frame->GetSourcePosition()));
  if (added) {
    entry->second = {.script = &script,
                     .function = bind::ToUtf8(isolate_, frame->GetFunctionName()),
                     .line = frame->GetLineNumber()};
  }
  return entry->second;
}

}  // namespace gyre::trace
