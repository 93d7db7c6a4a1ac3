// Turns what the loop reports into waits and runs, each with its place and its cause, and decides
// which of them are the program's business. It keeps only what is waiting or running, and never
// runs JavaScript. Loop thread only, but for the jobs' two calls.

#ifndef GYRE_SRC_TRACE_RECORDER_H_
#define GYRE_SRC_TRACE_RECORDER_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "src/loop/loop.h"
#include "src/trace/behalf.h"
#include "src/trace/conversations.h"
#include "src/trace/model.h"
#include "src/trace/stacks.h"

namespace gyre::trace {

class Recorder final : public loop::Observer {
 public:
  Recorder(loop::Loop& loop, Stacks& stacks, Sink& sink, std::string program);

  // This moment, with its stack. A run that is seen in the program's code is shown from then on.
  Moment Here() { return Here(stacks_.Current()); }
  // The same, for a caller who knows the stack already.
  Moment Here(std::shared_ptr<const Stack> stack);

  std::shared_ptr<Wait> NewWait(Kind kind, std::string_view operation, Moment scheduled);
  Run& BeginRun(std::shared_ptr<Wait> wait, Kind kind, const Moment& queued);
  void EndRun();
  // Takes the next function to be entered, if that is in this run, as the run's function.
  void WatchNextCall();

  // Only between the loop's callbacks. While paused, it keeps track of long waits and no more.
  void SetPaused(bool paused);
  // Ends the trace, and whatever is still running. Later events are ignored.
  void Finish(std::string_view how);

  bool paused() const { return paused_; }
  bool shows_internals() const { return stacks_.settings().internals; }
  Run* running() { return runs_.empty() ? nullptr : &runs_.back(); }

  void PhaseStarted(loop::Phase phase) override;
  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Left() override;
  void Dropped(loop::CallbackId id) override;
  void Referenced(loop::CallbackId id, bool referenced) override;
  void Calling(const loop::CallbackInfo& info) override;
  void Serving(std::string_view request) override;
  void Asking(std::string_view request) override;
  void Threw(const loop::CallbackInfo& info) override;
  void HandleClosing(const loop::Handle& handle) override;
  void ChildStarted(const loop::Handle& child, std::string_view command,
                    std::span<const loop::Handle* const> pipes) override;
  void Sending(const loop::Transfer& transfer) override;
  void Receiving(const loop::Transfer& transfer) override;
  void Writing(int fd, std::string_view bytes) override;
  void JobSubmitted(const loop::Job& job) override;
  void JobStarted(const loop::Job& job) override;
  void JobFinished(const loop::Job& job) override;
  void Exiting(int status) override;

 private:
  struct OpenRun : Run {
    Behalf behalf;
    size_t handler_depth = 0;  // How deep in its stack a request's handler was found.
  };

  double Now() const;
  double NextTime();
  Moment Stamp() { return {.order = ++last_order_, .time = NextTime()}; }
  OpenRun& Current();
  void EndUnqueuedRun();
  void BeginPhase(loop::Phase phase);
  void EndPhase();
  void NoteRoundAfterPoll(const Wait& wait);
  void NoteSleep();
  std::optional<PoolWork> TakePoolWork(loop::CallbackId id, const Moment& submitted);
  void Show(Run& run);
  void Name(OpenRun& run, const Frame* function);
  void NameByStack(OpenRun& run, const Stack& stack);
  void NameHandler(OpenRun& run, const Stack& stack);
  void OnNextCall();
  void Publish(Wait& wait);
  void PublishNewest();

  loop::Loop& loop_;
  Stacks& stacks_;
  Sink* sink_;
  const std::string program_;

  // Promise jobs are not among them.
  absl::flat_hash_map<loop::CallbackId, std::shared_ptr<Wait>> waits_;
  // Held back for a while, because its path and whether it holds the loop come later.
  std::shared_ptr<Wait> newest_;
  std::vector<OpenRun> runs_;  // Innermost last.
  Conversations conversations_;
  Conversations::Arrival arrival_;  // For the callback that is entered next.
  bool is_accepting_ = false;
  Cause last_cause_;
  PhaseSpan span_;
  bool span_shown_ = false;
  bool paused_ = false;
  std::optional<uint64_t> events_before_poll_;  // Set until the check phase.
  uint64_t idle_ns_ = 0;
  double last_time_ = 0;
  uint64_t last_order_ = 0;
  uint64_t last_wait_id_ = 0;
  uint64_t last_number_ = 0;
  uint64_t watched_run_ = 0;  // The order of its start.
  bool interrupt_requested_ = false;

  std::mutex pool_mutex_;
  absl::flat_hash_map<loop::CallbackId, PoolWork> pool_work_;
  absl::flat_hash_set<int> busy_threads_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_RECORDER_H_
