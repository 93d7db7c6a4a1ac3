// Reading or writing a whole file as one job (S38). Others can see the file between the system
// calls, empty after a truncating open for one, so opening, transferring and closing are each a
// step.

#ifndef GYRE_SRC_MODULES_FS_WHOLE_FILE_H_
#define GYRE_SRC_MODULES_FS_WHOLE_FILE_H_

#include <cstdint>
#include <string>
#include <utility>
#include <variant>

#include "src/base/owned_bytes.h"
#include "src/bind/convert.h"
#include "src/loop/job.h"

namespace gyre::fs {

// Opens, has Transfer() do its part, and closes.
class WholeFile {
 public:
  bool Step(const loop::Operation& operation);

 protected:
  WholeFile(v8::Isolate* isolate, int flags, int mode)
      : isolate_(isolate), flags_(flags), mode_(mode) {}
  ~WholeFile() = default;

  // Returns whether to close the file.
  virtual bool Transfer(int fd) = 0;

  // The first failure is the one reported.
  void Fail(int64_t status, const char* syscall);
  bool failed() const { return status_ < 0; }
  // The bare code if opening failed, else { errno, syscall }.
  bind::MaybeValue Failure() const;
  v8::Isolate* isolate() const { return isolate_; }

 private:
  enum class Stage : uint8_t { kOpen, kTransfer, kClose };

  v8::Isolate* isolate_;
  int flags_;
  int mode_;
  Stage stage_ = Stage::kOpen;
  int fd_ = -1;
  int status_ = 0;
  const char* failed_call_ = nullptr;
};

// A file above `size_limit` is left open for the caller to read in chunks: the result is then
// { fd, size }. One of unknown size, such as a pipe, is read to its end.
class WholeFileRead final : public WholeFile {
 public:
  WholeFileRead(v8::Isolate* isolate, int flags, bool as_text, size_t size_limit)
      : WholeFile(isolate, flags, kCreationMode), as_text_(as_text), size_limit_(size_limit) {}

  bind::MaybeValue Result();

 private:
  static constexpr int kCreationMode = 0666;

  bool Transfer(int fd) override;
  void Read(int fd, size_t size);

  bool as_text_;
  size_t size_limit_;
  OwnedBytes contents_;
  int unread_fd_ = -1;
  size_t unread_size_ = 0;
};

// What to write: UTF-8 text or a view.
using Data = std::variant<std::string, bind::HeldBytes>;

class WholeFileWrite final : public WholeFile {
 public:
  WholeFileWrite(v8::Isolate* isolate, int flags, int mode, Data data)
      : WholeFile(isolate, flags, mode), data_(std::move(data)) {}

  bind::MaybeValue Result() { return failed() ? Failure() : bind::ToValue(isolate(), 0); }

 private:
  bool Transfer(int fd) override;

  Data data_;
};

}  // namespace gyre::fs

template <>
struct gyre::bind::FromJs<gyre::fs::Data> {
  static std::optional<fs::Data> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
    if (value->IsString()) return ToUtf8(isolate, value.As<v8::String>());
    return FromJs<HeldBytes>::Convert(isolate, value);
  }
};

#endif  // GYRE_SRC_MODULES_FS_WHOLE_FILE_H_
