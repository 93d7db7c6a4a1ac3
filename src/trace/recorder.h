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
#include "src/trace/model.h"
#include "src/trace/stacks.h"

namespace gyre::trace {

class Recorder final : public loop::Observer {
 public:
  using Waits = absl::flat_hash_map<loop::CallbackId, std::shared_ptr<Wait>>;

  struct Settings {
    std::string program;
    bool whole_stacks = false;
  };

  Recorder(loop::Loop& loop, Stacks& stacks, Sink& sink, Settings settings);

  // This moment, with its stack. A run that is seen in the program's code is shown from then on.
  Moment Here();
  // The same, for a caller who knows the stack already.
  Moment Here(std::shared_ptr<const Stack> stack);

  std::shared_ptr<Wait> NewWait(Kind kind, std::string_view operation, Moment scheduled);
  Run& BeginRun(std::shared_ptr<Wait> wait, Kind kind, const Moment& queued);
  void EndRun();
  // Takes the next function to be entered, if that is in this run, as the run's function.
  void WatchNextCall();

  // Ends the trace, and whatever is still running. Later events are ignored.
  void Finish(std::string_view how);

  bool shows_internals() const { return stacks_.shows_internals(); }
  // Promise jobs are not among them.
  const Waits& waits() const { return waits_; }
  const Run* running() const { return runs_.empty() ? nullptr : &runs_.back(); }
  double Now() const;

  void PhaseStarted(loop::Phase phase) override;
  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Left() override;
  void Dropped(loop::CallbackId id) override;
  void Referenced(loop::CallbackId id, bool referenced) override;
  void Calling(const loop::CallbackInfo& info) override;
  void Writing(int fd, std::string_view bytes) override;
  void JobSubmitted(const loop::Job& job) override;
  void JobStarted(const loop::Job& job) override;
  void JobFinished(const loop::Job& job) override;
  void Exiting(int status) override;

 private:
  Moment Stamp() { return {.order = ++last_order_, .time = Now()}; }
  Run& Current();
  void EndUnqueuedRun();
  void BeginPhase(loop::Phase phase);
  void EndPhase();
  void NoteRoundAfterPoll(const Wait& wait);
  void NoteSleep();
  void Show(Run& run);
  void Name(Run& run, const Frame* function);
  void NameByStack(Run& run, const Stack& stack);
  void OnNextCall();
  void Publish(Wait& wait);
  void PublishNewest();

  loop::Loop& loop_;
  Stacks& stacks_;
  Sink* sink_;
  const Settings settings_;

  Waits waits_;
  // Held back for a while, because its path and whether it holds the loop come later.
  std::shared_ptr<Wait> newest_;
  std::vector<Run> runs_;  // Innermost last.
  std::shared_ptr<const Cause> last_cause_;
  PhaseSpan span_;
  bool span_shown_ = false;
  std::optional<uint64_t> events_before_poll_;  // Set until the check phase.
  uint64_t idle_ns_ = 0;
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
