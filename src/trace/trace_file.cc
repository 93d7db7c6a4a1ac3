#include "src/trace/trace_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr size_t kBufferSize = 64 * 1024;

Status CannotWrite(std::string_view path) {
  return Status::SystemError(absl::StrCat("cannot write ", path));
}

// Without O_NONBLOCK, a named pipe would hang instead of being refused.
int Open(const std::string& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK | flags, 0666);
}

// The first byte stands for the tree's hold on the file, and the second for a turn to write.
enum LockedByte : uint8_t { kOwnership, kTurn };

bool Lock(int fd, LockedByte byte, int16_t type) {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  while (fcntl(fd, byte == kTurn ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0) {
    if (errno != EINTR) return errno != EAGAIN;
  }
  return true;
}

std::string IdentityOf(const std::string& path) {
  struct stat info = {};
  stat(path.c_str(), &info);
  return absl::StrCat(path, " ", info.st_dev, " ", info.st_ino);
}

bool NeedsEscape(char byte) {
  return absl::ascii_iscntrl(byte) || byte == '<' || byte == '"' || byte == '\\';
}

}  // namespace

StatusOr<std::unique_ptr<TraceFile>> TraceFile::Create(const std::string& path,
                                                       std::string_view opening,
                                                       std::string_view closing) {
  std::string chosen = path;
  int fd = Open(chosen, O_CREAT);
  if (fd >= 0 && !Lock(fd, kOwnership, F_WRLCK)) {
    close(fd);
    chosen.insert(std::min(chosen.rfind('.'), chosen.size()), absl::StrCat(".", getpid()));
    fd = Open(chosen, O_CREAT);
  }
  if (fd < 0) return CannotWrite(chosen);
  auto file = std::make_unique<TraceFile>(fd, chosen, closing);
  if (ftruncate(fd, 0) != 0) return CannotWrite(chosen);
  if (Status status = file->WriteAtEnd(absl::StrCat(opening, closing)); !status.ok()) return status;
  return file;
}

// The descriptor leads to the file whatever a child's directory or mounts are. The identity keeps
// a child that has outlived its tree out of the file of a stranger with the same process id.
std::string TraceFile::address() const {
  return IdentityOf(absl::StrCat("/proc/", getpid(), "/fd/", fd_));
}

StatusOr<std::unique_ptr<TraceFile>> TraceFile::Join(std::string_view address, std::string name,
                                                     std::string_view closing) {
  const std::string path(address.substr(0, address.find(' ')));
  if (IdentityOf(path) != address) {
    return Status::Error(absl::StrCat("cannot reach ", name, " through the process that began it"));
  }
  const int fd = Open(path, 0);
  if (fd < 0) return CannotWrite(name);
  return std::make_unique<TraceFile>(fd, std::move(name), closing);
}

TraceFile::TraceFile(int fd, std::string name, std::string_view closing)
    : fd_(fd), name_(std::move(name)), closing_(closing) {
  buffer_.reserve(2 * kBufferSize);
}

TraceFile::~TraceFile() { close(fd_); }

void TraceFile::Enclose(std::string before, std::string after) {
  before_ = std::move(before);
  after_ = std::move(after);
}

void TraceFile::Append(std::string_view text) {
  if (failed_) return;
  if (buffer_.empty()) buffer_ = before_;
  buffer_ += text;
  if (buffer_.size() >= kBufferSize) Flush();
}

void TraceFile::Flush() {
  if (failed_ || buffer_.empty()) return;
  absl::StrAppend(&buffer_, after_, closing_);
  const Status status = WriteAtEnd(buffer_);
  buffer_.clear();
  failed_ = !status.ok();
  if (failed_) Report(absl::StrCat("gyre: ", status.message(), "; the trace ends here\n"));
}

Status TraceFile::WriteAtEnd(std::string_view text) {
  Lock(fd_, kTurn, F_WRLCK);
  size_ = std::max<off_t>(lseek(fd_, 0, SEEK_END), 0);
  const size_t end = size_ - std::min(size_, closing_.size());
  Status status;
  if (WriteAt(end, text)) {
    size_ = end + text.size();
  } else {
    status = CannotWrite(name_);
    // The closing text fitted here before.
    if (WriteAt(end, closing_)) std::ignore = ftruncate(fd_, static_cast<off_t>(size_));
  }
  Lock(fd_, kTurn, F_UNLCK);
  return status;
}

bool TraceFile::WriteAt(size_t offset, std::string_view text) const {
  for (size_t done = 0; done < text.size();) {
    const ssize_t count =
        pwrite(fd_, text.data() + done, text.size() - done, static_cast<off_t>(offset + done));
    if (count < 0) return false;
    done += count;
  }
  return true;
}

void AppendQuoted(std::string& json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if(text, NeedsEscape) - text.begin();
    json += text.substr(0, plain);
    if (plain == text.size()) break;
    const char byte = text[plain];
    if (byte == '"' || byte == '\\' || byte == '\n') {
      json += {'\\', byte == '\n' ? 'n' : byte};
    } else {
      absl::StrAppendFormat(&json, "\\u%04x", byte);
    }
    text.remove_prefix(plain + 1);
  }
  json += '"';
}

std::string Quoted(std::string_view text) {
  std::string json;
  AppendQuoted(json, text);
  return json;
}

std::string JsonTime(double time) {
  const int64_t tenths = std::max<int64_t>(std::llround(time * 10), 0);
  return absl::StrCat(tenths / 10, ".", tenths % 10);
}

}  // namespace gyre::trace
