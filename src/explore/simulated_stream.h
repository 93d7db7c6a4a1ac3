// A socket, pipe or terminal under simulation. It gives its listener what libuv would, in the same
// phases and pieces, from a wire that is in memory or real. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SIMULATED_STREAM_H_
#define GYRE_SRC_EXPLORE_SIMULATED_STREAM_H_

#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "src/explore/network.h"
#include "src/explore/simulated_handle.h"
#include "src/explore/system_wire.h"
#include "src/loop/devices.h"

namespace gyre::explore {

class SimulatedStream final : public SimulatedHandle<loop::Stream>,
                              private Source,
                              private Wire::Owner {
 public:
  using Kind = loop::Devices::StreamKind;

  SimulatedStream(loop::Loop& loop, Network& network, Kind kind, Listener& listener);
  SimulatedStream(loop::Loop& loop, Network& network, std::unique_ptr<SystemWire> terminal, int fd,
                  Listener& listener);

  // The real stream under this one, made if need be. Ends the run if this one is in memory.
  SystemWire& AsSystem();

  int Bind(const loop::Endpoint& local, BindOptions options) override;
  int Listen(int backlog) override;
  int Accept(Stream& client) override;
  int Connect(const loop::Endpoint& remote, Done done) override;
  UvResult<loop::Endpoint> LocalEndpoint() const override;
  UvResult<loop::Endpoint> RemoteEndpoint() const override;

  int StartReading() override;
  int StopReading() override;
  int TryWrite(Pieces pieces) override;
  int Write(Pieces pieces, Stream* passed, Done done) override;
  size_t QueuedBytes() const override { return wire_ != nullptr ? wire_->QueuedBytes() : 0; }
  int Shutdown(Done done) override;
  void ResetOnClose() override { resets_ = true; }

  int Open(int fd) override;
  int Descriptor() const override { return system() ? system()->Descriptor() : UV_EBADF; }
  int SetBlocking(bool blocking) override { return system() ? system()->SetBlocking(blocking) : 0; }
  int SetNoDelay(bool enable) override;
  int SetKeepAlive(KeepAlive how) override { return system() ? system()->SetKeepAlive(how) : 0; }
  int SetTypeOfService(int value) override;
  int TypeOfService() const override { return type_of_service_; }
  int ShareWithAllUsers(bool readable, bool writable) override;
  void ExpectToPassConnections() override { network_.LeaveToSystem(*this); }
  uv_handle_type ArrivedType() const override;
  int SetRawMode(bool raw) override { return system() ? system()->SetRawMode(raw) : UV_ENOTTY; }
  UvResult<std::pair<int, int>> WindowSize() const override;

 private:
  struct Completion {
    Done done;
    int status;
  };

  bool IsReady() const override;
  void Deliver() override;
  void RunPending() override;
  Key key() const override { return task_; }

  void OnInput() override { stage_.Wake(*this); }
  void OnWritten(int status) override;
  void OnConnection(std::unique_ptr<Wire> wire) override;
  size_t WaitingConnections() const override { return backlog_.size(); }

  void OnClosing() override;
  void OnClosed() override;

  bool is_tcp() const { return kind_ == Kind::kTcpSocket || kind_ == Kind::kTcpServer; }
  Stream* system() const { return wire_ != nullptr ? wire_->system() : nullptr; }
  void Adopt(std::unique_ptr<Wire> wire);
  Stream* PrepareToPass();
  int TryToConnect(const loop::Endpoint& remote);
  int ConnectOutside(const loop::Endpoint& remote);
  void OnConnected(int status);
  void NoteRequest();
  void Read();
  size_t ChooseReadSize(size_t space);
  void RunCompletions();
  void Complete(Done done, int status);

  Network& network_;
  Director& director_;
  Stage& stage_;
  const Kind kind_;
  Listener& listener_;
  Key task_;

  std::unique_ptr<Wire> wire_;
  std::optional<Network::Binding> binding_;
  std::deque<std::unique_ptr<Wire>> backlog_;
  bool reading_ = false;
  bool is_client_ = false;
  bool is_probe_ = false;  // A server on a picked port, that has had no connection.
  bool awaits_retry_ = false;
  std::string request_site_;  // Of the first write since the last read.
  bool is_answered_ = true;
  bool resets_ = false;
  bool no_delay_ = false;
  int type_of_service_ = 0;
  int output_fd_ = -1;  // For stdout and stderr.

  Done connecting_;
  std::deque<Done> writing_;
  Done shutting_down_;
  std::deque<Completion> completed_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIMULATED_STREAM_H_
