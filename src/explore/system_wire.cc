#include "src/explore/system_wire.h"

#include <array>
#include <utility>

namespace gyre::explore {
namespace {

using Kind = loop::Devices::StreamKind;

constexpr size_t kReadSize = size_t{64} * 1024;
// Beyond this, input is left with the system, so that a fast peer is made to wait.
constexpr size_t kMostHeld = 4 * kReadSize;

std::array<uint8_t, kReadSize> read_space;

}  // namespace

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

int SystemWire::Listen(int backlog) {
  if (party_ == nullptr) Join(outside_.NewParty("clients"));
  channel_->listening = true;
  channel_->shows_life = false;
  return stream_->Listen(backlog);
}

int SystemWire::SetReading(bool reading) {
  if (party_ == nullptr) {
    if (!reading) return 0;
    const int fd = stream_->Descriptor();
    outside_.director().Note(fd == 0 ? "standard input" : "a connection with another process");
    Join(outside_.NewParty("peer"));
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
  connections_.push_back(std::move(wire));
  party_->Hold(*channel_, "c");
}

void SystemWire::Release(std::string_view bytes) {
  if (connections_.empty()) {
    bytes.empty() ? ReceiveEnd(end_status_) : Receive(bytes);
    return;
  }
  for (size_t left = bytes.size(); left > 0; --left, connections_.pop_front()) {
    owner()->OnConnection(std::move(connections_.front()));
  }
}

void SystemWire::NoteOutput() {
  if (party_ != nullptr) party_->NoteInput();
  if (accepted_) outside_.NoteInputToChildren();
}

int SystemWire::TryWrite(Pieces pieces) {
  NoteOutput();
  return stream_->TryWrite(pieces);
}

int SystemWire::Write(Pieces pieces, loop::Stream* passed) {
  const int status = stream_->Write(pieces, passed, [this](int outcome) {
    outside_.AddLiveWork(-1);
    outside_.NoteNews();
    owner()->OnWritten(outcome);
  });
  if (status == 0) outside_.AddLiveWork(1);
  return status;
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
  if (reset) stream_->ResetOnClose();
  std::exchange(stream_, nullptr)->Close();
  connections_.clear();
}

}  // namespace gyre::explore
