// Walks, copies and removes files and folders as they are. No symbolic link is followed.

#ifndef GYRE_SRC_EXPLORE_FILE_TREES_H_
#define GYRE_SRC_EXPLORE_FILE_TREES_H_

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "src/base/status.h"

namespace gyre::explore {

using Path = std::filesystem::path;
using FileInfo = struct stat;

std::optional<FileInfo> InfoOf(const Path& path);
// In nanoseconds, or 0 where the file system does not keep it.
int64_t BirthOf(const Path& path);
// By their names alone.
bool IsWithin(const Path& path, const Path& folder);

std::vector<Path> EntriesOf(const Path& folder);
// Visits `root` too, and each folder before what it holds.
void Walk(const Path& root, absl::FunctionRef<void(const Path&, const FileInfo&)> visit);

// The owner, where that is allowed, the permissions and the times.
void SetAttributes(const Path& path, const FileInfo& info);
// With its attributes. A folder's copy is empty. A file at `to` is written over in place.
Status CopyEntry(const Path& from, const Path& to);
Status CopyTree(const Path& from, const Path& to);
// Read-only folders too.
void RemoveTree(const Path& root);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_FILE_TREES_H_
