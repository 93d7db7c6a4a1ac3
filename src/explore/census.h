// Waits until all in the tree that is not an actor has come to rest: shells, other programs, an
// addon's threads, and gyre processes that are starting or dying. The virtual clock stands still
// meanwhile, so what they do takes no time however busy the machine is.

#ifndef GYRE_SRC_EXPLORE_CENSUS_H_
#define GYRE_SRC_EXPLORE_CENSUS_H_

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

#include "src/explore/journal.h"
#include "src/explore/tree.h"

namespace gyre::explore {

class Census {
 public:
  // Updates the board's `foreigners`, and frees the seats of the dead.
  static void Take(Tree& tree, Journal& journal);

 private:
  Census(Tree& tree, Journal& journal) : tree_(tree), board_(*tree.board()), journal_(journal) {}

  void VisitAll();
  // Returns whether the process or one below it is an actor.
  bool Visit(pid_t process);
  void VisitActorThread(pid_t process, pid_t thread, Seat& seat);
  void VisitOtherThread(pid_t process, pid_t thread, bool in_actor);
  void NoteForeigner(pid_t process, size_t threads, bool leads_to_actor);

  Tree& tree_;
  Board& board_;
  Journal& journal_;

  std::set<pid_t> visited_;
  std::vector<pid_t> foreigners_;
  std::vector<pid_t> busy_;
  Micros most_work_ = 0;  // Of any one of those.
  // Two passes agree on this only if nothing ran between them.
  std::string progress_;
  bool may_act_ = false;
  bool may_react_ = false;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_CENSUS_H_
