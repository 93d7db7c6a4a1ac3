// --why-alive: knows where each timer, handle and request was made, and lists those that hold the
// process. Loop thread only, but Print() may run elsewhere while that thread is stopped.

#ifndef GYRE_SRC_TRACE_WHY_ALIVE_H_
#define GYRE_SRC_TRACE_WHY_ALIVE_H_

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "src/loop/observer.h"
#include "src/trace/model.h"
#include "src/trace/recorder.h"

namespace gyre::trace {

class WhyAlive final : public loop::Observer {
 public:
  explicit WhyAlive(Recorder& recorder) : recorder_(recorder) {}

  static bool Answers(int signal);
  // `subject` is "process 7" or "worker 1".
  void Print(std::string_view subject) const;

  void HandleOpened(const loop::Handle& handle) override;
  void HandleClosing(const loop::Handle& handle) override;
  void PhaseStarted(loop::Phase /*phase*/) override { unfinished_ = nullptr; }
  void Scheduled(loop::CallbackId /*id*/, const loop::CallbackInfo& /*info*/) override {
    unfinished_ = nullptr;
  }

 private:
  Recorder& recorder_;
  absl::flat_hash_map<const loop::Handle*, Moment> handles_;
  // Its constructor may still be running.
  const loop::Handle* unfinished_ = nullptr;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_WHY_ALIVE_H_
