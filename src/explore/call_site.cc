#include "src/explore/call_site.h"

#include <v8-debug.h>

#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "src/bind/convert.h"

namespace gyre::explore {
namespace {

constexpr int kFramesToSearch = 48;

// Where package managers keep packages, and themselves.
constexpr std::array<std::string_view, 4> kStores = {"/node_modules/", "/.yarn/", "/corepack/",
                                                     "/yarn/lib/"};

// The folder of the package that holds the script, or nothing.
std::string_view PackageOf(std::string_view script) {
  if (script.starts_with("file://")) script.remove_prefix(sizeof "file://" - 1);
  for (const std::string_view store : kStores) {
    const size_t start = script.rfind(store);
    if (start == std::string_view::npos) continue;
    // Packages of one scope count as one.
    return script.substr(0, script.find('/', start + store.size()));
  }
  return {};
}

bool IsLibrary(std::string_view script) { return script.empty() || script.starts_with("node:"); }

bool IsLibraryFrame(int depth) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::HandleScope scope(isolate);
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, depth + 1);
  return stack->GetFrameCount() <= depth ||
         IsLibrary(bind::ToUtf8(isolate, stack->GetFrame(isolate, depth)->GetScriptName()));
}

// Runners evaluate snippets of their own under other names, or none.
bool IsFileOrInput(std::string_view script) {
  return script.starts_with('/') || script.starts_with("file:") || script == "[eval]" ||
         script == "[stdin]";
}

// A runner reads these early, and goes on loading itself afterwards.
bool IsConfiguration(std::string_view script) {
  const std::string_view name = script.substr(script.rfind('/') + 1);
  return name.starts_with('.') || absl::StrContains(name, ".config.");
}

}  // namespace

void CallSites::NoteScript(std::string_view script, bool has_source_map) {
  if (!IsProgramsOwn(script)) {
    if (!has_own_code() && !IsLibrary(script)) runner_packages_.emplace(PackageOf(script));
    return;
  }
  if (!has_own_code() && IsFileOrInput(script) && !IsConfiguration(script)) {
    first_own_script_ = script;
  }
  if (has_source_map) mapped_scripts_.emplace(script);
}

bool CallSites::IsMachinery(std::string_view script) const {
  if (script.starts_with("node:internal/modules/")) return true;
  if (!focuses_) return false;
  return IsLibrary(script) ? script.starts_with("node:internal/test/")
                           : runner_packages_.contains(PackageOf(script));
}

std::string CallSites::Place(std::string_view script, int line, int column) const {
  return mapped_scripts_.contains(script) ? absl::StrCat(script, ":", line, ":", column)
                                          : absl::StrCat(script, ":", line);
}

const CallSites::Script& CallSites::ScriptOf(const v8::StackFrame& frame) const {
  const auto [entry, is_new] = scripts_by_id_.try_emplace(frame.GetScriptId());
  Script& script = entry->second;
  if (!is_new) return script;
  script.name = bind::ToUtf8(v8::Isolate::GetCurrent(), frame.GetScriptName());
  if (IsProgramsOwn(script.name) && (!focuses_ || IsFileOrInput(script.name))) {
    script.kind = Script::Kind::kOwn;
  } else if (IsMachinery(script.name)) {
    script.kind = Script::Kind::kMachinery;
  } else {
    script.kind = IsLibrary(script.name) ? Script::Kind::kLibrary : Script::Kind::kPackage;
  }
  return script;
}

CallSite CallSites::Locate() const {
  if (focuses_ && !has_own_code()) return {.owner = Owner::kRunner, .is_machinery = true};
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::HandleScope scope(isolate);
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, kFramesToSearch);
  CallSite site;
  bool has_machinery = false;
  bool has_package = false;
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    const Script& script = ScriptOf(**frame);
    auto place = [&] { return Place(script.name, frame->GetLineNumber(), frame->GetColumn()); };
    if (script.kind == Script::Kind::kOwn) {
      if (site.own_place.empty()) site.own_place = place();
      site.outermost_script = script.name;
      if (!focuses_) break;
    } else if (script.kind == Script::Kind::kMachinery) {
      site.is_machinery |= site.own_place.empty() && !has_package;
      has_machinery = true;
    } else if (script.kind == Script::Kind::kPackage && !std::exchange(has_package, true)) {
      site.package_place = place();
    }
  }
  if (!site.own_place.empty()) {
    site.owner = Owner::kUser;
  } else if (focuses_ && has_machinery && !has_package) {
    site.owner = Owner::kRunner;
  }
  return site;
}

bool IsProgramsOwn(std::string_view script) {
  return !IsLibrary(script) && PackageOf(script).empty();
}

bool IsInLibrary() { return IsLibraryFrame(0); }
bool CalledByLibrary() { return IsLibraryFrame(1); }

}  // namespace gyre::explore
