// The processes that a search's runs are forked from, one for each core. Each has a runtime that
// has started but has run none of the program, so a run is a fresh process that skips exec and V8's
// start-up. A lane does one run at a time, in a process group and a TMPDIR of the run's own.
//
// The search forks the first lane, and each lane forks the next. The first does so after its first
// run, so that the others neither slow that run nor repeat what was prepared during it.

#ifndef GYRE_SRC_EXPLORE_LANES_H_
#define GYRE_SRC_EXPLORE_LANES_H_

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/status.h"
#include "src/explore/units.h"

namespace gyre::explore {

// Makes a folder in the system's temporary one, and points TMPDIR at it.
StatusOr<std::string> EnterPrivateFolder();
void RemoveFolder(const std::string& folder);
// Input could be read by only one run, so none has any.
void EmptyStandardInput();

class Lanes {
 public:
  struct Result {
    int lane;
    int exit_code;
    int signal;
    std::string stdout_text;
    std::string stderr_text;
    std::string journal;
  };

  // Before any thread exists. Returns in the caller, which is the search, and in the first lane.
  Status Fork();
  // True in a lane's runs too.
  bool is_lane() const { return own_ != nullptr; }

  // In the search.
  size_t count() const { return lanes_.size(); }
  // The first run must be on lane 0.
  void StartRun(size_t lane, std::string_view plan);
  // Empty once SIGINT or SIGTERM has come.
  std::optional<Result> AwaitRun();
  // Ends the runs under way, and waits until their folders are gone.
  static void Close();

  // In a lane. Returns nothing in each new run. In the lane it returns whenever the run under way
  // has left hints, with those. Ends the lane when the search ends.
  std::optional<std::string> ForkRuns();

  // In a run.
  std::string AwaitPlan();
  void LeaveHint(std::string_view hint) const;
  int journal_fd() const { return own_->journal; }
  static void KillAfter(Micros time);

 private:
  struct Lane {
    std::array<int, 2> start = {};  // A pipe.
    int plan = -1;
    int out = -1;
    int err = -1;
    int journal = -1;
  };

  // Returns in both processes.
  Status ForkNextLane();
  // True in the run.
  bool ForkRun();
  // Empty once the run is over.
  std::string AwaitHints();
  void FinishRun();
  [[noreturn]] void GiveUp(const Status& why);
  [[noreturn]] static void EndLane();
  void Conclude(int wait_status);

  std::vector<Lane> lanes_;
  std::array<int, 2> results_ = {};  // A pipe.
  size_t forked_lanes_ = 0;
  pid_t parent_ = 0;
  const Lane* own_ = nullptr;
  bool is_warm_ = false;
  bool heap_has_grown_ = true;

  // Of the run under way.
  std::string folder_;
  int hints_ = -1;  // This process's end of a pipe.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_LANES_H_
