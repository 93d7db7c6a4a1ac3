// One program's isolate, context and prelude, on a loop. It holds the only way from the loop into
// JavaScript, which guarantees a checkpoint after each callback (S6) and a report for each uncaught
// exception (S25). The engine and the loop outlive it. A process may hold several, each on a thread
// of its own, and only that thread uses it unless marked otherwise.

#ifndef GYRE_SRC_RUNTIME_RUNTIME_H_
#define GYRE_SRC_RUNTIME_RUNTIME_H_

#include <v8-isolate.h>
#include <v8-local-handle.h>
#include <v8-persistent-handle.h>
#include <v8-snapshot.h>

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/functional/any_invocable.h"
#include "src/bind/bind.h"
#include "src/loop/loop.h"
#include "src/runtime/options.h"

namespace gyre {

namespace bind {
class NativeRegistry;
}  // namespace bind

class Engine;
class Image;

class Runtime : private loop::Loop::Client {
 public:
  // Restores the prelude from the image's snapshot.
  Runtime(Engine& engine, loop::Loop& loop, const Image& image, Options options);
  ~Runtime() override;

  // Runs the prelude, from the image's sources, and returns its snapshot.
  static std::optional<std::string> MakeSnapshot(Engine& engine, loop::Loop& loop,
                                                 const Image& image);

  // What V8 allows on this machine, unless asked for other limits.
  static MemoryLimits DefaultLimits();

  // Runs the program to its end and returns its exit status.
  int Run();

  // Ends the program: no more JavaScript runs.
  void Exit(int status);
  // Interrupts the running JavaScript and forbids more. Any thread. The runtime exits with status 1
  // when it next gets control, so the caller must also wake a loop that sleeps.
  void Terminate();
  // Whether it was terminated for filling its heap. Only a worker survives that.
  bool out_of_memory() const { return out_of_memory_; }
  // Called by Exit() once observers have been told. It may end the process to skip teardown.
  void OnExit(absl::AnyInvocable<void(int)> handler) { on_exit_ = std::move(handler); }
  // Called once, with JavaScript forbidden but the loop still open. Where teardown is skipped, it
  // is called only if the program came to its natural end.
  void BeforeTeardown(absl::AnyInvocable<void()> handler) { before_teardown_ = std::move(handler); }

  // Calls a function on behalf of the loop, then drains. Bindings use Callback, not this.
  void Enter(v8::Local<v8::Function> function, v8::Local<v8::Value> async_context,
             std::span<v8::Local<v8::Value>> arguments);
  // Runs a task of V8's own, then drains.
  void RunEngineTask(v8::Task& task);
  bool can_call_js() const { return !exit_status_.has_value() && !terminated_; }

  // Tells observers that `function` waits in a queue. Only worth calling when loop().observed().
  loop::CallbackId Announce(loop::CallbackInfo info, v8::Local<v8::Function> function);
  // Tell observers when a callback starts and ends. An exception ends those still open.
  void NoteEntered(loop::CallbackId id, std::string_view event);
  void NoteLeft();
  void NoteCalling(std::string_view event, v8::Local<v8::Function> function);

  static Runtime& From(v8::Isolate* isolate) {
    return *static_cast<Runtime*>(isolate->GetData(kRuntimeSlot));
  }
  // The calling thread's runtime, or null.
  static Runtime* Current();
  Engine& engine() const { return engine_; }
  v8::Isolate* isolate() const { return isolate_; }
  v8::Local<v8::Context> context() const { return context_.Get(isolate_); }
  loop::Loop& loop() const { return loop_; }
  const Image& image() const { return image_; }
  const Options& options() const { return options_; }

  // A facility's state for this runtime: made on first use, destroyed before the isolate.
  template <typename T>
  T& State() {
    static char key;
    std::shared_ptr<void>& state = states_[&key];
    if (state == nullptr) state = std::make_shared<T>();
    return *static_cast<T*>(state.get());
  }

  static constexpr size_t kMaxCallbackArguments = 6;

 private:
  static constexpr uint32_t kRuntimeSlot = 0;

  // The prelude's entry points, in the order that lib/boot/main.js lists them.
  enum Hook : uint8_t {
    kStart,
    kDispatch,
    kCheckpoint,
    kRunTimers,
    kRunImmediates,
    kResume,
    kUncaught,
    kTrackRejection,
    kBeforeExit,
    kEmitExit,
    kFinish,
    kHookCount
  };

  struct ForSnapshot {};
  Runtime(ForSnapshot tag, Engine& engine, loop::Loop& loop, const Image& image, Options options);
  v8::MaybeLocal<v8::Value> RunPrelude(v8::Local<v8::Context> context);

  void RunTimers(double now_ms) override;
  void RunImmediates() override;

  void Call(Hook hook, std::span<v8::Local<v8::Value>> arguments = {});
  bool TryCall(Hook hook, std::span<v8::Local<v8::Value>> arguments);
  bool Invoke(Hook hook, std::span<v8::Local<v8::Value>> arguments);
  void ReportUncaught(v8::Local<v8::Value> error, v8::Local<v8::Message> message);
  bool GoesOn();
  void DrainEngineTasks();
  void PrepareTeardown();
  static size_t NearHeapLimit(void* runtime, size_t limit, size_t initial_limit);
  static void TrackRejection(v8::PromiseRejectMessage message);

  Engine& engine_;
  loop::Loop& loop_;
  const Image& image_;
  const Options options_;

  v8::StartupData snapshot_ = {};  // V8 keeps a pointer to it.
  v8::Isolate* isolate_;
  std::unique_ptr<bind::NativeRegistry> natives_;
  std::map<const void*, std::shared_ptr<void>> states_;
  v8::Global<v8::Context> context_;
  std::array<v8::Global<v8::Function>, kHookCount> hooks_;
  v8::Global<v8::Value> hooks_receiver_;

  bool in_js_ = false;
  int open_callbacks_ = 0;
  std::optional<int> exit_status_;
  std::atomic<bool> terminated_ = false;
  bool out_of_memory_ = false;
  absl::AnyInvocable<void(int)> on_exit_;
  absl::AnyInvocable<void()> before_teardown_;
  bool finishing_ = false;
};

template <>
struct bind::Supplied<Runtime&> {
  static Runtime& Get(v8::Isolate* isolate) { return Runtime::From(isolate); }
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_RUNTIME_H_
