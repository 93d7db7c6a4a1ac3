// Covers the working directory, for this process's descendants alone, with a layer that takes all
// their changes. The process itself keeps the real directory as its current one.

#ifndef GYRE_SRC_EXPLORE_OVERLAY_H_
#define GYRE_SRC_EXPLORE_OVERLAY_H_

#include <utility>

#include "src/base/status.h"
#include "src/explore/file_trees.h"

namespace gyre::explore {

class Overlay {
 public:
  explicit Overlay(Path directory) : directory_(std::move(directory)) {}

  // Says why this machine or this directory allows no overlay. Changes nothing.
  Status Try(const Path& folder);

  // Gives this process mounts of its own. It must have one thread.
  Status Isolate();
  // With an empty layer, kept in `folder`. Does nothing if it is mounted.
  Status Mount(const Path& folder);
  // Makes the file if need be. If that fails, so will the attempt to write it, which is reported.
  void Uncover(const Path& file) const;
  bool HasChanges() const;
  void Unmount();

  // In a descendant.
  Status Enter() const;

 private:
  Status BecomeOwnUser();
  Status CheckDirectory() const;
  bool IsMounted() const;

  Path directory_;
  Path folder_;
  // Without the right to mount, a process gains it in a user namespace.
  bool has_own_user_ = false;
  FileInfo fresh_layer_ = {};
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_OVERLAY_H_
