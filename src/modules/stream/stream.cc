// binding('stream'): sockets, pipes and terminals, for lib/io/net/handles.js.

#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "src/loop/devices.h"
#include "src/modules/stream/js_stream.h"
#include "src/modules/stream/outgoing.h"

namespace gyre {

using loop::Queue;
using loop::Stream;

void JsStream::Adopt(Stream& stream) {
  stream_ = &stream;
  on_read_->Announce(Queue::kHandle, stream.type());
  Pin();
}

void JsStream::Close(Callback done) {
  if (stream_ == nullptr) return;
  done.Announce(Queue::kHandle, "stream.close");
  std::exchange(stream_, nullptr)->Close([this, done = std::move(done)] {
    // These functions lead back to this object, and so would keep it for ever.
    on_read_.reset();
    on_connection_.reset();
    read_space_ = {};
    Unpin();
    done.Call("close");
  });
}

int JsStream::Listen(int backlog, Callback on_connection) {
  if (stream_ == nullptr) return UV_EBADF;
  on_connection_ = std::move(on_connection);
  on_connection_->Announce(Queue::kHandle, "server.listen");
  return stream_->Listen(backlog);
}

void JsStream::SetReadSpace(HeldBytes space) {
  read_space_may_shrink_ = space.store->IsResizableByUserJavaScript();
  read_space_ = std::move(space);
}

bool JsStream::ReadSpaceHasShrunk() const {
  if (!read_space_may_shrink_) return false;
  const auto& [bytes, store] = read_space_;
  return bytes.data() + bytes.size() > static_cast<uint8_t*>(store->Data()) + store->ByteLength();
}

// A simulated stream would fault on memory that a script has given back.
std::span<uint8_t> JsStream::ReadSpace() {
  static std::array<uint8_t, 1> discarded;
  return ReadSpaceHasShrunk() ? discarded : read_space_.bytes;
}

void JsStream::CountWritten(size_t size) {
  const loop::Transfer transfer = {on_read_->id(), stream_, bytes_written_};
  on_read_->runtime().loop().Notify(&loop::Observer::Sending, transfer);
  bytes_written_ += size;
}

void JsStream::OnRead(int count) {
  if (count > 0 && ReadSpaceHasShrunk()) count = UV_EFAULT;
  if (count > 0) {
    const loop::Transfer transfer = {on_read_->id(), stream_, bytes_read_};
    on_read_->runtime().loop().Notify(&loop::Observer::Receiving, transfer);
    bytes_read_ += count;
  }
  on_read_->Call(count > 0 ? "read" : "end", count);
}

void JsStream::OnConnection(int status) { on_connection_->Call("connection", status); }

namespace {

using Kind = loop::Devices::StreamKind;

// The result of an operation that will call back. lib/io/net/transport.js repeats it.
constexpr int kQueued = 1;

int Queued(int status) { return status < 0 ? status : kQueued; }

// `storage` is whatever must last as long as the request.
template <typename Storage = std::monostate>
Stream::Done Completion(Callback done, const char* operation, Storage storage = {}) {
  done.Announce(Queue::kHandle, operation);
  return [done = std::move(done), storage = std::move(storage)](int status) {
    done.Call("done", status);
  };
}

std::unique_ptr<JsStream> Create(Runtime& runtime, Kind kind, Callback on_read) {
  auto self = std::make_unique<JsStream>(std::move(on_read));
  self->Adopt(runtime.loop().world().devices().NewStream(runtime.loop(), kind, *self));
  return self;
}

std::unique_ptr<JsStream> CreateTcp(Runtime& runtime, bool server, Callback on_read) {
  return Create(runtime, server ? Kind::kTcpServer : Kind::kTcpSocket, std::move(on_read));
}

std::unique_ptr<JsStream> CreatePipe(Runtime& runtime, bool passes_handles, Callback on_read) {
  const Kind kind = passes_handles ? Kind::kHandlePassingPipe : Kind::kPipe;
  return Create(runtime, kind, std::move(on_read));
}

UvResult<std::unique_ptr<JsStream>> CreateTerminal(Runtime& runtime, int fd, Callback on_read) {
  auto self = std::make_unique<JsStream>(std::move(on_read));
  const auto opened = runtime.loop().world().devices().OpenTerminal(runtime.loop(), fd, *self);
  if (const auto* error = std::get_if<UvError>(&opened)) return *error;
  self->Adopt(*std::get<Stream*>(opened));
  return self;
}

// Forward<&Stream::Method>::Call is the binding for a method that needs no adapting.
template <auto Method>
struct Forward;

template <typename... Args, int (Stream::*Method)(Args...)>
struct Forward<Method> {
  static int Call(JsStream& self, Args... args) {
    return self.stream() == nullptr ? UV_EBADF : (self.stream()->*Method)(args...);
  }
};

template <int (Stream::*Method)() const>
struct Forward<Method> {
  static int Call(JsStream& self) {
    return self.stream() == nullptr ? UV_EBADF : (self.stream()->*Method)();
  }
};

int BindTo(JsStream& self, std::string address, uint16_t port, bool ipv6_only, bool reuse_port) {
  if (self.stream() == nullptr) return UV_EBADF;
  return self.stream()->Bind({.address = std::move(address), .port = port},
                             {.ipv6_only = ipv6_only, .reuse_port = reuse_port});
}

int Listen(JsStream& self, int backlog, Callback on_connection) {
  return self.Listen(backlog, std::move(on_connection));
}

int Accept(JsStream& self, JsStream& client) {
  if (self.stream() == nullptr || client.stream() == nullptr) return UV_EBADF;
  return self.stream()->Accept(*client.stream());
}

int Connect(JsStream& self, std::string address, uint16_t port, Callback done) {
  if (self.stream() == nullptr) return UV_EBADF;
  return Queued(self.stream()->Connect({.address = std::move(address), .port = port},
                                       Completion(std::move(done), "stream.connect")));
}

UvResult<std::pair<std::string, uint16_t>> Endpoint(JsStream& self, bool remote) {
  if (self.stream() == nullptr) return UvError{UV_EBADF};
  auto result = remote ? self.stream()->RemoteEndpoint() : self.stream()->LocalEndpoint();
  if (const auto* error = std::get_if<UvError>(&result)) return *error;
  auto& [address, port] = std::get<loop::Endpoint>(result);
  return std::pair(std::move(address), port);
}

void SetReadSpace(JsStream& self, HeldBytes space) { self.SetReadSpace(std::move(space)); }

// A write that the system takes whole allocates nothing, and never calls `done` (S39).
int Send(Runtime& runtime, JsStream& self, Outgoing& outgoing, Stream* passed,
         v8::Local<v8::Function> done) {
  Stream* stream = self.stream();
  if (stream == nullptr) return UV_EBADF;
  if (outgoing.pieces().empty()) return 0;
  self.CountWritten(outgoing.size());
  if (runtime.loop().observed()) {
    for (const uv_buf_t& piece : outgoing.pieces()) {
      runtime.loop().NoteWriting(stream->Descriptor(), {piece.base, piece.len});
    }
  }
  int sent = 0;
  if (passed == nullptr) {
    sent = stream->TryWrite(outgoing.pieces());
    if (sent < 0) return sent;
    if (std::cmp_equal(sent, outgoing.size())) return 0;
  }
  Outgoing::Storage storage;
  if (!outgoing.KeepRest(sent, storage)) return UV_ENOMEM;
  Stream::Done finish = Completion(Callback(runtime, done), "stream.write", std::move(storage));
  return Queued(stream->Write(outgoing.pieces(), passed, std::move(finish)));
}

int Write(Runtime& runtime, JsStream& self, v8::Local<v8::Value> data, bool latin1,
          v8::Local<v8::Function> done) {
  Outgoing outgoing(runtime.isolate());
  const int status = outgoing.Add(data, latin1);
  return status < 0 ? status : Send(runtime, self, outgoing, nullptr, done);
}

// The parts are strings and views. A `true` marks the string after it as Latin-1.
int WriteParts(Runtime& runtime, JsStream& self, const std::vector<v8::Local<v8::Value>>& parts,
               v8::Local<v8::Function> done) {
  Outgoing outgoing(runtime.isolate());
  bool latin1 = false;
  for (const v8::Local<v8::Value> part : parts) {
    const bool is_mark = part->IsTrue();
    if (const int status = is_mark ? 0 : outgoing.Add(part, latin1); status < 0) return status;
    latin1 = is_mark;
  }
  return Send(runtime, self, outgoing, nullptr, done);
}

int WriteWithStream(Runtime& runtime, JsStream& self, v8::Local<v8::Value> data, JsStream& passed,
                    v8::Local<v8::Function> done) {
  if (passed.stream() == nullptr) return UV_EBADF;
  Outgoing outgoing(runtime.isolate());
  const int status = outgoing.Add(data, false);
  return status < 0 ? status : Send(runtime, self, outgoing, passed.stream(), done);
}

int Shutdown(JsStream& self, Callback done) {
  if (self.stream() == nullptr) return UV_ENOTCONN;
  return Queued(self.stream()->Shutdown(Completion(std::move(done), "stream.shutdown")));
}

void Close(JsStream& self, bool reset, Callback done) {
  if (reset && self.stream() != nullptr) self.stream()->ResetOnClose();
  self.Close(std::move(done));
}

void SetReferenced(JsStream& self, bool referenced) {
  if (self.stream() != nullptr) self.stream()->SetRef(referenced);
}

void ExpectToPassConnections(JsStream& self) {
  if (self.stream() != nullptr) self.stream()->ExpectToPassConnections();
}

bool IsReferenced(JsStream& self) { return self.stream() != nullptr && self.stream()->HasRef(); }

double BytesRead(JsStream& self) { return static_cast<double>(self.bytes_read()); }
double BytesWritten(JsStream& self) { return static_cast<double>(self.bytes_written()); }
size_t BytesQueued(JsStream& self) {
  return self.stream() == nullptr ? 0 : self.stream()->QueuedBytes();
}

int SetKeepAlive(JsStream& self, bool enable, unsigned idle, unsigned interval, unsigned probes) {
  if (self.stream() == nullptr) return UV_EBADF;
  return self.stream()->SetKeepAlive(
      {.enable = enable, .idle_seconds = idle, .interval_seconds = interval, .probes = probes});
}

// "tcp", "pipe" or "udp"; nothing if no stream has arrived.
std::optional<const char*> ArrivedType(JsStream& self) {
  if (self.stream() == nullptr) return std::nullopt;
  const uv_handle_type type = self.stream()->ArrivedType();
  if (type == UV_UNKNOWN_HANDLE) return std::nullopt;
  return uv_handle_type_name(type);
}

UvResult<std::pair<int, int>> WindowSize(JsStream& self) {
  if (self.stream() == nullptr) return UvError{UV_EBADF};
  return self.stream()->WindowSize();
}

constexpr Binding kFunctions[] = {
    Bind<&CreateTcp>("createTcp"),
    Bind<&CreatePipe>("createPipe"),
    Bind<&CreateTerminal>("createTerminal"),
    Bind<&Forward<&Stream::Open>::Call>("open"),
    Bind<&BindTo>("bind"),
    Bind<&Listen>("listen"),
    Bind<&Accept>("accept"),
    Bind<&Connect>("connect"),
    Bind<&Endpoint>("endpoint"),
    Bind<&SetReadSpace>("setReadSpace"),
    Bind<&Forward<&Stream::StartReading>::Call>("readStart"),
    Bind<&Forward<&Stream::StopReading>::Call>("readStop"),
    Bind<&Write>("write"),
    Bind<&WriteParts>("writeParts"),
    Bind<&WriteWithStream>("writeWithStream"),
    Bind<&Shutdown>("shutdown"),
    Bind<&Close>("close"),
    Bind<&SetReferenced>("setReferenced"),
    Bind<&IsReferenced>("isReferenced"),
    Bind<&BytesRead>("bytesRead"),
    Bind<&BytesWritten>("bytesWritten"),
    Bind<&BytesQueued>("bytesQueued"),
    Bind<&Forward<&Stream::Descriptor>::Call>("descriptor"),
    Bind<&Forward<&Stream::SetBlocking>::Call>("setBlocking"),
    Bind<&Forward<&Stream::SetNoDelay>::Call>("setNoDelay"),
    Bind<&SetKeepAlive>("setKeepAlive"),
    Bind<&Forward<&Stream::SetTypeOfService>::Call>("setTypeOfService"),
    Bind<&Forward<&Stream::TypeOfService>::Call>("typeOfService"),
    Bind<&Forward<&Stream::ShareWithAllUsers>::Call>("share"),
    Bind<&ExpectToPassConnections>("expectToPassConnections"),
    Bind<&ArrivedType>("arrivedType"),
    Bind<&Forward<&Stream::SetRawMode>::Call>("setRawMode"),
    Bind<&WindowSize>("windowSize"),
};
const Facility kStream("stream", kFunctions);

}  // namespace
}  // namespace gyre
