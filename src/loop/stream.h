// A byte stream, or a socket that listens for them: TCP, a pipe or local socket, or a terminal.
// Events and completions always come from the loop, never from the call that asked for them.
// Results are 0 or a negative libuv code. No method may be called after Close(). Loop thread only.

#ifndef GYRE_SRC_LOOP_STREAM_H_
#define GYRE_SRC_LOOP_STREAM_H_

#include <uv.h>

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "src/base/uv_result.h"
#include "src/loop/handle.h"

namespace gyre::loop {

// An IP address and port, or a local socket's path.
struct Endpoint {
  std::string address;
  uint16_t port = 0;
};

class Stream : public Handle {
 public:
  // Hears nothing after Close().
  class Listener {
   public:
    // Where the next bytes go. Asked for before each read.
    virtual std::span<uint8_t> ReadSpace() = 0;
    // That many bytes were read. 0 is the end of input, a negative code a failure; both stop
    // reading.
    virtual void OnRead(int count) = 0;
    // With 0, a connection waits for Accept().
    virtual void OnConnection(int status) = 0;

   protected:
    ~Listener() = default;
  };

  // Called once if the request was accepted, with UV_ECANCELED if the stream closes first.
  using Done = absl::AnyInvocable<void(int status)>;
  using Pieces = std::span<const uv_buf_t>;

  struct BindOptions {
    bool ipv6_only = false;
    bool reuse_port = false;
  };

  struct KeepAlive {
    bool enable;
    unsigned idle_seconds;
    unsigned interval_seconds;
    unsigned probes;
  };

  virtual int Bind(const Endpoint& local, BindOptions options) = 0;
  virtual int Listen(int backlog) = 0;
  // Gives a new stream the waiting connection, or the stream that ArrivedType() tells of.
  virtual int Accept(Stream& client) = 0;
  virtual int Connect(const Endpoint& remote, Done done) = 0;
  virtual UvResult<Endpoint> LocalEndpoint() const = 0;
  virtual UvResult<Endpoint> RemoteEndpoint() const = 0;

  virtual int StartReading() = 0;
  virtual int StopReading() = 0;
  // Returns how many bytes were taken at once, which may be none, or a negative code.
  virtual int TryWrite(Pieces pieces) = 0;
  // The bytes, though not the list, must last until `done`. `passed` may be null.
  virtual int Write(Pieces pieces, Stream* passed, Done done) = 0;
  virtual size_t QueuedBytes() const = 0;
  // Ends the output after what is queued.
  virtual int Shutdown(Done done) = 0;
  // Makes Close() show at the other end as ECONNRESET.
  virtual void ResetOnClose() = 0;

  // The rest concerns the operating system, and means nothing to a stream that has no descriptor.
  virtual int Open(int /*fd*/) { return UV_ENOTSUP; }
  virtual int Descriptor() const { return UV_EBADF; }
  virtual int SetBlocking(bool /*blocking*/) { return 0; }
  virtual int SetNoDelay(bool /*enable*/) { return 0; }
  virtual int SetKeepAlive(KeepAlive /*settings*/) { return 0; }
  virtual int SetTypeOfService(int /*value*/) { return 0; }
  virtual int TypeOfService() const { return 0; }
  virtual int ShareWithAllUsers(bool /*readable*/, bool /*writable*/) { return 0; }
  // For a listener whose connections will be passed to other processes.
  virtual void ExpectToPassConnections() {}
  // The type of the oldest stream that another process has passed over this one.
  virtual uv_handle_type ArrivedType() const { return UV_UNKNOWN_HANDLE; }
  virtual int SetRawMode(bool /*raw*/) { return UV_ENOTTY; }
  // Columns and rows.
  virtual UvResult<std::pair<int, int>> WindowSize() const { return UvError{UV_ENOTTY}; }
  // What libuv must be given to pass this stream on or connect it to a child. May be null.
  virtual uv_stream_t* SystemStream() const { return nullptr; }

 protected:
  using Handle::Handle;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_STREAM_H_
