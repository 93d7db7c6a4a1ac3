// A world whose clock, randomness, thread pool and poll phase follow a plan. The loop, its phases
// and its queues are the ordinary ones: only what the system decides is decided here instead.
// It lasts as long as the process. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_
#define GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_

#include <memory>
#include <optional>
#include <string>

#include "src/explore/director.h"
#include "src/explore/network.h"
#include "src/explore/outside.h"
#include "src/explore/signals.h"
#include "src/explore/stage.h"
#include "src/explore/wakeups.h"
#include "src/loop/devices.h"
#include "src/loop/world.h"

namespace gyre::explore {

class SimulatedWorld final : public loop::World, private loop::Devices {
 public:
  explicit SimulatedWorld(Director::OnHalt on_halt) : director_(stage_, std::move(on_halt)) {}

  // Before the loop runs anything.
  void Attach(loop::Loop& loop);

  Director& director() { return director_; }
  Pool& pool() { return wakeups_.pool(); }

  uint64_t MonotonicNs() override;
  uint64_t ReadClockNs() override;
  double WallTimeMs() override;
  void FillRandom(std::span<uint8_t> bytes) override;
  void Submit(loop::Loop& loop, std::unique_ptr<loop::Job> job) override;
  void RunNow(loop::Loop& loop, loop::Job& job) override;
  void RunPending() override { stage_.RunDeferred(); }
  double BeforePoll(loop::Loop& loop, double timeout_ms) override;
  bool HasPendingWork() const override { return stage_.HasRequests(); }
  loop::Devices& devices() override { return *this; }

 private:
  loop::Stream& NewStream(loop::Loop& loop, StreamKind kind,
                          loop::Stream::Listener& listener) override;
  UvResult<loop::Stream*> OpenTerminal(loop::Loop& loop, int fd,
                                       loop::Stream::Listener& listener) override;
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
  bool IsStuck(loop::Loop& loop);
  void GiveUpOnJumping(loop::Loop& loop);
  void DeliverEvents(loop::Loop& loop);
  void NoticeCompilation();
  void RunEngineTasks(loop::Loop& loop);

  Stage stage_;
  Director director_;
  Outside outside_{director_};
  Network network_{outside_};
  Signals signals_{network_};
  Wakeups wakeups_{outside_};

  std::optional<Task> compilation_;
  bool compilation_done_ = false;
  // Since anything happened but timers that do not keep the loop alive.
  Micros idle_since_ = 0;
  int idle_wakeups_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIMULATED_WORLD_H_
