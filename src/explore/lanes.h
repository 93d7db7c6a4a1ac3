// The processes that a search's runs are forked from, one for each core. They are themselves forked
// before any isolate or thread exists, so a run is a fresh process that skips exec and the loading
// of V8. Each lane does one run at a time, in a process group and a TMPDIR of the run's own.

#ifndef GYRE_SRC_EXPLORE_LANES_H_
#define GYRE_SRC_EXPLORE_LANES_H_

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/explore/units.h"

namespace gyre::explore {

// Makes a folder in the system's temporary one, and points TMPDIR at it.
absl::StatusOr<std::string> EnterPrivateFolder();
void RemoveFolder(const std::string& folder);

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

  // Returns once in the caller, which is the search, and once in each run, however many there are.
  absl::Status Fork();
  bool is_run() const { return own_ != nullptr; }

  // In the search.
  size_t count() const { return lanes_.size(); }
  void StartRun(size_t lane, std::string_view plan);
  // Empty once SIGINT or SIGTERM has come.
  std::optional<Result> AwaitRun();
  // Ends the runs under way, and waits until their folders are gone.
  void Close();

  // In a run.
  std::string AwaitPlan();
  int journal_fd() const { return own_->journal; }
  static void KillAfter(Micros time);

 private:
  struct Lane {
    pid_t pid = 0;
    std::array<int, 2> start = {};  // A pipe.
    int plan = -1;
    int out = -1;
    int err = -1;
    int journal = -1;
  };

  // Returns only in a run.
  void Serve(int index, pid_t search);

  std::vector<Lane> lanes_;
  std::array<int, 2> results_ = {};  // A pipe.
  const Lane* own_ = nullptr;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_LANES_H_
