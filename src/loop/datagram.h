// A UDP socket. Messages and completions always come from the loop, never from the call that asked
// for them. Results are 0 or a negative libuv code. No method may be called after Close().
// Loop thread only.

#ifndef GYRE_SRC_LOOP_DATAGRAM_H_
#define GYRE_SRC_LOOP_DATAGRAM_H_

#include <uv.h>

#include <optional>
#include <string_view>

#include "src/loop/handle.h"
#include "src/loop/stream.h"

namespace gyre::loop {

class Datagram : public Handle {
 public:
  // Hears nothing after Close().
  class Listener {
   public:
    // With a negative status there is no message. The bytes last until the call returns.
    virtual void OnMessage(int status, std::string_view bytes, const Endpoint& sender) = 0;

   protected:
    ~Listener() = default;
  };

  // Absent for the peer of a connected socket.
  using Target = std::optional<Endpoint>;

  static constexpr const char* kType = "UDPWrap";

  // `flags` are libuv's uv_udp_flags.
  virtual int Bind(const Endpoint& local, unsigned flags) = 0;
  // Disconnects, given no target.
  virtual int Connect(const Target& remote) = 0;
  virtual UvResult<Endpoint> LocalEndpoint() const = 0;
  virtual UvResult<Endpoint> RemoteEndpoint() const = 0;

  virtual int StartReading() = 0;
  // The size of the message if the system took it at once, else UV_EAGAIN or a failure.
  virtual int TrySend(Stream::Pieces pieces, const Target& target) = 0;
  // The bytes, though not the list, must last until `done`.
  virtual int Send(Stream::Pieces pieces, const Target& target, Stream::Done done) = 0;

  // For its descriptor and its options, which cause no event.
  virtual uv_udp_t* SystemSocket() const = 0;

 protected:
  explicit Datagram(Loop& loop) : Handle(loop, kType) {}
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_DATAGRAM_H_
