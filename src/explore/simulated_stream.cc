#include "src/explore/simulated_stream.h"

#include <unistd.h>

#include <algorithm>

#include "src/explore/memory_wire.h"
#include "src/loop/loop.h"

namespace gyre::explore {
namespace {

// libuv's limit for one turn of one stream.
constexpr int kReadsPerTurn = 32;
// A TCP server whose queue is full ignores a client, whose system then asks again.
constexpr Micros kConnectRetryTime = kSecond;

const char* TypeOf(SimulatedStream::Kind kind) {
  if (kind == SimulatedStream::Kind::kTcpSocket) return "TCPSocketWrap";
  return kind == SimulatedStream::Kind::kTcpServer ? "TCPServerWrap" : "PipeWrap";
}

}  // namespace

SimulatedStream::SimulatedStream(loop::Loop& loop, Network& network, Kind kind, Listener& listener)
    : SimulatedHandle(loop, TypeOf(kind)),
      network_(network),
      director_(network.outside().director()),
      stage_(director_.stage()),
      kind_(kind),
      listener_(listener),
      task_(director_.NextKey(type())) {}

SimulatedStream::SimulatedStream(loop::Loop& loop, Network& network,
                                 std::unique_ptr<SystemWire> terminal, int fd, Listener& listener)
    : SimulatedHandle(loop, "TTYWrap"),
      network_(network),
      director_(network.outside().director()),
      stage_(director_.stage()),
      kind_(Kind::kPipe),
      listener_(listener),
      task_(director_.NextKey(type())),
      output_fd_(fd == STDIN_FILENO ? -1 : fd) {
  Adopt(std::move(terminal));
}

void SimulatedStream::Adopt(std::unique_ptr<Wire> wire) {
  wire_ = std::move(wire);
  wire_->set_owner(*this);
  if (no_delay_) wire_->SetNoDelay(true);
}

SystemWire& SimulatedStream::AsSystem() {
  if (wire_ == nullptr) Adopt(std::make_unique<SystemWire>(network_.outside(), kind_));
  if (system() == nullptr) {
    director_.Stop(Director::Halt::kRefusal,
                   "a connection within the process is simulated, so no other process can have it");
  }
  return static_cast<SystemWire&>(*wire_);
}

int SimulatedStream::Open(int fd) {
  if (fd == STDOUT_FILENO || fd == STDERR_FILENO) {
    output_fd_ = fd;
    // Output to a file has no stream, and where it goes must not rename the program's other tasks.
    director_.ReturnKey();
  }
  // What a later actor has inherited comes from another.
  if (director_.actor() != 0) AsSystem().JoinActor();
  return AsSystem().system()->Open(fd);
}

// The system has the last word on an address, and makes a local socket's file.
int SimulatedStream::Bind(const loop::Endpoint& local, BindOptions options) {
  loop::Endpoint chosen = local;
  const bool picks_port = is_tcp() && local.port == 0;
  int status = 0;
  do {
    if (picks_port) {
      wire_ = nullptr;
      chosen.port = network_.NextServerPort(task_);
    }
    status = AsSystem().system()->Bind(chosen, options);
  } while (picks_port && status == 0 && chosen.port != 0 &&
           std::holds_alternative<UvError>(LocalEndpoint()));
  is_probe_ = picks_port && status == 0;
  if (status == 0) binding_ = Network::Binding::Of(*wire_, chosen, options, is_tcp());
  return status;
}

int SimulatedStream::Listen(int backlog) {
  task_ = director_.newest_task();
  const int status = binding_ ? network_.Listen(*binding_, *this, AsSystem(), backlog)
                              : AsSystem().Listen(backlog);
  if (status == 0) SetActive(true);
  return status;
}

void SimulatedStream::OnConnection(std::unique_ptr<Wire> wire) {
  backlog_.push_back(std::move(wire));
  stage_.Wake(*this);
}

int SimulatedStream::Accept(Stream& client) {
  auto& accepting = static_cast<SimulatedStream&>(client);
  is_probe_ = false;
  if (backlog_.empty()) {
    if (system() == nullptr) return UV_EAGAIN;
    const int status = system()->Accept(*accepting.AsSystem().system());
    if (status == 0) accepting.AsSystem().NoteReceived();
    return status;
  }
  accepting.Adopt(std::move(backlog_.front()));
  backlog_.pop_front();
  return 0;
}

loop::Stream* SimulatedStream::PrepareToPass() {
  AsSystem().NotePassed();
  if (binding_ && !is_client_) network_.NoteListener(binding_->local);
  return system();
}

int SimulatedStream::Connect(const loop::Endpoint& remote, Done done) {
  if (connecting_ != nullptr) return UV_EALREADY;
  connecting_ = std::move(done);
  is_client_ = true;
  is_probe_ = false;
  stage_.AddRequests(1);
  const int status = TryToConnect(remote);
  if (status < 0) {
    connecting_ = nullptr;
    stage_.AddRequests(-1);
  }
  return status;
}

int SimulatedStream::TryToConnect(const loop::Endpoint& remote) {
  auto result = network_.Connect(remote, is_tcp(), binding_);
  if (auto* wire = std::get_if<std::unique_ptr<Wire>>(&result)) {
    if (*wire == nullptr) return ConnectOutside(remote);
    Adopt(std::move(*wire));
    OnConnected(0);
  } else if (is_tcp()) {
    awaits_retry_ = true;
    stage_.At(stage_.now() + kConnectRetryTime, this, [this, remote] {
      awaits_retry_ = false;
      if (const int status = TryToConnect(remote); status < 0) OnConnected(status);
    });
  } else {
    OnConnected(std::get<UvError>(result).code);
  }
  return 0;
}

int SimulatedStream::ConnectOutside(const loop::Endpoint& remote) {
  Outside& outside = network_.outside();
  if (!network_.Permits(remote, is_tcp())) return UV_ENETUNREACH;
  const bool is_inside = network_.IsActors(remote, is_tcp());
  auto on_connected = [this, &outside, is_inside, remote](int outcome) {
    outside.AddLiveWork(-1);
    outside.NoteNews();
    if (outcome == 0 && is_inside) {
      AsSystem().JoinActor();
    } else if (is_inside) {
      --director_.tree().Counter(CallersOf(remote));
    } else if (outcome == 0 && !director_.plan().keeps_to_one_process) {
      AsSystem().JoinService();
      network_.NoteService(remote, is_tcp(), task_);
    }
    OnConnected(outcome);
  };
  const int status = AsSystem().system()->Connect(remote, on_connected);
  if (status < 0) return status;
  // Counted now, since a listener in this process may accept before the outcome is heard.
  if (is_inside) ++director_.tree().Counter(CallersOf(remote));
  director_.turns().Speak(director_.current());
  outside.AddLiveWork(1);
  outside.Pump();  // On this machine the answer is there at once.
  return 0;
}

void SimulatedStream::OnConnected(int status) {
  completed_.push_back({.done = std::exchange(connecting_, nullptr), .status = status});
  // A local socket knows at once that it has failed (S39).
  status < 0 && !is_tcp() ? stage_.Defer(*this) : stage_.Wake(*this);
}

UvResult<loop::Endpoint> SimulatedStream::LocalEndpoint() const {
  if (wire_ == nullptr) return UvError{UV_EBADF};
  return wire_->LocalEndpoint();
}

UvResult<loop::Endpoint> SimulatedStream::RemoteEndpoint() const {
  if (wire_ == nullptr) return UvError{UV_EBADF};
  return wire_->RemoteEndpoint();
}

int SimulatedStream::StartReading() {
  if (wire_ == nullptr) return UV_ENOTCONN;
  if (const int status = wire_->SetReading(true); status < 0) return status;
  SetActive(reading_ = true);
  stage_.Wake(*this);
  return 0;
}

int SimulatedStream::StopReading() {
  if (!std::exchange(reading_, false)) return 0;
  SetActive(false);
  return wire_->SetReading(false);
}

// On a kept-alive socket, the line that opened it says nothing about a reply.
void SimulatedStream::NoteRequest() {
  if (!is_client_ || !std::exchange(is_answered_, false)) return;
  request_site_ = director_.Site();
  if (!IsProgramsOwn(request_site_)) request_site_.clear();
}

int SimulatedStream::TryWrite(Pieces pieces) {
  if (wire_ == nullptr) return UV_EBADF;
  NoteRequest();
  if (output_fd_ < 0) return wire_->TryWrite(pieces);
  // However slowly the output is read, the run is the same.
  size_t size = 0;
  for (const uv_buf_t& piece : pieces) {
    const int status = loop().world().WriteOutput(output_fd_, {piece.base, piece.len});
    if (status < 0) return status;
    size += piece.len;
  }
  return static_cast<int>(size);
}

int SimulatedStream::Write(Pieces pieces, Stream* passed, Done done) {
  if (wire_ == nullptr) return UV_EBADF;
  if (passed != nullptr) passed = static_cast<SimulatedStream*>(passed)->PrepareToPass();
  if (const int status = wire_->Write(pieces, passed); status < 0) return status;
  writing_.push_back(std::move(done));
  stage_.AddRequests(1);
  return 0;
}

void SimulatedStream::OnWritten(int status) {
  completed_.push_back({.done = std::move(writing_.front()), .status = status});
  writing_.pop_front();
  stage_.Wake(*this);
}

int SimulatedStream::Shutdown(Done done) {
  if (wire_ == nullptr || shutting_down_ != nullptr) return UV_ENOTCONN;
  shutting_down_ = std::move(done);
  stage_.AddRequests(1);
  if (writing_.empty()) stage_.Defer(*this);
  return 0;
}

bool SimulatedStream::IsReady() const {
  if (closing()) return false;
  return !completed_.empty() || !backlog_.empty() ||
         (reading_ && (wire_->unread() > 0 || wire_->end()));
}

void SimulatedStream::Deliver() {
  if (!backlog_.empty()) {
    director_.set_sender(backlog_.front()->sender());
    listener_.OnConnection(0);  // libuv accepts one in each poll.
    director_.EndCallback();
    return;
  }
  Read();
  RunCompletions();
}

// libuv treats a stream with a deferred result as one that can be written to.
void SimulatedStream::RunPending() { RunCompletions(); }

// A read that does not fill its buffer ends the turn, so the end of input comes in a later poll.
void SimulatedStream::Read() {
  for (int turn = 0; turn < kReadsPerTurn && reading_ && !closing(); ++turn) {
    if (wire_->unread() == 0) {
      if (!wire_->end()) return;
      StopReading();
      director_.set_sender(wire_->sender());
      listener_.OnRead(*wire_->end());
      director_.EndCallback();
      return;
    }
    const std::span<uint8_t> space = listener_.ReadSpace();
    const size_t count = wire_->Take(space.first(ChooseReadSize(space.size())));
    director_.set_sender(wire_->sender());
    director_.set_reply(wire_->reply());
    if (wire_->reply() == nullptr) director_.set_request_site(request_site_);
    is_answered_ = true;
    listener_.OnRead(static_cast<int>(count));
    director_.set_reply(nullptr);
    director_.set_request_site({});
    director_.EndCallback();
    if (count < space.size()) return;
  }
}

// On Linux a write is cut only if it is larger than a segment.
size_t SimulatedStream::ChooseReadSize(size_t space) {
  const size_t size = std::min(space, wire_->unread());
  const size_t uncut = director_.plan().remote_peers ? 1 : kSegmentSize;
  if (!is_tcp() || size <= uncut || director_.Choose(kCutPoint, task_) == 0) return size;
  return std::min(size, kSegmentSize) / 2;
}

void SimulatedStream::RunCompletions() {
  if (closing()) return;
  for (Completion& completion : std::exchange(completed_, {})) {
    Complete(std::move(completion.done), completion.status);
  }
  if (shutting_down_ != nullptr && writing_.empty() && completed_.empty() && !closing()) {
    const int status = wire_->Shutdown();
    Complete(std::exchange(shutting_down_, nullptr), status);
  }
}

void SimulatedStream::Complete(Done done, int status) {
  stage_.AddRequests(-1);
  done(status);
  director_.EndCallback();
}

void SimulatedStream::OnClosing() {
  network_.StopListening(*this);
  if (is_probe_ && backlog_.empty()) network_.LetGo(binding_->local.port);
  backlog_.clear();
  if (awaits_retry_) {
    stage_.CancelActions(this);
    OnConnected(UV_ECANCELED);
  }
  if (wire_ == nullptr) return;
  const bool is_real = system() != nullptr;
  wire_->Close(resets_);
  // Cancelled requests must report while this stream is still there to hear them.
  if (is_real) network_.outside().Pump();
}

void SimulatedStream::OnClosed() {
  stage_.Forget(*this);
  for (Completion& completion : completed_) {
    // libuv learns that a queued write has failed only when it tries again, which it never did.
    const bool was_unseen = completion.status == UV_ECONNRESET || completion.status == UV_EPIPE;
    Complete(std::move(completion.done), was_unseen ? UV_ECANCELED : completion.status);
  }
  for (Done& done : writing_) Complete(std::move(done), UV_ECANCELED);
  if (shutting_down_ != nullptr) Complete(std::move(shutting_down_), UV_ECANCELED);
}

int SimulatedStream::SetNoDelay(bool enable) {
  no_delay_ = enable;
  return wire_ != nullptr ? wire_->SetNoDelay(enable) : 0;
}

int SimulatedStream::SetTypeOfService(int value) {
  type_of_service_ = value;
  return system() ? system()->SetTypeOfService(value) : 0;
}

int SimulatedStream::ShareWithAllUsers(bool readable, bool writable) {
  return system() ? system()->ShareWithAllUsers(readable, writable) : UV_EBADF;
}

uv_handle_type SimulatedStream::ArrivedType() const {
  return system() ? system()->ArrivedType() : UV_UNKNOWN_HANDLE;
}

UvResult<std::pair<int, int>> SimulatedStream::WindowSize() const {
  if (system() == nullptr) return UvError{UV_ENOTTY};
  return system()->WindowSize();
}

}  // namespace gyre::explore
