// Lets one actor of a tree run at a time. An actor is one loop: a process's main thread or a
// worker. Whoever has the turn also chooses who has it next, from what the board says, so the order
// depends on nothing but the run. Used on the actor's own thread, unless marked otherwise.

#ifndef GYRE_SRC_EXPLORE_TURNS_H_
#define GYRE_SRC_EXPLORE_TURNS_H_

#include <cstdint>

#include "src/explore/journal.h"
#include "src/explore/tree.h"

namespace gyre::explore {

class Turns {
 public:
  // Who goes next.
  struct Next {
    Seat* seat;
    // If so it goes at once, to see what the others have done. Otherwise at its `wake`.
    bool must_look;
  };

  Turns(Tree& tree, Journal& journal) : tree_(tree), journal_(journal) {}

  // Whether this actor has a seat. Until then it is alone, and the methods down to Stir() do
  // nothing.
  bool is_seated() const { return seat_ != nullptr; }
  Board& board() const { return *tree_.board(); }

  // This actor has done something that others may be able to see. Any thread.
  void Stir();
  // The same, for a read or a write, after which other programs may go on.
  void Prod();
  void Speak(Key callback);
  // Processes or threads may have started, ended or got a signal.
  void Unsettle();
  // Hands the turn on for good. A process takes its workers with it.
  void Leave(bool whole_process);

  // For a new actor of this process, which starts after `delay`. Null if there are too many.
  Seat* Reserve(Key key, Micros delay);
  void Sit(Seat& seat);

  // All that follows is called between these two. Pause() returns once it is this actor's turn.
  void Pause();
  void Resume();

  // Returns whether there was anything to wait for.
  bool Settle();
  // Whether anything was done since this actor last asked.
  bool HasUnseen();
  // Says what this actor waits for.
  Next Propose(Micros wake, bool hears_outside);
  bool IsMine(const Seat& seat) const { return &seat == seat_; }
  // Returns when the turn comes back.
  void HandTo(Seat& seat);

  void set_has_plans(bool has_plans) { seat_->has_plans = has_plans; }
  void NoteOwnCode();
  bool OthersHavePlans() const;
  // Whether something that this actor cannot hear may act at a time of its own.
  bool OthersFollowRealTime() const;
  bool IsOnlyActor() const;

 private:
  // What a waiting actor knows of the turn that another has.
  struct Sighting {
    uint64_t turn = 0;
    Micros work_at_first = 0;
    Micros work = 0;
    Micros still_since = 0;
  };

  void Await();
  void Watch(Sighting& sighting);
  bool IsWanted(const Seat& holder, bool by_runner) const;
  void Give(const Seat* seat);
  uint64_t TurnOf(const Seat* seat, uint64_t previous) const;
  Seat* HolderOf(uint64_t turn) const;
  template <typename Predicate>
  bool AnyOther(Predicate predicate) const;

  Tree& tree_;
  Journal& journal_;
  Seat* seat_ = nullptr;
  uint64_t running_turn_ = 0;  // What the board's `turn` is while nobody has taken it away.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_TURNS_H_
