#include "src/explore/file_trees.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace gyre::explore {

namespace fs = std::filesystem;

std::optional<FileInfo> InfoOf(const Path& path) {
  FileInfo info = {};
  if (lstat(path.c_str(), &info) != 0) return std::nullopt;
  return info;
}

int64_t BirthOf(const Path& path) {
  struct statx info = {};
  statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &info);
  return (info.stx_btime.tv_sec * 1'000'000'000) + info.stx_btime.tv_nsec;
}

bool IsWithin(const Path& path, const Path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::vector<Path> EntriesOf(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; each != end; each.increment(error)) {
    entries.push_back(each->path());
  }
  return entries;
}

void Walk(const Path& root, absl::FunctionRef<void(const Path&, const FileInfo&)> visit) {
  const std::optional<FileInfo> info = InfoOf(root);
  if (!info) return;
  visit(root, *info);
  if (!S_ISDIR(info->st_mode)) return;
  for (const Path& entry : EntriesOf(root)) Walk(entry, visit);
}

void SetAttributes(const Path& path, const FileInfo& info) {
  std::ignore = lchown(path.c_str(), info.st_uid, info.st_gid);
  if (!S_ISLNK(info.st_mode)) chmod(path.c_str(), info.st_mode & ALLPERMS);
  const std::array times = {info.st_atim, info.st_mtim};
  utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

Status CopyEntry(const Path& from, const Path& to) {
  const std::optional<FileInfo> info = InfoOf(from);
  if (!info) return Status::SystemError(absl::StrCat("cannot copy ", from.native()));
  std::error_code error;
  if (S_ISREG(info->st_mode)) {
    fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  } else if (S_ISLNK(info->st_mode)) {
    fs::copy_symlink(from, to, error);
  } else if (S_ISDIR(info->st_mode)) {
    fs::create_directory(to, error);
  } else if (mknod(to.c_str(), info->st_mode, info->st_rdev) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    return Status::Error(
        absl::StrCat("cannot copy ", from.native(), " to ", to.native(), ": ", error.message()));
  }
  SetAttributes(to, *info);
  return {};
}

Status CopyTree(const Path& from, const Path& to) {
  const std::optional<FileInfo> info = InfoOf(from);
  if (Status copied = CopyEntry(from, to); !copied.ok() || !info || !S_ISDIR(info->st_mode)) {
    return copied;
  }
  chmod(to.c_str(), S_IRWXU);
  for (const Path& entry : EntriesOf(from)) {
    if (Status copied = CopyTree(entry, to / entry.filename()); !copied.ok()) return copied;
  }
  SetAttributes(to, *info);
  return {};
}

void RemoveTree(const Path& root) {
  std::error_code error;
  fs::remove_all(root, error);
  if (!error) return;
  Walk(root, [](const Path& path, const FileInfo& info) {
    if (S_ISDIR(info.st_mode)) chmod(path.c_str(), S_IRWXU);
  });
  fs::remove_all(root, error);
}

}  // namespace gyre::explore
