// An actor's dealings with the rest of its tree: joining it, waiting for another, and finding that
// all of them wait for ever. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_COMPANY_H_
#define GYRE_SRC_EXPLORE_COMPANY_H_

#include <utility>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/explore/director.h"
#include "src/explore/outside.h"

namespace gyre::explore {

class Company {
 public:
  // `on_stuck` ends the run, or else makes it follow real time.
  Company(Outside& outside, absl::AnyInvocable<void()> on_stuck)
      : outside_(outside),
        director_(outside.director()),
        turns_(director_.turns()),
        on_stuck_(std::move(on_stuck)) {}

  // Makes the tree's board, unless this actor has a seat already.
  void Found();
  // For an actor of this process. Ends the run if there is none left.
  Seat& ReserveSeat(Key key, Micros delay);
  // Returns when the new actor's start is due.
  void Join(Seat& seat);

  // Moves the clock to `limit`, or until `woken()`. `has_plans` says that the limit is wanted for
  // its own sake, as that of a timer that keeps the loop alive is.
  void Sleep(Micros limit, bool has_plans, absl::FunctionRef<bool()> woken);
  // As loop::World::Block().
  bool Block(absl::FunctionRef<bool()> is_done, double timeout_ms);
  // Makes a system call that may wait for another actor, such as a write to a full pipe.
  void RunAside(absl::FunctionRef<void()> call);
  // Something has happened, other than a timer that keeps nothing alive.
  void NoteProgress();

 private:
  bool IsStuck(bool has_plans);

  Outside& outside_;
  Director& director_;
  Turns& turns_;
  absl::AnyInvocable<void()> on_stuck_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_COMPANY_H_
