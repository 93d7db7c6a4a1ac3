// The processes that a search's runs are forked from, one for each core. Each has a runtime that
// has started but has run none of the program, so a run is a fresh process that skips exec and V8's
// start-up. A lane does one run at a time, with a TMPDIR of the run's own. Afterwards it ends
// every process that the run started, and undoes what it did to the working directory. Lanes are
// outside the search's process group, so that they can still do so when that is killed.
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
#include "src/explore/workspace.h"

namespace gyre::explore {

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
  // `protection` is as for Workspace::Open().
  Status Fork(std::string_view protection);
  // For a replay that must leave nothing behind. Returns in a run, for which the caller stays to
  // be the lane. The file `output`, if there is one, is kept.
  Status ForkOneRun(std::string_view protection, const std::string& output);
  const Workspace& workspace() const { return workspace_; }
  // True in a lane's runs too.
  bool is_lane() const { return own_ != nullptr; }

  // In the search.
  size_t count() const { return lanes_.size(); }
  // The first run must be on lane 0.
  void StartRun(size_t lane, std::string_view plan);
  // Empty once SIGINT or SIGTERM has come.
  std::optional<Result> AwaitRun();
  // Of all the runs so far.
  bool have_written() const { return have_written_; }
  int64_t most_output_omitted() const { return most_output_omitted_; }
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
  void ReapChildren();
  void FinishRun();
  [[noreturn]] void GiveUp(const Status& why);
  [[noreturn]] void EndLane(int status = 0);
  void Conclude(int wait_status, bool has_written);

  Workspace workspace_;
  std::vector<Lane> lanes_;
  std::array<int, 2> results_ = {};  // A pipe.
  size_t forked_lanes_ = 0;
  pid_t parent_ = 0;
  const Lane* own_ = nullptr;
  bool is_warm_ = false;
  bool heap_has_grown_ = true;
  bool have_written_ = false;
  int64_t most_output_omitted_ = 0;

  // Of the run under way.
  std::string folder_;
  int hints_ = -1;  // This process's end of a pipe.
  int wait_status_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_LANES_H_
