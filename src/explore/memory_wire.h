// One end of a connection whose other end is in this process too. It behaves as Linux's loopback
// does: a write is there to be read at once, buffers are bounded, and closing with input unread
// resets the connection. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_MEMORY_WIRE_H_
#define GYRE_SRC_EXPLORE_MEMORY_WIRE_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/explore/director.h"
#include "src/explore/wire.h"

namespace gyre::explore {

// The largest TCP segment on Linux's loopback.
constexpr size_t kSegmentSize = 65483;

class MemoryWire final : public Wire {
 public:
  // A local socket's ends have no endpoints.
  using Ends = std::optional<std::pair<loop::Endpoint, loop::Endpoint>>;

  MemoryWire(Director& director, Ends ends) : director_(director), ends_(std::move(ends)) {}
  ~MemoryWire() override;

  void ConnectTo(MemoryWire& peer);

  int SetReading(bool /*reading*/) override { return 0; }
  int TryWrite(Pieces pieces) override;
  int Write(Pieces pieces, loop::Stream* passed) override;
  size_t QueuedBytes() const override;
  int Shutdown() override;
  void Close(bool reset) override;
  int SetNoDelay(bool enable) override;
  UvResult<loop::Endpoint> LocalEndpoint() const override;
  UvResult<loop::Endpoint> RemoteEndpoint() const override;

 private:
  bool is_tcp() const { return ends_.has_value(); }
  size_t Room() const;
  size_t Send(Pieces pieces);
  Micros ChooseTransitTime();
  // An empty string is the end.
  void Expect(std::string bytes, Micros transit_time);
  void Land();
  void SendHeldBytes();
  void OnTaken() override;
  void OnPeerClosed(bool reset);

  Director& director_;
  const Ends ends_;
  MemoryWire* peer_ = nullptr;  // Null once either end has closed.
  bool no_delay_ = false;
  bool has_read_ = false;
  bool shut_down_ = false;
  int write_error_ = 0;
  std::deque<std::vector<uv_buf_t>> queued_;
  // Of what is on its way here.
  std::deque<std::string> in_transit_;
  size_t bytes_in_transit_ = 0;
  Micros last_landing_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_MEMORY_WIRE_H_
