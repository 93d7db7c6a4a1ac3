#include "src/explore/company.h"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "absl/strings/str_cat.h"
#include "src/explore/processes.h"

namespace gyre::explore {
namespace {

// Timers that do not keep a loop alive may still end a wait, as a socket's timeout does. They are
// given this long, and this many turns, before the program counts as stuck.
constexpr Micros kLongestIdleTime = 600 * kSecond;
constexpr int kMostIdleWakeups = 100;
constexpr Key kIdleSince = Derive(0, "idle since");
constexpr Key kIdleWakeups = Derive(0, "idle wake-ups");

constexpr double kLongestTimeoutMs = 0x1p40;

}  // namespace

void Company::Found() {
  if (turns_.is_seated()) return;
  if (const Status shared = director_.tree().Share(); !shared.ok()) {
    director_.Stop(Director::Halt::kRefusal, shared.message());
  }
  turns_.board().clock = director_.stage().now();
  turns_.board().level = {.on_stage = director_.stage().now(), .real = outside_.RealNow()};
  turns_.Sit(ReserveSeat(director_.actor(), 0));
  if (director_.RunsOwnCode()) turns_.NoteOwnCode();
  turns_.Pause();
  turns_.Resume();
}

Seat& Company::ReserveSeat(Key key, Micros delay) {
  Seat* seat = turns_.Reserve(key, delay);
  if (seat == nullptr) {
    director_.Stop(Director::Halt::kRefusal,
                   absl::StrCat("a run can have at most ", Board::kMostActors,
                                " processes and workers at once"));
  }
  return *seat;
}

void Company::Join(Seat& seat) {
  const Micros start = seat.wake;
  director_.stage().StartAt(seat.since);
  turns_.Sit(seat);
  if (director_.RunsOwnCode()) turns_.NoteOwnCode();
  director_.stage().Sleep(start, [] { return false; });
}

void Company::NoteProgress() {
  director_.tree().Counter(kIdleSince) = director_.stage().now();
  director_.tree().Counter(kIdleWakeups) = 0;
}

bool Company::IsStuck(bool has_plans) {
  if (has_plans || outside_.IsLive() || (turns_.is_seated() && turns_.OthersHavePlans())) {
    NoteProgress();
  }
  Tree& tree = director_.tree();
  return ++tree.Counter(kIdleWakeups) > kMostIdleWakeups &&
         director_.stage().now() - tree.Counter(kIdleSince) > kLongestIdleTime;
}

void Company::Sleep(Micros limit, bool has_plans, absl::FunctionRef<bool()> woken) {
  if (IsStuck(has_plans)) on_stuck_();
  auto is_over = [&] {
    if (woken()) return true;
    if (limit == kNever && IsStuck(has_plans)) on_stuck_();
    return false;
  };
  if (turns_.is_seated()) turns_.set_has_plans(has_plans);
  while (!director_.stage().Sleep(limit, is_over)) on_stuck_();
  if (turns_.is_seated()) turns_.set_has_plans(true);
}

bool Company::Block(absl::FunctionRef<bool()> is_done, double timeout_ms) {
  if (is_done()) return true;
  Stage& stage = director_.stage();
  turns_.Prod();
  const bool is_finite = timeout_ms < kLongestTimeoutMs;
  const Micros limit =
      is_finite ? stage.now() + static_cast<Micros>(std::ceil(timeout_ms * kMillisecond)) : kNever;
  stage.CatchUp();
  if (!is_done()) Sleep(limit, is_finite, is_done);
  return is_done();
}

void Company::RunAside(absl::FunctionRef<void()> call) {
  std::atomic<pid_t> id = 0;
  std::atomic<bool> is_done = false;
  std::thread thread([&] {
    id = gettid();
    call();
    is_done = true;
  });
  // Most such calls do not wait, and then no time may pass.
  while (!is_done &&
         (id == 0 || ThreadView::Of(getpid(), id).state != ThreadView::State::kAsleep)) {
    std::this_thread::yield();
  }
  turns_.Speak(director_.current());
  ++turns_.board().blocked_threads;
  Block([&] { return is_done.load(); }, INFINITY);
  --turns_.board().blocked_threads;
  thread.join();
  turns_.Speak(director_.current());
}

}  // namespace gyre::explore
