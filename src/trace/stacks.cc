#include "src/trace/stacks.h"

#include <v8-unwinder.h>

#include <array>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/bind/convert.h"

namespace gyre::trace {
namespace {

using Owner = Script::Owner;

constexpr int kMostFrames = 64;
// More than that, since V8's built-in functions have addresses but are left out of stacks.
constexpr size_t kMostAddresses = 128;
constexpr size_t kMostKnownStacks = 20'000;
constexpr std::string_view kPackages = "node_modules/";

Owner OwnerOf(std::string_view name) {
  if (name.starts_with("node:") || name.starts_with("wasm:")) return Owner::kRuntime;
  // Packages evaluate code under no name.
  const bool is_package = name.empty() || name.find(kPackages) != std::string_view::npos;
  return is_package ? Owner::kPackage : Owner::kUser;
}

bool IsQueueCode(const Script& script) {
  return script.name.starts_with("node:internal/prelude/") ||
         script.name.starts_with("node:internal/timers/");
}

// "pg.query"
Label NameOfCall(const Frame& callee) {
  std::string_view package = callee.script->name;
  const size_t start = package.rfind(kPackages);
  if (start == std::string_view::npos) return nullptr;
  package.remove_prefix(start + kPackages.size());
  package =
      package.substr(0, package.find('/', package.starts_with('@') ? package.find('/') + 1 : 0));
  std::string_view name = callee.function;
  name.remove_prefix(name.rfind('.') + 1);
  return std::make_shared<const std::string>(
      name.empty() || name == "exports" ? std::string(package) : absl::StrCat(package, ".", name));
}

}  // namespace

void Stacks::Text::SetSource(std::string text) {
  if (owner == Owner::kUser && map == nullptr) titles = TestTitles(text);
  source = std::move(text);
}

Stacks::Stacks(v8::Isolate* isolate, Settings settings) : isolate_(isolate), settings_(settings) {
  std::error_code no_directory;
  directory_ = (std::filesystem::current_path(no_directory) / "").string();
  // Only a full collection moves or frees code, and so gives an address another meaning.
  isolate_->AddGCEpilogueCallback(
      [](v8::Isolate* /*isolate*/, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/, void* self) {
        static_cast<Stacks*>(self)->known_.clear();
      },
      this, v8::kGCTypeMarkSweepCompact);
}

// Describing a stack costs microseconds. Its return addresses cost far less, and tell as much.
std::shared_ptr<const Stack> Stacks::Current() {
  std::array<void*, kMostAddresses> addresses;
  v8::RegisterState registers;
  registers.fp = registers.sp = &registers;
  v8::SampleInfo sample = {};
  isolate_->GetStackSample(registers, addresses.data(), addresses.size(), &sample);
  if (sample.frames_count == 0) return Read();
  const std::string_view key(reinterpret_cast<const char*>(addresses.data()),
                             sample.frames_count * sizeof(void*));
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() >= kMostKnownStacks) known_.clear();
  // Reading may collect garbage, and then the key is stale.
  known_[key] = nullptr;
  std::shared_ptr<const Stack> stack = Read();
  if (const auto found = known_.find(key); found != known_.end()) found->second = stack;
  return stack;
}

std::shared_ptr<const Stack> Stacks::Read() {
  const v8::HandleScope scope(isolate_);
  const auto trace = v8::StackTrace::CurrentStackTrace(isolate_, kMostFrames);
  static const auto kEmpty = std::make_shared<const Stack>(Stack{.is_between_jobs = true});
  if (trace->GetFrameCount() == 0) return kEmpty;
  auto stack = std::make_shared<Stack>();
  const Frame* callee = nullptr;
  bool only_queue_code = true;
  for (int i = 0; i < trace->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> raw = trace->GetFrame(isolate_, i);
    const Frame& frame = FrameOf(raw, ScriptOf(raw));
    const Script& script = *frame.script;
    if (i == 0) stack->top = &script;
    if (!script.internal || settings_.internals) stack->frames.push_back(&frame);
    if (frame.is_users()) stack->test = frame.test;
    if (frame.is_users() && (stack->site == nullptr || !stack->site->is_users())) {
      if (callee != nullptr) stack->call = NameOfCall(*callee);
      stack->site = &frame;
    }
    if (stack->site == nullptr && !script.internal) stack->site = &frame;
    if (stack->site == &frame && only_queue_code) stack->direct = true;
    only_queue_code = only_queue_code && IsQueueCode(script);
    callee = script.owner == Owner::kPackage ? &frame : nullptr;
  }
  stack->is_between_jobs =
      stack->site == nullptr && stack->top->name == "node:internal/prelude/microtask-queue";
  return stack;
}

