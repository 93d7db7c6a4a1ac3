#include "src/modules/fs/whole_file.h"

#include <sys/stat.h>
#include <v8-context.h>
#include <v8-object.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>

#include "src/modules/buffer_memory.h"
#include "src/modules/fs/request.h"

namespace gyre::fs {
namespace {

constexpr int64_t kCurrentPosition = -1;
// A device may never end.
constexpr size_t kLargestFile = INT32_MAX;
constexpr size_t kFirstGuessAtSize = size_t{8} * 1024;

template <typename A, typename B>
bind::MaybeValue Record(v8::Isolate* isolate, const char* first_name, A first,
                        const char* second_name, B second) {
  std::array<v8::Local<v8::Name>, 2> names = {bind::Intern(isolate, first_name),
                                              bind::Intern(isolate, second_name)};
  std::array values = {bind::ToValue(isolate, first).ToLocalChecked(),
                       bind::ToValue(isolate, second).ToLocalChecked()};
  return v8::Object::New(isolate, v8::Null(isolate), names.data(), values.data(), names.size());
}

}  // namespace

bool WholeFile::Step(const loop::Operation& operation) {
  switch (stage_) {
    case Stage::kOpen:
      fd_ = Status(uv_fs_open, operation.path.c_str(), flags_, mode_);
      Fail(fd_, nullptr);
      stage_ = Stage::kTransfer;
      return !failed();
    case Stage::kTransfer:
      stage_ = Stage::kClose;
      return Transfer(fd_);
    case Stage::kClose:
      Fail(Status(uv_fs_close, fd_), "close");
      break;
  }
  return false;
}

void WholeFile::Fail(int64_t status, const char* syscall) {
  if (status >= 0 || failed()) return;
  status_ = static_cast<int>(status);
  failed_call_ = syscall;
}

bind::MaybeValue WholeFile::Failure() const {
  if (failed_call_ == nullptr) return bind::ToValue(isolate_, status_);
  return Record(isolate_, "errno", status_, "syscall", failed_call_);
}

bool WholeFileRead::Transfer(int fd) {
  struct stat info;
  if (fstat(fd, &info) != 0) {
    Fail(uv_translate_sys_error(errno), "fstat");
    return true;
  }
  const size_t size = S_ISREG(info.st_mode) ? info.st_size : 0;
  if (size > size_limit_) {
    unread_fd_ = fd;
    unread_size_ = size;
    return false;
  }
  Read(fd, size);
  return true;
}

// A size of 0 may be untrue, as it is all through /proc. Any other saves the read that finds the
// end.
void WholeFileRead::Read(int fd, size_t size) {
  size_t filled = 0;
  while (size == 0 || filled < size) {
    if (filled > kLargestFile) {
      Fail(UV_EFBIG, "read");
      return;
    }
    if (filled == contents_.size() &&
        !contents_.Resize(
            size != 0 ? size : std::min((2 * filled) + kFirstGuessAtSize, kLargestFile + 1))) {
      Fail(UV_ENOMEM, "read");
      return;
    }
    if (filled == 0) ExpectFilling(contents_.span());
    const uv_buf_t room = {.base = reinterpret_cast<char*>(contents_.data()) + filled,
                           .len = contents_.size() - filled};
    const int64_t count = Run(uv_fs_read, fd, &room, 1U, kCurrentPosition);
    if (count == UV_EINTR) continue;
    Fail(count, "read");
    if (count <= 0) break;
    filled += count;
  }
  if (filled < contents_.size() && !contents_.Resize(filled)) Fail(UV_ENOMEM, "read");
}

bind::MaybeValue WholeFileRead::Result() {
  if (failed()) return Failure();
  if (unread_fd_ >= 0) return Record(isolate(), "fd", unread_fd_, "size", unread_size_);
  // Text that may be too long for a string is left to Buffer, which has the error for it.
  if (!as_text_ || contents_.size() > v8::String::kMaxLength) {
    return bind::ToValue(isolate(), std::move(contents_));
  }
  const std::string_view text(reinterpret_cast<char*>(contents_.data()), contents_.size());
  return bind::ToValue(isolate(), text);
}

bool WholeFileWrite::Transfer(int fd) {
  uv_buf_t rest;
  if (auto* text = std::get_if<std::string>(&data_)) {
    rest = {.base = text->data(), .len = text->size()};
  } else {
    const bind::Bytes bytes = std::get<bind::HeldBytes>(data_).bytes;
    rest = {.base = reinterpret_cast<char*>(bytes.data()), .len = bytes.size()};
  }
  while (rest.len > 0) {
    const int64_t count = Run(uv_fs_write, fd, &rest, 1U, kCurrentPosition);
    Fail(count, "write");
    if (failed()) break;
    rest.base += count;
    rest.len -= count;
  }
  return true;
}

}  // namespace gyre::fs
