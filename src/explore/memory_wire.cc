#include "src/explore/memory_wire.h"

#include <algorithm>

namespace gyre::explore {
namespace {

// About what Linux's default buffers take before a write would block.
constexpr size_t kTcpCapacity = size_t{2560} * 1024;
constexpr size_t kLocalCapacity = size_t{208} * 1024;

constexpr Micros kLongestDelayedAck = 40 * kMillisecond;

}  // namespace

MemoryWire::~MemoryWire() {
  Close(/*reset=*/true);
  director_.stage().CancelActions(this);
}

void MemoryWire::ConnectTo(MemoryWire& peer) {
  peer_ = &peer;
  peer.peer_ = this;
  peer.set_sender(director_.current());
}

int MemoryWire::TryWrite(Pieces pieces) {
  if (shut_down_) return UV_EPIPE;
  if (write_error_ != 0) return std::exchange(write_error_, UV_EPIPE);
  if (peer_ != nullptr) return queued_.empty() ? static_cast<int>(Send(pieces)) : 0;
  // TCP learns that its peer is gone only from the answer to this write's first segments.
  write_error_ = UV_EPIPE;
  size_t size = 0;
  for (const uv_buf_t& piece : pieces) size += piece.len;
  return size <= kSegmentSize ? static_cast<int>(size) : UV_EPIPE;
}

int MemoryWire::Write(Pieces pieces, loop::Stream* passed) {
  if (passed != nullptr) return UV_EINVAL;
  if (peer_ == nullptr || shut_down_) return UV_EPIPE;
  queued_.emplace_back(pieces.begin(), pieces.end());
  return 0;
}

size_t MemoryWire::QueuedBytes() const {
  size_t size = 0;
  for (const std::vector<uv_buf_t>& pieces : queued_) {
    for (const uv_buf_t& piece : pieces) size += piece.len;
  }
  return size;
}

size_t MemoryWire::Room() const {
  return (is_tcp() ? kTcpCapacity : kLocalCapacity) - peer_->unread() - peer_->bytes_in_transit_;
}

size_t MemoryWire::Send(Pieces pieces) {
  std::string bytes;
  for (const uv_buf_t& piece : pieces) {
    bytes.append(piece.base, std::min(piece.len, Room() - bytes.size()));
  }
  const size_t size = bytes.size();
  if (size == 0) return 0;
  peer_->Expect(std::move(bytes), ChooseTransitTime());
  if (peer_->bytes_in_transit_ >= kSegmentSize) SendHeldBytes();
  peer_->SendHeldBytes();  // These bytes carry the acknowledgement that it waits for.
  return size;
}

// Once a connection has carried replies Linux delays its acknowledgements, and Nagle's algorithm
// makes a second write wait for one.
Micros MemoryWire::ChooseTransitTime() {
  const bool awaits_ack = !no_delay_ && has_read_ && peer_->unread() > 0;
  const bool is_remote = director_.plan().remote_peers;
  if (!is_tcp() || !(awaits_ack || is_remote)) return 0;
  const Key task = (peer_->owner() != nullptr ? peer_->owner() : owner())->key();
  const Micros delay = director_.Choose(kTransitPoint, task);
  return is_remote ? delay : std::min(delay, kLongestDelayedAck);
}

void MemoryWire::Expect(std::string bytes, Micros transit_time) {
  Stage& stage = director_.stage();
  const bool at_once = transit_time == 0 && in_transit_.empty();
  set_sender(director_.current());
  bytes_in_transit_ += bytes.size();
  in_transit_.push_back(std::move(bytes));
  if (at_once) {
    Land();
    return;
  }
  last_landing_ = std::max(last_landing_, stage.now() + transit_time);
  stage.At(last_landing_, this, [this] { Land(); });
}

void MemoryWire::Land() {
  const std::string bytes = std::move(in_transit_.front());
  in_transit_.pop_front();
  bytes_in_transit_ -= bytes.size();
  bytes.empty() ? ReceiveEnd(0) : Receive(bytes);
}

// Nagle's algorithm lets go. What a network holds is out of this end's hands.
void MemoryWire::SendHeldBytes() {
  if (peer_ == nullptr || peer_->in_transit_.empty() || director_.plan().remote_peers) return;
  director_.stage().CancelActions(peer_);
  peer_->last_landing_ = 0;
  while (!peer_->in_transit_.empty()) peer_->Land();
}

// Reading has made room for what the peer has queued.
void MemoryWire::OnTaken() {
  has_read_ = true;
  while (peer_ != nullptr && !peer_->queued_.empty()) {
    std::vector<uv_buf_t>& pieces = peer_->queued_.front();
    size_t sent = peer_->Send(pieces);
    for (uv_buf_t& piece : pieces) {
      const size_t count = std::min(sent, piece.len);
      piece = {.base = piece.base + count, .len = piece.len - count};
      sent -= count;
    }
    std::erase_if(pieces, [](const uv_buf_t& piece) { return piece.len == 0; });
    if (!pieces.empty()) return;
    peer_->queued_.pop_front();
    peer_->owner()->OnWritten(0);
  }
}

int MemoryWire::Shutdown() {
  shut_down_ = true;
  SendHeldBytes();
  if (peer_ != nullptr) peer_->Expect("", 0);
  return 0;
}

void MemoryWire::Close(bool reset) {
  queued_.clear();
  reset |= unread() > 0;
  if (!reset) SendHeldBytes();
  if (peer_ != nullptr) std::exchange(peer_, nullptr)->OnPeerClosed(reset);
}

void MemoryWire::OnPeerClosed(bool reset) {
  peer_ = nullptr;
  if (reset) {
    write_error_ = is_tcp() && !end() ? UV_ECONNRESET : UV_EPIPE;
    director_.stage().CancelActions(this);
    set_sender(director_.current());
    ReceiveEnd(UV_ECONNRESET);
  } else {
    write_error_ = is_tcp() ? 0 : UV_EPIPE;
    Expect("", 0);
  }
  for (; !queued_.empty(); queued_.pop_front()) {
    owner()->OnWritten(write_error_ != 0 ? write_error_ : UV_EPIPE);
  }
}

int MemoryWire::SetNoDelay(bool enable) {
  no_delay_ = enable;
  if (enable) SendHeldBytes();
  return 0;
}

UvResult<loop::Endpoint> MemoryWire::LocalEndpoint() const {
  if (!ends_) return UvError{UV_ENOTSUP};
  return ends_->first;
}

UvResult<loop::Endpoint> MemoryWire::RemoteEndpoint() const {
  if (!ends_) return UvError{UV_ENOTSUP};
  return ends_->second;
}

}  // namespace gyre::explore
