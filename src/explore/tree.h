// This process's link to the other processes of its simulation. The first process makes a board
// when it first starts a child or a worker, and its descendants find that through a variable that
// every spawn is given and no program sees. Used by the actor whose turn it is.

#ifndef GYRE_SRC_EXPLORE_TREE_H_
#define GYRE_SRC_EXPLORE_TREE_H_

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "src/base/status.h"
#include "src/explore/board.h"

namespace gyre::explore {

// How an actor came to be.
struct Birth {
  Key key = 0;
  Key cause = 0;  // The callback that started it.
  // Whether the user's code did, and not a test runner.
  bool is_own = true;
  std::string site;
  // Tells apart the processes that one shell starts at once.
  std::string program = {};
};

class Tree {
 public:
  // Removes the variable. Returns nothing if this process has no simulation to join.
  std::optional<Birth> Join();
  // Forgets the variable, for a process that runs a simulation of its own.
  static void Disown();

  // Makes the board.
  Status Share();
  // Null until the tree has a second actor.
  Board* board() const { return board_; }
  bool is_first_process() const { return is_first_; }
  // The entry of a child's environment.
  std::string Invitation(const Birth& birth) const;
  // Whether a process has an invitation to this tree, and whether the user's code gave it that.
  bool HasInvited(pid_t process) const;
  bool IsUsersChild(pid_t process) const;

  // Passed on to each actor as it is.
  void set_plan(std::string text) { plan_ = std::move(text); }
  const std::string& plan() const { return plan_; }
  // -1 if the run keeps none.
  int journal_fd() const { return journal_fd_; }
  void set_journal_fd(int fd) { journal_fd_ = fd; }

  // A number that the whole tree shares. It starts at 0.
  int64_t& Counter(Key name);
  int64_t& Counter(std::string_view name) { return Counter(Derive(0, name)); }

  // One line on the first process's stderr.
  void Tell(std::string_view message);
  // In the first process.
  void PrintMessages();

 private:
  bool Map(int fd);
  // How every invitation to this tree begins.
  std::string Mark() const;

  Board* board_ = nullptr;
  int board_fd_ = -1;  // In the first process.
  int journal_fd_ = -1;
  bool is_first_ = true;
  std::string plan_;
  std::unordered_map<Key, int64_t> unshared_counters_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_TREE_H_
