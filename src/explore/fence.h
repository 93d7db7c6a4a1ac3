// Limits the side effects that a search repeats hundreds of times. It guards against accidents, not
// against a program that means harm: it sees only the file operations of gyre's own processes.

#ifndef GYRE_SRC_EXPLORE_FENCE_H_
#define GYRE_SRC_EXPLORE_FENCE_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/status.h"
#include "src/explore/file_trees.h"
#include "src/explore/saved_files.h"
#include "src/loop/job.h"

namespace gyre::explore {

// The files that an operation touches, as absolute paths.
struct Footprint {
  static Footprint Of(const loop::Operation& operation);

  std::string path;
  std::string source;
  // A pipe or a terminal, where a call may block until someone else acts.
  bool may_block = false;
  // It was let through the fence.
  bool is_beyond = false;
};

class Fence {
 public:
  // kPrivate means that no other run can tell.
  enum class Reach : uint8_t { kPrivate, kWorkingDirectory, kBeyond };

  // All that a process needs to build its run's fence.
  struct Bounds {
    std::string working_directory;
    std::string private_folder;
    // Empty, kOverlay, or the folder of the lane that will restore the working directory.
    std::string protection = {};
  };
  static constexpr char kOverlay[] = "overlay";

  explicit Fence(Bounds bounds);

  // How far a change to that file is felt, through symbolic and hard links.
  Reach ReachOf(const std::string& path, std::string_view operation);
  // Just before the operation takes effect. Saves what it will change, if that must be restored.
  Status Preserve(const loop::Operation& operation, const Footprint& footprint);
  // As Job::Step(), but a rename works where only the overlay is in its way.
  bool Step(loop::Job& job) const;

  // By its name alone.
  bool IsPrivate(const std::string& path) const;

 private:
  // The names that a file has within the bounds.
  struct Names {
    std::vector<Path> known;
    bool are_all = true;
  };

  bool Restores() const { return bounds_.protection.starts_with('/'); }
  Reach ReachOfName(const Path& path) const;
  // Null unless the file was there before the run, and has several names.
  const Names* OtherNamesOf(const Path& path);

  Bounds bounds_;
  std::optional<SavedFiles> saved_;
  std::map<std::pair<dev_t, ino_t>, Names> names_;
};

bool IsLoopback(std::string_view address);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_FENCE_H_