const Frame* Stacks::Definition(const loop::CallbackInfo& info) {
  const auto [entry, added] = definitions_.try_emplace(
      std::tuple(info.script_id, info.line, info.column, std::string(info.function)));
  if (added && info.script_id > 0) {
    entry->second =
        Locate(AddScript(info.script_id, info.script), info.function, info.line, info.column);
  } else if (added) {
    entry->second.function = info.function;
  }
  return &entry->second;
}

std::string Stacks::DisplayName(std::string_view name) const {
  return std::string(absl::StripPrefix(PathOf(name), directory_));
}

void Stacks::ScriptCompiled(std::string_view script, std::string_view source_map_url) {
  maps_.erase(script);
  if (source_map_url.empty() || OwnerOf(DisplayName(script)) != Owner::kUser) return;
  if (std::optional<SourceMap> map = SourceMap::Read(isolate_, script, source_map_url)) {
    maps_[script] = std::make_shared<const SourceMap>(*std::move(map));
  }
}

Stacks::Text Stacks::Describe(std::string_view name) const {
  Text text;
  text.name = DisplayName(name);
  text.owner = OwnerOf(text.name);
  text.internal =
      text.owner == Owner::kRuntime || (text.owner == Owner::kPackage && !settings_.packages);
  if (name.empty()) text.name = "(eval)";
  return text;
}

Stacks::Text& Stacks::AddScript(int id, std::string_view name) {
  const auto [entry, added] = scripts_.try_emplace(id);
  if (added) {
    entry->second = Describe(name);
    if (const auto map = maps_.find(name); map != maps_.end()) entry->second.map = map->second;
  }
  return entry->second;
}

const Stacks::Text& Stacks::ScriptOf(v8::Local<v8::StackFrame> frame) {
  const int id = frame->GetScriptId();
  const auto known = scripts_.find(id);
  Text& script = known != scripts_.end()
                     ? known->second
                     : AddScript(id, bind::ToUtf8(isolate_, frame->GetScriptNameOrSourceURL()));
  const bool is_shown = settings_.sources && (!script.internal || settings_.internals);
  if (!script.source && (is_shown || script.owner == Owner::kUser)) {
    script.SetSource(bind::ToUtf8(isolate_, frame->GetScriptSource()));
  }
  return script;
}

const Frame& Stacks::FrameOf(v8::Local<v8::StackFrame> frame, const Text& script) {
  const auto [entry, added] = frames_.try_emplace(std::pair(&script, frame->GetSourcePosition()));
  if (added) {
    entry->second = Locate(script, bind::ToUtf8(isolate_, frame->GetFunctionName()),
                           frame->GetLineNumber(), frame->GetColumn());
  }
  return entry->second;
}

Frame Stacks::Locate(const Text& script, std::string_view function, int line, int column) {
  const Text* text = &script;
  if (const auto found = script.map != nullptr ? script.map->Find(line, column) : std::nullopt) {
    const auto [entry, added] = originals_.try_emplace(found->source->path);
    if (added) {
      entry->second = Describe(found->source->path);
      entry->second.SetSource(found->source->content.value_or(""));
    }
    text = &entry->second;
    line = found->line;
    column = found->column;
  }
  return {.script = text,
          .function = std::string(function),
          .line = line,
          .column = column,
          .place = absl::StrCat(text->name, ":", line),
          .test = text->titles.At(line, column)};
}

}  // namespace gyre::trace
