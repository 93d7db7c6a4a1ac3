// A real stream on the outside loop. Output goes straight through. Input is held until its party
// releases it. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SYSTEM_WIRE_H_
#define GYRE_SRC_EXPLORE_SYSTEM_WIRE_H_

#include <deque>
#include <memory>
#include <span>
#include <string_view>

#include "src/explore/outside.h"
#include "src/explore/wire.h"
#include "src/loop/devices.h"

namespace gyre::explore {

// The counter of the connections that actors have made to that port or path, less those accepted.
Key CallersOf(const loop::Endpoint& server);

class SystemWire final : public Wire, private loop::Stream::Listener {
 public:
  SystemWire(Outside& outside, loop::Devices::StreamKind kind);
  ~SystemWire() override { Close(/*reset=*/false); }
  static UvResult<std::unique_ptr<SystemWire>> OpenTerminal(Outside& outside, int fd);

  // Says whose news this wire carries. Without it, the peer is a party of its own.
  void Join(std::shared_ptr<Party> party);
  // The same, for a peer that is another actor, or a server that the run did not start.
  void JoinActor();
  // A connection with an actor stays one when it goes to another process.
  void NotePassed() const;
  void NoteReceived();
  void JoinService();
  bool is_service() const { return party_ != nullptr && party_->is_service(); }
  // Lets other processes connect. The owner gets each connection.
  int Listen(int backlog);

  int SetReading(bool reading) override;
  int TryWrite(Pieces pieces) override;
  int Write(Pieces pieces, loop::Stream* passed) override;
  size_t QueuedBytes() const override { return stream_->QueuedBytes(); }
  int Shutdown() override;
  void Close(bool reset) override;
  int SetNoDelay(bool enable) override { return stream_->SetNoDelay(enable || is_inside_); }
  std::shared_ptr<Reply> reply() const override { return reply_; }
  UvResult<loop::Endpoint> LocalEndpoint() const override { return stream_->LocalEndpoint(); }
  UvResult<loop::Endpoint> RemoteEndpoint() const override { return stream_->RemoteEndpoint(); }
  loop::Stream* system() const override { return stream_; }

 private:
  explicit SystemWire(Outside& outside) : outside_(outside) {}

  std::span<uint8_t> ReadSpace() override;
  void OnRead(int count) override;
  void OnConnection(int status) override;

  void OnTaken() override { UpdateReading(); }
  int UpdateReading();
  void Release(std::string_view bytes);
  int64_t& PassedBetweenActors() const;
  void NoteOutput();
  void BeforeWriting();

  Outside& outside_;
  loop::Devices::StreamKind kind_ = loop::Devices::StreamKind::kPipe;
  loop::Stream* stream_ = nullptr;  // Null once closed.
  std::shared_ptr<Party> party_;
  Channel* channel_ = nullptr;
  int end_status_ = 0;
  bool accepted_ = false;
  bool is_inside_ = false;
  bool has_written_ = false;
  std::shared_ptr<Reply> reply_;
  // Each stands in the channel as one byte.
  std::deque<std::unique_ptr<SystemWire>> connections_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SYSTEM_WIRE_H_
