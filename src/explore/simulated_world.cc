#include "src/explore/simulated_world.h"

#include <unistd.h>
#include <v8-isolate.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <set>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "src/explore/datagrams.h"
#include "src/explore/simulated_stream.h"
#include "src/explore/simulated_thread.h"
#include "src/explore/watchers.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

// Any whole number of milliseconds but 0, which the loop takes for "not yet".
constexpr uint64_t kBootNs = uint64_t{1000} * 1'000'000'000;
constexpr Micros kClockReadTime = 1;
// libuv's limit for the pending rounds that follow poll (S2).
constexpr int kPendingRounds = 8;

// About what Node takes.
constexpr Micros kProcessStartTime = 25 * kMillisecond;
constexpr Micros kWorkerStartTime = 10 * kMillisecond;
// Less than a message takes, so that none is read at an earlier time than it was sent.
constexpr Micros kLongestLead = 50;

constexpr int kHangStatus = 1;

}  // namespace

SimulatedWorld::SimulatedWorld(Tree& tree, Birth birth, absl::AnyInvocable<void(int)> on_exit)
    : director_(stage_, tree, std::move(birth),
                [this](Director::Halt halt, const std::string& reason) { Halt(halt, reason); }),
      on_exit_(std::move(on_exit)) {
  outside_.set_on_look([this] { return Look(); });
}

void SimulatedWorld::JoinAsProcess() {
  Join(company_.ReserveSeat(Derive(director_.actor(), director_.program()), kProcessStartTime));
  director_.NumberAmongJoiners();
}

void SimulatedWorld::Join(Seat& seat) {
  network_.Publish();
  company_.Join(seat);
}

void SimulatedWorld::Attach(Runtime& runtime) {
  runtime.State<SimulatedWorld*>() = this;
  runtime.State<loop::FileClock*>() = &pool().file_times();
  loop_ = &runtime.loop();
  loop_->AddObserver(director_);
  loop_->inbox().LeaveToWorld();
  wakeups_.Attach();
}

void SimulatedWorld::Leave(bool whole_process) {
  signals_.ReleaseChildren();
  // Another actor must see the end of this one's pipes and sockets.
  if (!whole_process) outside_.Pump();
  director_.turns().Speak(director_.current());
  director_.turns().Leave(whole_process);
}

std::unique_ptr<loop::ThreadWorld> SimulatedWorld::NewThreadWorld() {
  stage_.CatchUp();
  network_.Publish();
  Birth birth = director_.NameChild();
  company_.Found();
  Seat& seat = company_.ReserveSeat(birth.key, kWorkerStartTime);
  return std::make_unique<SimulatedThread>(director_.tree(), std::move(birth), seat);
}

// Only the first actor can end the run, so the others ask it to.
void SimulatedWorld::Halt(Director::Halt halt, const std::string& reason) {
  const bool hangs = halt == Director::Halt::kHang;
  const int status = hangs ? kHangStatus : kCouldNotExploreStatus;
  Tree& tree = director_.tree();
  director_.journal().Write(hangs ? "hang" : "refusal", stage_.now(), reason);
  tree.Tell(hangs ? "the program hangs: " + reason : reason);
  if (on_exit_ != nullptr) on_exit_(status);
  tree.board()->halt_status = status;
  Leave(!tree.is_first_process());
  if (!tree.is_first_process()) _exit(status);
  while (true) pause();
}

bool SimulatedWorld::Look() {
  wakeups_.Look();
  if (const Board* board = director_.tree().board(); board != nullptr && on_exit_ != nullptr) {
    director_.tree().PrintMessages();
    if (board->halt_status != 0) on_exit_(board->halt_status);
  }
  return wakeups_.AwaitsAddon();
}

void SimulatedWorld::Yield() {
  if (!director_.turns().is_seated()) return;
  director_.turns().Stir();
  stage_.Spend(kLongestLead);
  stage_.CatchUp();
}

Micros SimulatedWorld::Read(Readings::Clock clock) {
  stage_.Spend(kClockReadTime);
  readings_.Prepare(clock);
  if (stage_.lead() > kLongestLead && director_.turns().is_seated()) {
    director_.turns().Stir();
    stage_.CatchUp();
  }
  return readings_.Show(clock);
}

int SimulatedWorld::WriteOutput(int fd, std::string_view bytes) {
  if (director_.actor() == 0) return loop::WriteFully(fd, bytes);
  if (!director_.call_sites().focuses()) director_.Preempt("write");
  int status = 0;
  auto write = [&] { status = loop::WriteFully(fd, bytes); };
  loop::HasRoom(fd, bytes.size()) ? write() : company_.RunAside(write);
  director_.turns().Speak(director_.current());
  return status;
}

uint64_t SimulatedWorld::MonotonicNs() { return kBootNs + (stage_.now() * 1000); }

uint64_t SimulatedWorld::ReadClockNs() {
  return kBootNs + (Read(Readings::Clock::kPrecise) * 1000);
}

double SimulatedWorld::WallTimeMs() {
  const auto time = static_cast<double>(Read(Readings::Clock::kDate));
  return director_.plan().epoch_ms + (time / kMillisecond);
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
  if (director_.HasRunCode()) {
    collector_.BeforePoll();
    director_.turns().Stir();
    if (wakeups_.HasAddon()) {
      company_.Found();
      director_.turns().Unsettle();
    }
  }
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
  return stage_.AnyReady() || signals_.IsReady() || compilation_done_ ||
         (wakes_for_tasks_ && !compilation_ && !loop_->inbox().IsQuiet());
}

void SimulatedWorld::Sleep(loop::Loop& loop) {
  const double timeout_ms = loop.PollTimeoutMs();
  if (timeout_ms <= 0) return;
  // A loop counts from its own start, and the stage from the tree's.
  const auto start_ms = static_cast<Micros>((loop.start_ns() - kBootNs) / loop::kNsPerMs);
  const double wake_ms = loop.NowMs() + timeout_ms;
  const Micros limit = wake_ms == INFINITY
                           ? kNever
                           : director_.ExactDeadline(start_ms + static_cast<Micros>(wake_ms));
  company_.Sleep(limit, loop.agenda().ref_timers > 0, [this] { return IsWoken(); });
  if (!IsWoken() && loop.NowMs() >= loop.agenda().timer_wake_ms) {
    director_.Stall(kWakePoint, director_.current());
  }
}

// Only another process can move the program on now.
void SimulatedWorld::GiveUpOnJumping() {
  if (director_.plan().ends_when_stuck) {
    std::set<std::string_view> types;
    for (const loop::Handle* handle : loop_->handles()) {
      if (handle->HasRef() && handle->IsActive()) types.insert(handle->type());
    }
    if (stage_.HasRequests()) types.insert("an unfinished write");
    if (types.empty()) types.insert("a call that blocks");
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
  if (!ready.empty() || signalled) company_.NoteProgress();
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

loop::Datagram& SimulatedWorld::NewDatagram(loop::Loop& loop, loop::Datagram::Listener& listener) {
  return explore::NewDatagram(network_, loop, listener);
}

loop::Handle& SimulatedWorld::Ask(loop::Loop& loop, std::shared_ptr<loop::NameClient> client,
                                  const loop::NameQuestion& question,
                                  loop::AnswerListener listener) {
  return explore::Ask(outside_, loop, std::move(client), question, std::move(listener));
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
