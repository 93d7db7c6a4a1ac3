// What each name in the working directory stood for before a run first changed it. All of it is on
// disk before the change is made, so any process can add to it, and a later search can put back
// what a killed one left. One run at a time may use it.

#ifndef GYRE_SRC_EXPLORE_SAVED_FILES_H_
#define GYRE_SRC_EXPLORE_SAVED_FILES_H_

#include <map>
#include <string>
#include <utility>

#include "src/base/status.h"
#include "src/explore/file_trees.h"

namespace gyre::explore {

class SavedFiles {
 public:
  // The same for every search of that directory by this user.
  static Path StoreFor(const Path& directory, const Path& temporary_folder);

  SavedFiles(Path directory, Path store)
      : directory_(std::move(directory)), store_(std::move(store)) {}

  bool IsEmpty() const;
  // Before each change. `path` is inside the directory, and no folder of it is a link.
  Status Save(const Path& path);
  Status Restore();
  // As Restore(), but leaves what someone has changed since the run, and tells the user.
  Status Repair();

 private:
  // For each path, its copy's name. That is empty if there was nothing at the path.
  using Entries = std::map<Path, std::string>;

  Path EntryFor(const Path& path) const;
  bool WasMadeByRun(const Path& path) const;
  Status Record(const Path& path);
  Entries Read() const;
  Status PutBack(const Entries& entries) const;

  Path directory_;
  Path store_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SAVED_FILES_H_
