// What lies between a simulated stream and its peer: memory, if both ends are in this process, or
// else a real stream outside. It holds the bytes that have come and not been read. Loop thread
// only.

#ifndef GYRE_SRC_EXPLORE_WIRE_H_
#define GYRE_SRC_EXPLORE_WIRE_H_

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/explore/outside.h"
#include "src/loop/stream.h"

namespace gyre::explore {

class Wire {
 public:
  using Pieces = loop::Stream::Pieces;

  class Owner {
   public:
    virtual void OnInput() = 0;
    // The oldest write that was queued has ended.
    virtual void OnWritten(int status) = 0;
    virtual void OnConnection(std::unique_ptr<Wire> wire) = 0;
    virtual size_t WaitingConnections() const = 0;
    virtual Key key() const = 0;

   protected:
    ~Owner() = default;
  };

  virtual ~Wire() = default;

  // A connection has none until it is accepted.
  void set_owner(Owner& owner) { owner_ = &owner; }

  size_t unread() const { return input_.size() - taken_; }
  // What follows the unread bytes, if that is known: 0 for an orderly end, or a libuv code.
  std::optional<int> end() const { return end_; }
  // The callback that sent the newest input or made the connection, if it was one of ours.
  Key sender() const { return sender_; }
  void set_sender(Key callback) { sender_ = callback; }
  // The request that the newest input answers, if it came from a service.
  virtual std::shared_ptr<Reply> reply() const { return nullptr; }
  size_t Take(std::span<uint8_t> space) {
    const size_t count = std::min(space.size(), unread());
    std::copy_n(input_.data() + taken_, count, space.data());
    taken_ += count;
    if (2 * taken_ >= input_.size()) input_.erase(0, std::exchange(taken_, 0));
    OnTaken();
    return count;
  }

  // These are as in loop::Stream.
  virtual int SetReading(bool reading) = 0;
  virtual int TryWrite(Pieces pieces) = 0;
  virtual int Write(Pieces pieces, loop::Stream* passed) = 0;
  virtual size_t QueuedBytes() const = 0;
  // Only once no write is queued.
  virtual int Shutdown() = 0;
  virtual void Close(bool reset) = 0;
  virtual int SetNoDelay(bool enable) = 0;
  virtual UvResult<loop::Endpoint> LocalEndpoint() const = 0;
  virtual UvResult<loop::Endpoint> RemoteEndpoint() const = 0;

  // Null for a wire in memory.
  virtual loop::Stream* system() const { return nullptr; }

 protected:
  Owner* owner() const { return owner_; }
  void Receive(std::string_view bytes) {
    input_.append(bytes);
    if (owner_ != nullptr) owner_->OnInput();
  }
  void ReceiveEnd(int status) {
    if (!end_) end_ = status;
    if (owner_ != nullptr) owner_->OnInput();
  }
  virtual void OnTaken() {}

 private:
  Owner* owner_ = nullptr;
  std::string input_;
  size_t taken_ = 0;
  Key sender_ = 0;
  std::optional<int> end_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_WIRE_H_
