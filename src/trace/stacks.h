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

#include "absl/container/node_hash_map.h"
#include "src/trace/model.h"

namespace gyre::trace {

class Stacks {
 public:
  struct Settings {
    bool internals = false;
    bool sources = false;
  };

  Stacks(v8::Isolate* isolate, Settings settings);

  std::shared_ptr<const Stack> Whole();
  // Enough of it to find the site, which is much cheaper.
  std::shared_ptr<const Stack> Top();
  // Where a function is defined.
  const Frame* Definition(const loop::CallbackInfo& info);

  // Whether a look at the stack, while that function runs, would find source not yet seen.
  bool WantsSourceOf(const Frame& frame) const {
    return settings_.sources && frame.in_program() && !frame.script->source;
  }
  // Shortens a path or file URL below the working directory.
  std::string DisplayName(std::string_view name) const;

  v8::Isolate* isolate() const { return isolate_; }
  bool shows_internals() const { return settings_.internals; }

 private:
  // Returns whether the stack had no more frames than that.
  bool Read(int frame_limit, Stack& stack);
  Script& AddScript(int id, std::string_view name);
  const Script& ScriptOf(v8::Local<v8::StackFrame> frame);
  const Frame& FrameOf(v8::Local<v8::StackFrame> frame, const Script& script);

  v8::Isolate* isolate_;
  const Settings settings_;
  std::string directory_;
  absl::node_hash_map<int, Script> scripts_;
  absl::node_hash_map<std::pair<const Script*, int>, Frame> frames_;  // By position.
  absl::node_hash_map<std::tuple<int, int, std::string>, Frame> definitions_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_STACKS_H_
