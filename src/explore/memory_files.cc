#include "src/explore/memory_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace gyre::explore {
namespace {

constexpr int64_t kLongestText = int64_t{128} << 20;
// At each end. lib/tools/explore/summary.js tells the user of it.
constexpr int64_t kOutputKept = int64_t{8} << 20;

int64_t SizeOf(int fd) {
  struct stat info = {};
  fstat(fd, &info);
  return info.st_size;
}

std::string Read(int fd, int64_t start, int64_t size) {
  std::string text(size, '\0');
  text.resize(std::max<ssize_t>(pread(fd, text.data(), text.size(), start), 0));
  return text;
}

}  // namespace

int NewMemoryFile() {
  const int fd = memfd_create("gyre", MFD_CLOEXEC);
  fcntl(fd, F_SETFL, O_APPEND);
  return fd;
}

std::string TakeContents(int fd) {
  std::string text = Read(fd, 0, std::min(SizeOf(fd), kLongestText));
  std::ignore = ftruncate(fd, 0);
  return text;
}

int64_t OmittedOf(int fd) { return std::max<int64_t>(SizeOf(fd) - (2 * kOutputKept), 0); }

void TrimOutput(int fd) {
  const int64_t omitted = OmittedOf(fd);
  if (omitted > 0) fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, kOutputKept, omitted);
}

std::string TakeOutput(int fd) {
  const int64_t omitted = OmittedOf(fd);
  if (omitted == 0) return TakeContents(fd);
  std::string text = absl::StrCat(Read(fd, 0, kOutputKept), "\n[output left out]\n",
                                  Read(fd, kOutputKept + omitted, kOutputKept));
  std::ignore = ftruncate(fd, 0);
  return text;
}

}  // namespace gyre::explore
