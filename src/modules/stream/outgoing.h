// The bytes of one write, gathered from strings and views without making a Buffer. It lives on the
// stack for one binding call, during which no JavaScript may run.

#ifndef GYRE_SRC_MODULES_STREAM_OUTGOING_H_
#define GYRE_SRC_MODULES_STREAM_OUTGOING_H_

#include <uv.h>
#include <v8-array-buffer.h>
#include <v8-primitive.h>

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/base/owned_bytes.h"

namespace gyre {

class Outgoing {
 public:
  // Keeps the pieces valid after the Outgoing has gone.
  struct Storage {
    std::vector<OwnedBytes> copies;
    std::vector<std::shared_ptr<v8::BackingStore>> stores;
  };

  explicit Outgoing(v8::Isolate* isolate) : isolate_(isolate), views_(isolate) {}

  // Takes a string or a view. Returns 0, UV_EINVAL for anything else, or UV_ENOMEM.
  int Add(v8::Local<v8::Value> data, bool latin1);

  std::span<const uv_buf_t> pieces() const { return pieces_; }
  size_t size() const { return size_; }

  // Forgets the first `count` bytes, and moves what is left off the stack. False if memory is
  // short.
  bool KeepRest(size_t count, Storage& storage);

 private:
  static constexpr size_t kScratchSize = size_t{32} * 1024;
  static constexpr size_t kInlinePieces = 8;

  int AddText(v8::Local<v8::String> text, bool latin1);
  void AddView(v8::Local<v8::ArrayBufferView> view);
  void AddPiece(char* data, size_t size);
  // Takes in the bytes just written at the start of the free scratch space.
  void AddScratch(size_t size);
  std::span<char> FreeScratch() { return std::span(scratch_).subspan(scratch_used_); }

  v8::Isolate* isolate_;
  absl::InlinedVector<uv_buf_t, kInlinePieces> pieces_;
  size_t size_ = 0;
  v8::LocalVector<v8::ArrayBufferView> views_;
  std::vector<OwnedBytes> copies_;
  size_t scratch_used_ = 0;
  std::array<char, kScratchSize> scratch_;
};

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_STREAM_OUTGOING_H_
