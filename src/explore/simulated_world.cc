#include "src/explore/simulated_world.h"

#include <v8-isolate.h>

#include <chrono>
#include <cmath>
#include <set>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "src/explore/simulated_stream.h"
#include "src/explore/watchers.h"

namespace gyre::explore {
namespace {

// Any whole number of milliseconds but 0, which the loop takes for "not yet".
constexpr uint64_t kBootNs = uint64_t{1000} * 1'000'000'000;
constexpr Micros kClockReadTime = 1;
// libuv's limit for the pending rounds that follow poll (S2).
constexpr int kPendingRounds = 8;

// Timers that do not keep the loop alive may still end a wait, as a socket's timeout does. They are
// given this long, and this many turns, before the program counts as stuck.
constexpr Micros kLongestIdleTime = 600 * kSecond;
constexpr int kMostIdleWakeups = 100;

}  // namespace

void SimulatedWorld::Attach(loop::Loop& loop) {
  loop.AddObserver(director_);
  loop.inbox().LeaveToWorld();
}

uint64_t SimulatedWorld::MonotonicNs() { return kBootNs + (stage_.now() * 1000); }

uint64_t SimulatedWorld::ReadClockNs() {
  stage_.Spend(kClockReadTime);
  return MonotonicNs();
}

double SimulatedWorld::WallTimeMs() {
  stage_.Spend(kClockReadTime);
  return director_.plan().epoch_ms + (static_cast<double>(stage_.now()) / kMillisecond);
}

void SimulatedWorld::FillRandom(std::span<uint8_t> bytes) {
  std::optional<std::mt19937_64>& chance = director_.plan().chance;
  if (!chance) {
    World::FillRandom(bytes);
    return;
  }
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>((*chance)());
}

void SimulatedWorld::Submit(loop::Loop& loop, std::unique_ptr<loop::Job> job) {
  pool().Submit(loop, std::move(job));
}

void SimulatedWorld::RunNow(loop::Loop& /*loop*/, loop::Job& job) { pool().RunNow(job); }

double SimulatedWorld::BeforePoll(loop::Loop& loop, double timeout_ms) {
  NoticeCompilation();
  outside_.StartReading();
  stage_.CatchUp();
  if (timeout_ms > 0 && !IsWoken()) {
    // The collector's tasks come when they will, so they must not end a sleep.
    RunEngineTasks(loop);
    if (!IsWoken() && !stage_.AnyDeferred() && loop.uv()->closing_handles == nullptr) Sleep(loop);
  }
  DeliverEvents(loop);
  return 0;
}

bool SimulatedWorld::IsWoken() const {
  return stage_.AnyReady() || signals_.IsReady() || compilation_done_;
}

void SimulatedWorld::Sleep(loop::Loop& loop) {
  const double timeout_ms = loop.PollTimeoutMs();
  if (timeout_ms <= 0) return;
  if (IsStuck(loop)) GiveUpOnJumping(loop);
  const double wake_ms = loop.NowMs() + timeout_ms;
  const Micros limit =
      wake_ms == INFINITY ? kNever : director_.ExactDeadline(static_cast<Micros>(wake_ms));
  auto woken = [&] {
    if (IsWoken()) return true;
    if (limit == kNever && IsStuck(loop)) GiveUpOnJumping(loop);
    return false;
  };
  while (!stage_.Sleep(limit, woken)) GiveUpOnJumping(loop);
  if (!IsWoken() && loop.NowMs() >= loop.agenda().timer_wake_ms) {
    director_.Stall(kWakePoint, director_.current());
  }
}

bool SimulatedWorld::IsStuck(loop::Loop& loop) {
  if (loop.agenda().ref_timers > 0 || outside_.IsLive()) {
    idle_since_ = stage_.now();
    idle_wakeups_ = 0;
  }
  return ++idle_wakeups_ > kMostIdleWakeups && stage_.now() - idle_since_ > kLongestIdleTime;
}

// Only another process can move the program on now.
void SimulatedWorld::GiveUpOnJumping(loop::Loop& loop) {
  if (director_.plan().ends_when_stuck) {
    std::set<std::string_view> types;
    for (const loop::Handle* handle : loop.handles()) {
      if (handle->HasRef() && handle->IsActive()) types.insert(handle->type());
    }
    if (stage_.HasRequests()) types.insert("an unfinished write");
    director_.Stop(Director::Halt::kHang,
                   absl::StrCat("nothing more can happen, but it is kept alive by ",
                                absl::StrJoin(types, " and ")));
  }
  network_.Publish();
  outside_.FollowRealTime();
}

void SimulatedWorld::DeliverEvents(loop::Loop& loop) {
  std::vector<Source*> ready = stage_.TakeReady();
  const bool signalled = signals_.IsReady();
  if (!ready.empty() || signalled) {
    idle_since_ = stage_.now();
    idle_wakeups_ = 0;
  }
  director_.Reorder(ready, [](const Source* source) { return source->key(); });
  for (Source* source : ready) {
    if (source->IsReady()) source->Deliver();
    stage_.Wake(*source);
  }
  RunEngineTasks(loop);
  if (signalled) signals_.Deliver();
  for (int round = 0; round < kPendingRounds && stage_.AnyDeferred(); ++round) stage_.RunDeferred();
}

// WebAssembly is compiled on real threads. It is waited for, at a virtual time that is chosen (O6).
void SimulatedWorld::NoticeCompilation() {
  if (compilation_ || !v8::Isolate::GetCurrent()->HasPendingBackgroundTasks()) return;
  compilation_ = director_.NewTask("WebAssembly.compile");
  stage_.At(stage_.now() + director_.Choose(kCompletionPoint, compilation_->key), this,
            [this] { compilation_done_ = true; });
}

void SimulatedWorld::RunEngineTasks(loop::Loop& loop) {
  if (compilation_ && !std::exchange(compilation_done_, false)) return;
  // One that began in this very poll is left for the next to notice.
  if (!compilation_ && v8::Isolate::GetCurrent()->HasPendingBackgroundTasks()) return;
  if (compilation_) director_.BeginCallback(*compilation_, "done");
  compilation_.reset();
  loop.inbox().RunDue();
  while (v8::Isolate::GetCurrent()->HasPendingBackgroundTasks()) {
    if (!loop.inbox().RunDue()) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  director_.EndCallback();
}

loop::Stream& SimulatedWorld::NewStream(loop::Loop& loop, StreamKind kind,
                                        loop::Stream::Listener& listener) {
  return *new SimulatedStream(loop, network_, kind, listener);
}

UvResult<loop::Stream*> SimulatedWorld::OpenTerminal(loop::Loop& loop, int fd,
                                                     loop::Stream::Listener& listener) {
  auto wire = SystemWire::OpenTerminal(outside_, fd);
  if (const auto* error = std::get_if<UvError>(&wire)) return *error;
  return new SimulatedStream(loop, network_, std::get<1>(std::move(wire)), fd, listener);
}

UvResult<loop::Child*> SimulatedWorld::Spawn(loop::Loop& loop, const loop::Command& command,
                                             std::span<const loop::Child::Descriptor> descriptors,
                                             loop::Child::Listener& listener) {
  return signals_.Spawn(loop, command, descriptors, listener);
}

loop::ChildRun::Result SimulatedWorld::RunChild(const loop::ChildRun& run) {
  return signals_.RunChild(run);
}

UvResult<loop::Signal*> SimulatedWorld::WatchSignal(loop::Loop& loop, int signal,
                                                    loop::Signal::Listener& listener) {
  return signals_.Watch(loop, signal, listener);
}

int SimulatedWorld::SendSignal(int pid, int signal) { return signals_.Send(pid, signal); }

loop::Mailbox& SimulatedWorld::NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver) {
  return wakeups_.NewMailbox(loop, std::move(deliver));
}

UvResult<loop::Handle*> SimulatedWorld::WatchEvents(loop::Loop& loop, const std::string& path,
                                                    loop::FileEventListener listener) {
  return explore::WatchEvents(outside_, loop, path, std::move(listener));
}

UvResult<loop::Handle*> SimulatedWorld::PollStat(loop::Loop& loop, const std::string& path,
                                                 uint32_t interval_ms,
                                                 loop::StatListener listener) {
  return explore::PollStat(director_, loop, path, interval_ms, std::move(listener));
}

}  // namespace gyre::explore
