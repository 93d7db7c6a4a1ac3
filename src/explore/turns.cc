#include "src/explore/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "src/explore/census.h"
#include "src/explore/processes.h"

namespace gyre::explore {
namespace {

// The board's `turn` is one word, so that the turn changes hands atomically: a count of the
// changes, the holder's seat plus one, and whether the holder is running the program's code.
constexpr uint64_t kRunning = 1;
constexpr int kSeatShift = 1;
constexpr int kCountShift = 16;

// A holder that is killed cannot hand on, so those who wait look in on it.
constexpr Micros kWatchPeriod = 10 * kMillisecond;
// Nor does one that spins on shared memory, or blocks in an addon. It loses the turn after so
// much processor time, or so long asleep.
constexpr Micros kLongestTurn = 3 * kSecond;
constexpr Micros kLongestBlock = 500 * kMillisecond;

Micros RealNow() { return static_cast<Micros>(uv_hrtime() / 1000); }

bool CanRun(const Seat& seat) { return seat.state == Seat::State::kTaken && !seat.is_stopped; }

// Of those who wait for ever the newest goes first, since it is the likeliest cause of a hang.
auto Precedence(const Seat& seat) {
  return std::tuple(seat.wake, seat.wake == kNever ? -seat.since : seat.since, seat.key);
}

}  // namespace

template <typename Predicate>
bool Turns::AnyOther(Predicate predicate) const {
  return std::ranges::any_of(board().seats(), [&](const Seat& seat) {
    return &seat != seat_ && seat.state >= Seat::State::kTaken && predicate(seat);
  });
}

void Turns::Stir() {
  if (tree_.board() != nullptr) ++board().activity;
}

void Turns::Prod() {
  if (is_seated() && (board().foreigners.may_react || board().blocked_threads > 0)) Unsettle();
  Stir();
}

void Turns::Speak(Key callback) {
  if (is_seated()) board().last_speaker = callback;
  Prod();
}

void Turns::Unsettle() {
  if (is_seated()) board().needs_census = true;
}

Seat* Turns::Reserve(Key key, Micros delay) {
  for (Seat& seat : board().all_seats) {
    auto free = Seat::State::kFree;
    if (!seat.state.compare_exchange_strong(free, Seat::State::kBeingTaken)) continue;
    seat.process = getpid();
    seat.thread = 0;
    seat.key = key;
    seat.since = board().clock;
    seat.wake = seat.since + delay;
    seat.seen = board().activity;
    seat.hears_outside = seat.is_stopped = seat.runs_own_code = false;
    seat.has_plans = true;
    const size_t needed = &seat - board().all_seats.data() + 1;
    for (size_t used = 0; (used = board().seats_used) < needed;) {
      board().seats_used.compare_exchange_strong(used, needed);
    }
    seat.state = Seat::State::kTaken;
    board().needs_census = true;
    return &seat;
  }
  return nullptr;
}

void Turns::Sit(Seat& seat) {
  seat_ = &seat;
  seat.thread = gettid();
}

uint64_t Turns::TurnOf(const Seat* seat, uint64_t previous) const {
  const uint64_t number = seat != nullptr ? seat - board().all_seats.data() + 1 : 0;
  return (((previous >> kCountShift) + 1) << kCountShift) | (number << kSeatShift);
}

Seat* Turns::HolderOf(uint64_t turn) const {
  const uint64_t number = (turn & ((1U << kCountShift) - 1)) >> kSeatShift;
  return number > 0 ? &board().all_seats[number - 1] : nullptr;
}

void Turns::Pause() {
  uint64_t turn = running_turn_;
  if (HolderOf(board().turn) == seat_ && (board().turn & kRunning) == 0) return;
  if (turn != 0 && board().turn.compare_exchange_strong(turn, turn & ~kRunning)) return;
  if (running_turn_ != 0) {
    // The actor that took the turn says so on the seat just afterwards.
    while (seat_->state != Seat::State::kAway) sched_yield();
    seat_->wake = board().clock;
    seat_->state = Seat::State::kTaken;
    Stir();
  }
  Await();
}

void Turns::Resume() { board().turn = running_turn_ = TurnOf(seat_, board().turn) | kRunning; }

void Turns::Give(const Seat* seat) {
  board().turn = TurnOf(seat, board().turn);
  if (seat == nullptr) return;
  std::atomic<uint32_t>& bell = HolderOf(TurnOf(seat, 0))->bell;
  ++bell;
  syscall(SYS_futex, &bell, FUTEX_WAKE, 1);
}

void Turns::HandTo(Seat& seat) {
  if (&seat == seat_) return;
  Give(&seat);
  Await();
}

void Turns::Await() {
  Sighting sighting;
  while (true) {
    const uint32_t rings = seat_->bell;
    uint64_t turn = board().turn;
    const Seat* holder = HolderOf(turn);
    if (holder == seat_) return;
    if (holder == nullptr && board().turn.compare_exchange_strong(turn, TurnOf(seat_, turn)))
      return;
    const auto period = static_cast<Micros>(kWatchPeriod * board().seats_used);
    const timespec timeout = {.tv_sec = period / kSecond, .tv_nsec = period % kSecond * 1000};
    if (syscall(SYS_futex, &seat_->bell, FUTEX_WAIT, rings, &timeout) != 0) Watch(sighting);
  }
}

void Turns::Watch(Sighting& sighting) {
  uint64_t turn = board().turn;
  Seat* holder = HolderOf(turn);
  const Micros now = RealNow();
  if (holder == nullptr || holder == seat_) return;
  if (board().is_paused && gettid() == board().first_process) tree_.PrintMessages();

  const pid_t thread = holder->thread != 0 ? holder->thread.load() : holder->process;
  const ThreadView::State state = ThreadView::Of(holder->process, thread).state;
  const bool has_ended = state == ThreadView::State::kEnded;
  if (!has_ended) {
    const Micros work = WorkOf(holder->process, thread);
    if (turn != sighting.turn || board().is_paused) {
      sighting = {.turn = turn, .work_at_first = work, .still_since = now};
    }
    if (std::exchange(sighting.work, work) != work || state == ThreadView::State::kBusy) {
      sighting.still_since = now;
    }
    const bool blocks = now - sighting.still_since > kLongestBlock;
    const bool spins = work - sighting.work_at_first > kLongestTurn;
    if ((turn & kRunning) == 0 || !(blocks || spins) || !IsWanted(*holder, blocks)) return;
  }
  if (!board().turn.compare_exchange_strong(turn, TurnOf(seat_, turn))) return;
  holder->state = has_ended ? Seat::State::kFree : Seat::State::kAway;
  if (!has_ended) {
    journal_.Write("note", board().clock, "a thread that worked or blocked for seconds on end", "");
  }
  board().level = {.on_stage = board().clock, .real = now};
  Unsettle();
}

// Taking the turn away makes the run depend on real time, so there must be something to gain. Long
// work is most often a compiler's, and a runner can wait for that.
bool Turns::IsWanted(const Seat& holder, bool by_runner) const {
  return std::ranges::any_of(board().seats(), [&](const Seat& seat) {
    return &seat != &holder && CanRun(seat) && (by_runner || seat.runs_own_code) &&
           (seat.wake != kNever || seat.seen != board().activity);
  });
}

void Turns::NoteOwnCode() {
  if (is_seated()) seat_->runs_own_code = true;
}

void Turns::Leave(bool whole_process) {
  if (!is_seated()) return;
  Pause();
  for (Seat& seat : board().seats()) {
    const bool is_ours = seat.state >= Seat::State::kTaken && seat.process == getpid();
    if (&seat == seat_ || (whole_process && is_ours)) seat.state = Seat::State::kFree;
  }
  // Its pipes close only when it has gone, and by then it may be nobody's child.
  if (whole_process) board().foreigners.processes.Add(getpid());
  Unsettle();
  const std::span seats = board().seats();
  const auto next = std::ranges::find_if(seats, CanRun);
  Give(next != seats.end() ? &*next : nullptr);
  seat_ = nullptr;
}

bool Turns::Settle() {
  if (!board().needs_census.exchange(false)) return false;
  Census::Take(tree_, journal_);
  Stir();
  return true;
}

bool Turns::HasUnseen() {
  const uint64_t activity = board().activity;
  return std::exchange(seat_->seen, activity) != activity;
}

Turns::Next Turns::Propose(Micros wake, bool hears_outside) {
  seat_->wake = wake;
  seat_->hears_outside = hears_outside;
  Seat* earliest = seat_;
  Seat* unaware = nullptr;
  for (Seat& seat : board().seats()) {
    if (!CanRun(seat)) continue;
    if (Precedence(seat) < Precedence(*earliest)) earliest = &seat;
    if (seat.seen != board().activity && (unaware == nullptr || seat.key < unaware->key)) {
      unaware = &seat;
    }
  }
  return {.seat = unaware != nullptr ? unaware : earliest, .must_look = unaware != nullptr};
}

bool Turns::OthersHavePlans() const {
  return OthersFollowRealTime() || AnyOther([](const Seat& seat) { return seat.has_plans; });
}

bool Turns::OthersFollowRealTime() const {
  return board().foreigners.may_act || AnyOther([](const Seat& seat) {
           return seat.hears_outside || seat.state == Seat::State::kAway;
         });
}

bool Turns::IsOnlyActor() const {
  return !AnyOther([](const Seat& /*seat*/) { return true; });
}

}  // namespace gyre::explore
