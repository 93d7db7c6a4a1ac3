#include "src/runtime/builtins.h"

#include <v8-script.h>

#include <array>
#include <string>

#include "src/bind/bind.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

constexpr std::array kParameters = {"exports", "require", "module", "process", "binding"};

// Further parameters, so that a script that replaces or shadows one of these globals, as
// `class Set {}` at the REPL does, leaves the library working.
constexpr std::array kPinnedGlobals = {
    "Array",  "Boolean", "Error",       "Function",   "JSON",    "Map",    "Math",
    "Number", "Object",  "Promise",     "RangeError", "Reflect", "RegExp", "Set",
    "String", "Symbol",  "SyntaxError", "TypeError",  "WeakMap", "WeakSet"};

class ImageText : public v8::String::ExternalOneByteStringResource {
 public:
  explicit ImageText(std::string_view ascii) : ascii_(ascii) {}
  const char* data() const override { return ascii_.data(); }
  size_t length() const override { return ascii_.size(); }

 private:
  std::string_view ascii_;
};

// These run before any script, and capture what they need then.
bool IsPrelude(std::string_view path) {
  return path.starts_with("prelude/") || path == "base/builtins.js" || path == "boot/main.js" ||
         path == "io/fs/read-file.js";
}

// Tools hide the runtime's own stack frames by looking for "node:" and "node:internal", and some
// look for "node:internal/modules", so a name leaves out the layer.
std::string ScriptName(std::string_view path) {
  const std::string_view layer = path.substr(0, path.find('/'));
  const std::string rest(path.substr(0, path.rfind('.')).substr(layer.size() + 1));
  if (layer == "node") return "node:" + rest;
  if (layer == "vendor") return "node:internal/vendor/" + rest;
  if (IsPrelude(path)) return "node:internal/prelude/" + rest.substr(rest.rfind('/') + 1);
  return "node:internal/" + rest;
}

std::optional<std::string_view> Find(const Image& image, std::string_view prefix,
                                     std::string_view path) {
  return image.Find(std::string(prefix).append(path));
}

v8::MaybeLocal<v8::Function> Compile(Runtime& runtime, const std::string& path) {
  return CompileBuiltin(runtime.isolate(), runtime.image(), path);
}

std::vector<std::string_view> List(Runtime& runtime, const std::string& folder) {
  return runtime.image().List(std::string(Image::kFilePrefix) + folder);
}

std::vector<const char*> PinnedGlobals() { return {kPinnedGlobals.begin(), kPinnedGlobals.end()}; }

constexpr Binding kFunctions[] = {Bind<&Compile>("compile"), Bind<&List>("list"),
                                  Bind<&PinnedGlobals>("pinnedGlobals")};
const Facility kBuiltins("builtins", kFunctions);

}  // namespace

v8::MaybeLocal<v8::Function> CompileBuiltin(v8::Isolate* isolate, const Image& image,
                                            std::string_view path) {
  using Compiler = v8::ScriptCompiler;
  const std::optional<std::string_view> text = Find(image, Image::kFilePrefix, path);
  if (!text) {
    bind::ThrowError(isolate, "No such built-in script: " + std::string(path));
    return {};
  }
  Compiler::CachedData* cache = nullptr;  // The source takes it over.
  if (const auto bytes = Find(image, Image::kCachePrefix, path)) {
    cache = new Compiler::CachedData(reinterpret_cast<const uint8_t*>(bytes->data()),
                                     static_cast<int>(bytes->size()));
  }
  Compiler::Source source(
      v8::String::NewExternalOneByte(isolate, new ImageText(*text)).ToLocalChecked(),
      v8::ScriptOrigin(bind::Intern(isolate, ScriptName(path))), cache);
  v8::LocalVector<v8::String> parameters(isolate);
  for (const char* name : kParameters) parameters.push_back(bind::Intern(isolate, name));
  if (!IsPrelude(path)) {
    for (const char* name : kPinnedGlobals) parameters.push_back(bind::Intern(isolate, name));
  }
  // There is no cache only while the image is being made, and then every function is wanted.
  return Compiler::CompileFunction(
      isolate->GetCurrentContext(), &source, parameters.size(), parameters.data(), 0, nullptr,
      cache != nullptr ? Compiler::kConsumeCodeCache : Compiler::kEagerCompile);
}

}  // namespace gyre
