// Gives each run the working directory as the search found it. Where it is allowed, each lane has
// an overlay, which holds against every program. Elsewhere a run's Fence saves each file before
// it changes, and the lane restores them afterwards. Such a run must have the directory to itself,
// so every run holds a shared lock on it, which the lane trades for an exclusive one on request.

#ifndef GYRE_SRC_EXPLORE_WORKSPACE_H_
#define GYRE_SRC_EXPLORE_WORKSPACE_H_

#include <optional>
#include <string>
#include <string_view>

#include "src/base/status.h"
#include "src/explore/fence.h"
#include "src/explore/overlay.h"
#include "src/explore/saved_files.h"

namespace gyre::explore {

// Makes a folder in the system's temporary one, and points TMPDIR at it.
StatusOr<std::string> EnterPrivateFolder();

class Workspace {
 public:
  // In the search, before any thread exists. `method` is "overlay", "restore", or empty for the
  // best that works. Repairs what a killed search left.
  Status Open(std::string_view method);
  // Empty if there is one.
  const std::string& why_no_overlay() const { return why_no_overlay_; }

  // In a lane, in this order. The middle ones are for each run.
  Status Join();
  Status Prepare();
  // Lets what gyre itself writes to that file reach the real one.
  void Uncover(const Path& file) const;
  // Now and then, to answer the run's request.
  void Attend();
  // Once the run's processes have ended. Returns whether it had changed anything.
  StatusOr<bool> Reset();
  void Leave();

  // In a run, at once and when it is about to start.
  Status Enter() const;
  void AwaitTurn() const;
  // For Fence::Bounds.
  std::string protection() const { return overlay_ ? Fence::kOverlay : folder_.native(); }

  // In any process of a run that has no overlay. Waits until it is the only run under way.
  static SavedFiles Claim(const Fence::Bounds& bounds);

 private:
  Path directory_;
  Path store_;
  std::optional<Overlay> overlay_;
  std::string why_no_overlay_;

  Path folder_;  // The lane's.
  int directory_lock_ = -1;
  int gate_ = -1;  // Locked for as long as this lane's runs share the directory.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_WORKSPACE_H_
