// All that watches one loop: a process's main one, or a worker's. It belongs to that loop's thread,
// and lasts until the thread ends.

#ifndef GYRE_SRC_TRACE_WATCHERS_H_
#define GYRE_SRC_TRACE_WATCHERS_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "src/runtime/runtime.h"
#include "src/trace/promise_jobs.h"
#include "src/trace/recorder.h"
#include "src/trace/request.h"
#include "src/trace/stacks.h"
#include "src/trace/watchdog.h"
#include "src/trace/why_alive.h"

namespace gyre::trace {

class Watchers final : public loop::Observer {
 public:
  // `sink` is null for no trace. The trace follows `is_paused`, from the next callback on.
  Watchers(Runtime& runtime, const TraceRequest& request, const LoopName& name,
           std::unique_ptr<Sink> sink, const std::atomic<bool>& is_paused);

  // These three may run elsewhere while the loop is held: see signals.h.
  std::string WhyItIsAlive() const;
  void Flush();
  void Finish(std::string_view how);

  void AskForFunctions(bool* /*wanted*/) const override {}
  void PhaseStarted(loop::Phase phase) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Receiving(const loop::Transfer& transfer) override;

 private:
  static void OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                            v8::Local<v8::Value> parent);
  void FollowPause();
  void SetPromiseHook();

  const std::string subject_;  // "process 7" or "worker 1".
  const std::atomic<bool>& is_paused_;
  Stacks stacks_;
  std::unique_ptr<Sink> sink_;
  std::optional<Recorder> recorder_;
  std::optional<PromiseJobs> promise_jobs_;
  std::optional<WhyAlive> why_alive_;
  std::optional<Watchdog> watchdog_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_WATCHERS_H_
