// A loop::Stream as JavaScript holds it. It is pinned from its making until its close callback, and
// outlives the stream: use after close is UV_EBADF. Loop thread only.

#ifndef GYRE_SRC_MODULES_STREAM_JS_STREAM_H_
#define GYRE_SRC_MODULES_STREAM_JS_STREAM_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "src/bind/native.h"
#include "src/loop/stream.h"
#include "src/runtime/callback.h"

namespace gyre {

class JsStream final : public Native<JsStream>, public loop::Stream::Listener {
 public:
  explicit JsStream(Callback on_read) : on_read_(std::move(on_read)) {}

  void Adopt(loop::Stream& stream);
  void Close(Callback done);
  int Listen(int backlog, Callback on_connection);

  // Null once closing has begun.
  loop::Stream* stream() const { return stream_; }

  void SetReadSpace(HeldBytes space);
  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t bytes_written() const { return bytes_written_; }
  void CountWritten(size_t size);

 private:
  std::span<uint8_t> ReadSpace() override;
  bool ReadSpaceHasShrunk() const;
  void OnRead(int count) override;
  void OnConnection(int status) override;

  loop::Stream* stream_ = nullptr;
  std::optional<Callback> on_read_;
  std::optional<Callback> on_connection_;
  HeldBytes read_space_;
  bool read_space_may_shrink_ = false;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
};

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_STREAM_JS_STREAM_H_
