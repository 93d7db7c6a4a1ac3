// Builds the image in two runs, because a code cache must come from an isolate restored from the
// snapshot that it will be used with:
//
//   make_image snapshot OUT FOLDER...   packs the folders' files and the prelude's snapshot
//   make_image cache OUT IN             adds a code cache for each script

#include <v8-exception.h>
#include <v8-script.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "src/loop/loop.h"
#include "src/runtime/builtins.h"
#include "src/runtime/engine.h"
#include "src/runtime/image.h"
#include "src/runtime/microtask_counters.h"
#include "src/runtime/outline.h"
#include "src/runtime/runtime.h"
#include "src/runtime/throw_location.h"

namespace gyre {
namespace {

namespace fs = std::filesystem;
using Entries = std::map<std::string, std::string>;

std::string ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

bool AddFolder(const fs::path& folder, Entries& entries) {
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file() || file.path().extension() == ".ts") continue;
    std::string content = ReadFile(file.path());
    if (file.path().extension() == ".js" &&
        std::ranges::any_of(content, [](unsigned char byte) { return byte > 0x7f; })) {
      std::cerr << file.path() << " is not ASCII, so V8 could not read it in place\n";
      return false;
    }
    const std::string name = file.path().lexically_relative(folder).string();
    entries[std::string(Image::kFilePrefix) + name] = std::move(content);
  }
  return true;
}

bool AddSnapshot(Engine& engine, loop::Loop& loop, Entries& entries) {
  const std::string packed = Image::Pack(entries);
  std::optional<std::string> snapshot = Runtime::MakeSnapshot(engine, loop, Image(packed));
  if (!snapshot) return false;
  entries[std::string(Image::kSnapshot)] = std::move(*snapshot);
  return true;
}

bool AddCaches(Engine& engine, loop::Loop& loop, const Image& image, Entries& entries) {
  const Runtime runtime(engine, loop, image, {});
  v8::Isolate* isolate = runtime.isolate();
  if (!MicrotaskCounters::MatchEngine(isolate)) {
    std::cerr << "This V8 lays out its microtask queue differently: see microtask_counters.h\n";
    return false;
  }
  if (!Outline::MatchEngine(isolate)) {
    std::cerr << "This V8 lays out its hidden classes differently: see outline.cc\n";
    return false;
  }
  for (const std::string_view path : image.List(Image::kFilePrefix)) {
    if (!path.ends_with(".js")) continue;
    const v8::HandleScope scope(isolate);
    const v8::TryCatch try_catch(isolate);
    v8::Local<v8::Function> script;
    if (!CompileBuiltin(isolate, image, path).ToLocal(&script)) {
      std::cerr << DescribeThrowLocation(isolate, try_catch.Message())
                << bind::ToUtf8(isolate, try_catch.Message()->Get()) << "\n";
      return false;
    }
    const std::unique_ptr<v8::ScriptCompiler::CachedData> cache(
        v8::ScriptCompiler::CreateCodeCacheForFunction(script));
    entries[std::string(Image::kCachePrefix).append(path)].assign(
        reinterpret_cast<const char*>(cache->data), cache->length);
  }
  return true;
}

bool Make(const std::string& mode, std::span<const std::string> inputs, Entries& entries) {
  Engine engine;
  loop::World world;
  loop::Loop loop(world);
  if (mode == "snapshot") {
    auto add = [&entries](const std::string& folder) { return AddFolder(folder, entries); };
    return std::ranges::all_of(inputs, add) && AddSnapshot(engine, loop, entries);
  }
  const std::string packed = ReadFile(inputs.front());
  const Image image(packed);
  for (const std::string_view name : image.List("")) {
    entries.emplace(name, image.Find(name).value_or(""));
  }
  return AddCaches(engine, loop, image, entries);
}

}  // namespace
}  // namespace gyre

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3) {
    std::cerr << "usage: make_image snapshot OUT FOLDER... | make_image cache OUT IN\n";
    return 2;
  }
  gyre::Entries entries;
  if (!gyre::Make(arguments[0], std::span(arguments).subspan(2), entries)) return 1;
  std::ofstream out(arguments[1], std::ios::binary);
  out << gyre::Image::Pack(entries) << std::flush;
  return out ? 0 : 1;
}
