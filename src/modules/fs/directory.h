// Directory work that takes more than one system call. It blocks, and any thread may do it.

#ifndef GYRE_SRC_MODULES_FS_DIRECTORY_H_
#define GYRE_SRC_MODULES_FS_DIRECTORY_H_

#include <uv.h>

#include <cstdint>
#include <string>
#include <vector>

#include "src/base/uv_result.h"

namespace gyre::fs {

struct Entry {
  std::string name;
  uv_dirent_type_t type;
};

// Sorted by name within each directory. A recursive listing is breadth first, follows links to
// directories, and names entries relative to `path`.
UvResult<std::vector<Entry>> ListDirectory(const std::string& path, bool recursive);

// Up to `count` entries from an open directory's position, unsorted. None means the end.
UvResult<std::vector<Entry>> ReadEntries(int fd, size_t count);

// `prefix` and six characters that depend only on `seed`.
std::string TemporaryName(const std::string& prefix, uint64_t seed);

// Makes TemporaryName(prefix, seed), going on to other seeds while the name is taken.
UvResult<std::string> MakeTemporaryDirectory(const std::string& prefix, uint64_t seed);

}  // namespace gyre::fs

#endif  // GYRE_SRC_MODULES_FS_DIRECTORY_H_
