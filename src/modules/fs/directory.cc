#include "src/modules/fs/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <string_view>

#include "src/modules/fs/request.h"

namespace gyre::fs {
namespace {

UvError LastError() { return {uv_translate_sys_error(errno)}; }

bool IsDirectory(const std::string& path) {
  struct stat info;
  return stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode);
}

uv_dirent_type_t TypeOf(int directory, const dirent64& entry) {
  int type = entry.d_type;
  // Some file systems do not keep the type in the directory.
  struct stat info;
  if (type == DT_UNKNOWN && fstatat(directory, entry.d_name, &info, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(info.st_mode);
  }
  switch (type) {
    case DT_REG:
      return UV_DIRENT_FILE;
    case DT_DIR:
      return UV_DIRENT_DIR;
    case DT_LNK:
      return UV_DIRENT_LINK;
    case DT_FIFO:
      return UV_DIRENT_FIFO;
    case DT_SOCK:
      return UV_DIRENT_SOCKET;
    case DT_CHR:
      return UV_DIRENT_CHAR;
    case DT_BLK:
      return UV_DIRENT_BLOCK;
    default:
      return UV_DIRENT_UNKNOWN;
  }
}

UvResult<std::vector<Entry>> SortedEntries(const std::string& path) {
  const int fd = Status(uv_fs_open, path.c_str(), O_RDONLY | O_DIRECTORY, 0);
  if (fd < 0) return UvError{fd};
  auto result = ReadEntries(fd, std::numeric_limits<size_t>::max());
  close(fd);
  if (auto* entries = std::get_if<std::vector<Entry>>(&result)) {
    std::ranges::sort(*entries, {}, &Entry::name);
  }
  return result;
}

}  // namespace

// The kernel's own call rather than readdir(3): all the state is then in the descriptor, and
// JavaScript needs no native object to hold a place in a directory.
UvResult<std::vector<Entry>> ReadEntries(int fd, size_t count) {
  constexpr size_t kRoomPerEntry = sizeof(dirent64);
  alignas(dirent64) std::array<char, kRoomPerEntry * 128> records;
  const size_t room = std::min(count, records.size() / kRoomPerEntry) * kRoomPerEntry;
  std::vector<Entry> entries;
  while (true) {
    const ssize_t length = syscall(SYS_getdents64, fd, records.data(), room);
    // A directory that has been removed has no more entries.
    if (length == 0 || (length < 0 && errno == ENOENT)) return entries;
    if (length < 0) return LastError();
    for (ssize_t offset = 0; offset < length;) {
      const auto& record = *reinterpret_cast<const dirent64*>(&records[offset]);
      offset += record.d_reclen;
      const std::string_view name = record.d_name;
      if (name == "." || name == "..") continue;
      entries.push_back({.name = std::string(name), .type = TypeOf(fd, record)});
      if (entries.size() < count) continue;
      if (offset < length && lseek(fd, record.d_off, SEEK_SET) < 0) return LastError();
      return entries;
    }
  }
}

UvResult<std::vector<Entry>> ListDirectory(const std::string& path, bool recursive) {
  auto result = SortedEntries(path);
  auto* all = std::get_if<std::vector<Entry>>(&result);
  if (all == nullptr || !recursive) return result;

  for (size_t i = 0; i < all->size(); ++i) {
    const uv_dirent_type_t type = (*all)[i].type;
    if (type != UV_DIRENT_DIR && type != UV_DIRENT_LINK) continue;
    const std::string relative = (*all)[i].name + '/';
    std::string full = path + '/';
    full += relative;
    if (type == UV_DIRENT_LINK && !IsDirectory(full)) continue;
    auto nested = SortedEntries(full);
    if (std::holds_alternative<UvError>(nested)) return nested;
    for (const Entry& entry : std::get<std::vector<Entry>>(nested)) {
      all->push_back({.name = relative + entry.name, .type = entry.type});
    }
  }
  return result;
}

std::string TemporaryName(const std::string& prefix, uint64_t seed) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  constexpr int kLength = 6;
  std::string name = prefix;
  for (int i = 0; i < kLength; ++i, seed /= kLetters.size())
    name += kLetters[seed % kLetters.size()];
  return name;
}

UvResult<std::string> MakeTemporaryDirectory(const std::string& prefix, uint64_t seed) {
  constexpr uint64_t kSeedStride = 0x9e3779b97f4a7c15;
  constexpr int kMostAttempts = 100'000;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt, seed += kSeedStride) {
    std::string name = TemporaryName(prefix, seed);
    const int status = Status(uv_fs_mkdir, name.c_str(), S_IRWXU);
    if (status == 0) return name;
    if (status != UV_EEXIST) return UvError{status};
  }
  return UvError{UV_EEXIST};
}

}  // namespace gyre::fs
