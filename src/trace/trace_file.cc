#include "src/trace/trace_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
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
int Open(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
}

}  // namespace

StatusOr<std::unique_ptr<TraceFile>> TraceFile::Create(const std::string& path,
                                                       std::string_view opening,
                                                       std::string_view closing) {
  std::string chosen = path;
  int fd = Open(chosen);
  if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(fd);
    chosen.insert(chosen.rfind('.'), absl::StrCat(".", getpid()));
    fd = Open(chosen);
  }
  if (fd < 0) return CannotWrite(chosen);
  auto file = std::make_unique<TraceFile>(fd, chosen, closing);
  if (ftruncate(fd, 0) != 0) return CannotWrite(chosen);
  file->buffer_ = opening;
  if (Status status = file->WriteBuffer(); !status.ok()) return status;
  return file;
}

TraceFile::TraceFile(int fd, std::string path, std::string_view closing)
    : fd_(fd), path_(std::move(path)), closing_(closing) {
  buffer_.reserve(2 * kBufferSize);
}

TraceFile::~TraceFile() { close(fd_); }

void TraceFile::Append(std::string_view text) {
  if (failed_) return;
  buffer_ += text;
  if (buffer_.size() >= kBufferSize) Flush();
}

void TraceFile::Flush() {
  if (failed_) return;
  const Status status = WriteBuffer();
  if (status.ok()) return;
  failed_ = true;
  Report(absl::StrCat("gyre: ", status.message(), "; the trace ends here\n"));
  // The closing text fitted here before.
  if (WriteAtEnd(closing_)) {
    std::ignore = ftruncate(fd_, static_cast<off_t>(written_ + closing_.size()));
  }
}

Status TraceFile::WriteBuffer() {
  const size_t size = buffer_.size();
  buffer_ += closing_;
  if (!WriteAtEnd(buffer_)) return CannotWrite(path_);
  written_ += size;
  buffer_.clear();
  return {};
}

bool TraceFile::WriteAtEnd(std::string_view text) const {
  for (size_t done = 0; done < text.size();) {
    const ssize_t count =
        pwrite(fd_, text.data() + done, text.size() - done, static_cast<off_t>(written_ + done));
    if (count < 0) return false;
    done += count;
  }
  return true;
}

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '\n') {
      quoted += "\\n";
    } else if (absl::ascii_iscntrl(byte) || byte == '<') {
      absl::StrAppendFormat(&quoted, "\\u%04x", byte);
    } else {
      if (byte == '"' || byte == '\\') quoted += '\\';
      quoted += byte;
    }
  }
  quoted += '"';
  return quoted;
}

std::string JsonTime(double time) {
  const auto tenths = static_cast<int64_t>(time * 10);
  return absl::StrCat(tenths / 10, ".", tenths % 10);
}

}  // namespace gyre::trace
