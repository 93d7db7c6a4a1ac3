// A world whose clock, randomness, thread pool and poll phase follow a plan. The loop, its phases
// and its queues are the ordinary ones: only what the system decides is decided here instead.
// Each actor has one. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_
#define GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_

#include <memory>
#include <optional>
#include <string>

#include "src/explore/collector.h"
#include "src/explore/company.h"
#include "src/explore/director.h"
#include "src/explore/network.h"
#include "src/explore/outside.h"
#include "src/explore/readings.h"
#include "src/explore/signals.h"
#include "src/explore/stage.h"
#include "src/explore/wakeups.h"
#include "src/loop/devices.h"
#include "src/loop/world.h"
#include "src/runtime/runtime.h"

namespace gyre::explore {

constexpr int kCouldNotExploreStatus = 2;

class SimulatedWorld final : public loop::World, private loop::Devices {
 public:
  // The first actor is given the way to end the run.
  SimulatedWorld(Tree& tree, Birth birth, absl::AnyInvocable<void(int status)> on_exit);

  // For a later actor, before its loop is made. Each returns when its start is due.
  void JoinAsProcess();
  void Join(Seat& seat);
  // Before the runtime runs anything.
  void Attach(Runtime& runtime);
  // Null in the real world.
  static SimulatedWorld* Of(Runtime& runtime) { return runtime.State<SimulatedWorld*>(); }
  void Leave(bool whole_process);

  // The program waits with Atomics.waitAsync(), which V8 ends with a task.
  void WakeForEngineTasks() { wakes_for_tasks_ = true; }
  // The program may be spinning until another actor does something.
  void Yield();

  Director& director() { return director_; }
  Collector& collector() { return collector_; }
  Outside& outside() { return outside_; }
  Pool& pool() { return wakeups_.pool(); }

  uint64_t MonotonicNs() override;
  uint64_t ReadClockNs() override;
  double WallTimeMs() override;
  void FillRandom(std::span<uint8_t> bytes) override;
  void Submit(loop::Loop& loop, std::unique_ptr<loop::Job> job) override;
  void RunNow(loop::Loop& loop, loop::Job& job) override;
  int WriteOutput(int fd, std::string_view bytes) override;
  std::unique_ptr<loop::ThreadWorld> NewThreadWorld() override;
  bool Block(absl::FunctionRef<bool()> is_done, double timeout_ms) override {
    return company_.Block(is_done, timeout_ms);
  }
  void RunPending() override { stage_.RunDeferred(); }
  double BeforePoll(loop::Loop& loop, double timeout_ms) override;
  bool HasPendingWork() const override { return stage_.HasRequests(); }
  loop::Devices& devices() override { return *this; }

 private:
  loop::Stream& NewStream(loop::Loop& loop, StreamKind kind,
                          loop::Stream::Listener& listener) override;
  UvResult<loop::Stream*> OpenTerminal(loop::Loop& loop, int fd,
                                       loop::Stream::Listener& listener) override;
  loop::Datagram& NewDatagram(loop::Loop& loop, loop::Datagram::Listener& listener) override;
  loop::Handle& Ask(loop::Loop& loop, std::shared_ptr<loop::NameClient> client,
                    const loop::NameQuestion& question, loop::AnswerListener listener) override;
  UvResult<loop::Child*> Spawn(loop::Loop& loop, const loop::Command& command,
                               std::span<const loop::Child::Descriptor> descriptors,
                               loop::Child::Listener& listener) override;
  loop::ChildRun::Result RunChild(const loop::ChildRun& run) override;
  UvResult<loop::Signal*> WatchSignal(loop::Loop& loop, int signal,
                                      loop::Signal::Listener& listener) override;
  int SendSignal(int pid, int signal) override;
  loop::Mailbox& NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver) override;
  UvResult<loop::Handle*> WatchEvents(loop::Loop& loop, const std::string& path,
                                      loop::FileEventListener listener) override;
  UvResult<loop::Handle*> PollStat(loop::Loop& loop, const std::string& path, uint32_t interval_ms,
                                   loop::StatListener listener) override;

  bool IsWoken() const;
  void Sleep(loop::Loop& loop);
  Micros Read(Readings::Clock clock);
  bool Look();
  void GiveUpOnJumping();
  void Halt(Director::Halt halt, const std::string& reason);
  void DeliverEvents(loop::Loop& loop);
  void NoticeCompilation();
  void RunEngineTasks(loop::Loop& loop);

  Stage stage_;
  Director director_;
  Readings readings_{director_};
  Collector collector_{director_};
  Outside outside_{director_};
  Company company_{outside_, [this] { GiveUpOnJumping(); }};
  Network network_{outside_};
  Signals signals_{network_, company_};
  Wakeups wakeups_{outside_, company_};

  absl::AnyInvocable<void(int status)> on_exit_;
  loop::Loop* loop_ = nullptr;
  bool wakes_for_tasks_ = false;

  std::optional<Task> compilation_;
  bool compilation_done_ = false;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_
