// --warn-blocked: reports, while it lasts, a callback that blocks the loop, a chain of ticks and
// microtasks that starves it, a phase with too many callbacks, and jobs that wait for a pool
// thread. It goes by the real clock, and has a thread that uses it until the process ends.

#ifndef GYRE_SRC_TRACE_WATCHDOG_H_
#define GYRE_SRC_TRACE_WATCHDOG_H_

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "src/loop/observer.h"
#include "src/trace/stacks.h"

namespace gyre::trace {

class Watchdog final : public loop::Observer {
 public:
  using Clock = std::chrono::steady_clock;

  Watchdog(Stacks& stacks, std::chrono::milliseconds limit);

  void PromiseJobStarted();
  // Call it where the chain's code may be on the stack.
  void ReportIfStarved();

  void AskForFunctions(bool* /*wanted*/) const override {}
  void PhaseStarted(loop::Phase phase) override;
  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Left() override;
  void Dropped(loop::CallbackId id) override;
  void JobSubmitted(const loop::Job& job) override;
  void JobStarted(const loop::Job& job) override;
  void JobFinished(const loop::Job& job) override;
  void Exiting(int status) override;

 private:
  // The ticks and microtasks since the loop's last callback.
  struct Chain {
    Clock::time_point start = {};
    uint64_t ticks = 0;
    uint64_t microtasks = 0;
    int looks = 0;  // At the stack, for a frame of the program's.
    bool overdue = false;
    bool reported = false;
  };
  struct Scheduling {
    loop::Queue queue = loop::Queue::kHandle;
    const Frame* function = nullptr;  // The program's, or else the line that asked for it.
  };
  // The loop's callbacks in this phase.
  struct Crowd {
    loop::Phase phase = loop::Phase::kEntry;
    Clock::time_point start = {};
    std::map<const Frame*, int> counts = {};
    int size = 0;
    bool reported = false;
  };
  struct PoolJob {
    std::string what;
    Clock::time_point submitted;
    bool reported = false;
  };
  using PoolJobs = std::map<loop::CallbackId, PoolJob>;  // Oldest first.

  static constexpr Clock::time_point kNever = Clock::time_point::max();

  // On the loop's thread.
  void Enter(loop::Queue queue);
  void JoinCrowd(const Frame* function);
  Clock::time_point NextStretch(const char* subject);
  void ReportBlockedStack();

  // On the watchdog's thread. Each check returns when it is next worth making.
  [[noreturn]] void Watch();
  Clock::time_point CheckLoop(Clock::time_point now);
  Clock::time_point CheckPool(Clock::time_point now);

  // With the mutex held.
  void AnnounceBlocked(std::string_view ending);

  Stacks& stacks_;
  const std::chrono::milliseconds limit_;

  absl::flat_hash_map<loop::CallbackId, Scheduling> scheduled_;
  int depth_ = 0;
  Chain chain_;
  Crowd crowd_;

  // A stretch is JavaScript that runs with no callback starting or ending.
  std::atomic<Clock::time_point> stretch_start_ = kNever;
  std::atomic<const char*> subject_ = nullptr;
  std::atomic<Clock::time_point> blocked_stretch_ = Clock::time_point::min();

  std::mutex mutex_;
  bool announced_ = false;
  PoolJobs waiting_;
  PoolJobs working_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_WATCHDOG_H_
