// Reads the JavaScript stack without running any JavaScript. It owns every Script and Frame, whose
// number grows with the program's code and not with its running time. Isolate thread only.

#ifndef GYRE_SRC_TRACE_STACKS_H_
#define GYRE_SRC_TRACE_STACKS_H_

#include <v8-debug.h>
#include <v8-isolate.h>

#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "src/trace/model.h"
#include "src/trace/source_map.h"
#include "src/trace/test_titles.h"

namespace gyre::trace {

// As an observer, it learns of source maps.
class Stacks final : public loop::Observer {
 public:
  struct Settings {
    bool internals = false;
    bool packages = true;
    bool sources = false;
  };

  Stacks(v8::Isolate* isolate, Settings settings);

  std::shared_ptr<const Stack> Current();
  // Where a function is defined.
  const Frame* Definition(const loop::CallbackInfo& info);

  // Whether a look at the stack, while that function runs, would find source not yet seen.
  bool WantsSourceOf(const Frame& frame) const {
    return settings_.sources && frame.in_program() && !frame.script->source;
  }
  // Shortens a path or file URL below the working directory.
  std::string DisplayName(std::string_view name) const;

  v8::Isolate* isolate() const { return isolate_; }
  const Settings& settings() const { return settings_; }

  void AskForFunctions(bool* /*wanted*/) const override {}
  void ScriptCompiled(std::string_view script, std::string_view source_map_url) override;

 private:
  struct Text : Script {
    void SetSource(std::string text);

    std::shared_ptr<const SourceMap> map;
    TestTitles titles;
  };

  std::shared_ptr<const Stack> Read();
  Text Describe(std::string_view name) const;
  Text& AddScript(int id, std::string_view name);
  const Text& ScriptOf(v8::Local<v8::StackFrame> frame);
  const Frame& FrameOf(v8::Local<v8::StackFrame> frame, const Text& script);
  Frame Locate(const Text& script, std::string_view function, int line, int column);

  v8::Isolate* isolate_;
  const Settings settings_;
  std::string directory_;
  absl::flat_hash_map<std::string, std::shared_ptr<const SourceMap>> maps_;  // By script.
  absl::node_hash_map<int, Text> scripts_;
  absl::node_hash_map<std::string, Text> originals_;                // By path.
  absl::node_hash_map<std::pair<const Text*, int>, Frame> frames_;  // By position.
  absl::node_hash_map<std::tuple<int, int, int, std::string>, Frame> definitions_;
  // By the bytes of their return addresses.
  absl::flat_hash_map<std::string, std::shared_ptr<const Stack>> known_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_STACKS_H_
