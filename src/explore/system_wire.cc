#include "src/explore/system_wire.h"

#include <utility>
#include <vector>

namespace gyre::explore {
namespace {

using Kind = loop::Devices::StreamKind;

constexpr size_t kReadSize = size_t{64} * 1024;
// Beyond this, input is left with the system, so that a fast peer is made to wait.
constexpr size_t kMostHeld = 4 * kReadSize;

// Only one actor runs at a time, but for one that has lost its turn.
thread_local std::vector<uint8_t> read_space(kReadSize);

}  // namespace

Key CallersOf(const loop::Endpoint& server) { return Derive(server.port, "callers"); }

SystemWire::SystemWire(Outside& outside, Kind kind)
    : outside_(outside),
      kind_(kind),
      stream_(&outside.devices().NewStream(outside.loop(), kind, *this)) {}

UvResult<std::unique_ptr<SystemWire>> SystemWire::OpenTerminal(Outside& outside, int fd) {
  std::unique_ptr<SystemWire> wire(new SystemWire(outside));
  const UvResult<loop::Stream*> opened = outside.devices().OpenTerminal(outside.loop(), fd, *wire);
  if (const auto* error = std::get_if<UvError>(&opened)) return *error;
  wire->stream_ = std::get<loop::Stream*>(opened);
  return wire;
}

void SystemWire::Join(std::shared_ptr<Party> party) {
  party_ = std::move(party);
  channel_ = &party_->AddChannel(owner()->key());
  channel_->release = [this](std::string_view bytes) { Release(bytes); };
}

// The kernel's delayed acknowledgements take real time, so nothing may wait for one.
void SystemWire::JoinActor() {
  is_inside_ = true;
  if (kind_ == Kind::kTcpSocket) stream_->SetNoDelay(true);
}

// A local socket has no endpoint, and all of those are counted together.
int64_t& SystemWire::PassedBetweenActors() const {
  const UvResult<loop::Endpoint> local = stream_->LocalEndpoint();
  const auto* endpoint = std::get_if<loop::Endpoint>(&local);
  return outside_.director().tree().Counter(
      Derive(endpoint != nullptr ? endpoint->port : 0, "passed"));
}

void SystemWire::NotePassed() const {
  if (is_inside_) ++PassedBetweenActors();
}

void SystemWire::NoteReceived() {
  if (int64_t& count = PassedBetweenActors(); count > 0) {
    --count;
    JoinActor();
  }
}

void SystemWire::JoinService() {
  if (party_ == nullptr) Join(outside_.NewParty("peer"));
  party_->MarkService();
}

int SystemWire::Listen(int backlog) {
  if (party_ == nullptr) Join(outside_.NewParty("clients"));
  if (outside_.director().turns().is_seated()) party_->MarkInside();
  channel_->listening = true;
  channel_->shows_life = false;
  return stream_->Listen(backlog);
}

int SystemWire::SetReading(bool reading) {
  if (party_ == nullptr) {
    if (!reading) return 0;
    const int fd = stream_->Descriptor();
    if (!is_inside_) {
      outside_.director().Note(fd == 0 ? "standard input" : "a connection with another process");
    }
    Join(outside_.NewParty("peer"));
    if (is_inside_) party_->MarkInside();
  }
  channel_->listening = reading;
  channel_->start_reading = nullptr;
  if (!reading) return UpdateReading();
  channel_->start_reading = [this] {
    if (const int status = UpdateReading(); status < 0) OnRead(status);
  };
  return 0;
}

int SystemWire::UpdateReading() {
  if (stream_ == nullptr || channel_->ended) return 0;
  const bool has_room = channel_->held.size() + unread() < kMostHeld;
  return channel_->listening && has_room ? stream_->StartReading() : stream_->StopReading();
}

std::span<uint8_t> SystemWire::ReadSpace() { return read_space; }

void SystemWire::OnRead(int count) {
  if (count <= 0) {
    end_status_ = count;
    party_->HoldEnd(*channel_);
    return;
  }
  party_->Hold(*channel_, {reinterpret_cast<char*>(read_space.data()), static_cast<size_t>(count)});
  UpdateReading();
}

void SystemWire::OnConnection(int status) {
  auto wire =
      std::make_unique<SystemWire>(outside_, kind_ == Kind::kTcpServer ? Kind::kTcpSocket : kind_);
  if (status < 0 || stream_->Accept(*wire->stream_) < 0) return;
  wire->accepted_ = true;
  // A local socket has no endpoint, and all of those are counted together.
  const UvResult<loop::Endpoint> local = stream_->LocalEndpoint();
  const auto* server = std::get_if<loop::Endpoint>(&local);
  int64_t& callers =
      outside_.director().tree().Counter(CallersOf(server != nullptr ? *server : loop::Endpoint()));
  if (callers > 0) {
    --callers;
    wire->JoinActor();
  }
  wire->set_sender(outside_.director().tree().board() != nullptr
                       ? outside_.director().tree().board()->last_speaker.load()
                       : 0);
  connections_.push_back(std::move(wire));
  party_->Hold(*channel_, "c");
}

void SystemWire::Release(std::string_view bytes) {
  if (connections_.empty()) {
    reply_ = bytes.empty() ? nullptr : channel_->answered;
    set_sender(channel_->sender);
    bytes.empty() ? ReceiveEnd(end_status_) : Receive(bytes);
    return;
  }
  for (size_t left = bytes.size(); left > 0; --left, connections_.pop_front()) {
    owner()->OnConnection(std::move(connections_.front()));
  }
}

void SystemWire::NoteOutput() {
  party_ != nullptr ? party_->NoteInput() : outside_.CountInput();
  if (accepted_ && !is_inside_) outside_.NoteInputToChildren();
}

void SystemWire::BeforeWriting() {
  Director& director = outside_.director();
  const bool is_first = !std::exchange(has_written_, true);
  if (director.plan().keeps_to_one_process || !director.plan().chance) return;
  if (is_service()) {
    if (channel_->asked == nullptr) {
      channel_->asked = std::make_shared<Reply>(Reply{.task = director.NewTask("reply")});
    }
  } else if (is_inside_ || (party_ != nullptr && party_->IsInside())) {
    director.Preempt("write");
  } else if (is_first && party_ != nullptr && party_->is_child()) {
    // The child may have exited by now.
    director.Stall(kCallPoint, director.NewTask("write").key);
  }
}

int SystemWire::TryWrite(Pieces pieces) {
  BeforeWriting();
  NoteOutput();
  return stream_->TryWrite(pieces);
}

int SystemWire::Write(Pieces pieces, loop::Stream* passed) {
  // In a tree, the census knows whether a child may yet read.
  const bool is_counted =
      party_ != nullptr && party_->is_child() && outside_.director().turns().is_seated();
  const int live = is_inside_ || is_counted ? 0 : 1;
  const int status = stream_->Write(pieces, passed, [this, live, stream = stream_](int outcome) {
    outside_.AddLiveWork(-live);
    outside_.ForgetWriter(*stream);
    outside_.NoteNews();
    owner()->OnWritten(outcome);
  });
  if (status < 0) return status;
  outside_.AddLiveWork(live);
  outside_.WatchWriter(*stream_);
  outside_.director().turns().Speak(outside_.director().current());
  return 0;
}

int SystemWire::Shutdown() {
  NoteOutput();
  const int status = stream_->Shutdown([](int /*outcome*/) {});
  outside_.Pump();  // With no write queued, libuv does it in its next pending phase.
  return status;
}

void SystemWire::Close(bool reset) {
  if (stream_ == nullptr) return;
  if (channel_ != nullptr) {
    // Closing what has already ended tells the peer nothing.
    if (!channel_->ended) NoteOutput();
    channel_->release = nullptr;
    channel_->start_reading = nullptr;
    channel_->listening = false;
  }
  outside_.director().turns().Speak(outside_.director().current());
  if (reset) stream_->ResetOnClose();
  std::exchange(stream_, nullptr)->Close();
  connections_.clear();
}

}  // namespace gyre::explore
