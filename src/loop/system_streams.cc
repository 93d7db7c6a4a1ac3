#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>
#include <string>
#include <utility>

#include "src/loop/acceptor.h"
#include "src/loop/ip_address.h"
#include "src/loop/loop.h"
#include "src/loop/request.h"
#include "src/loop/system_devices.h"

namespace gyre::loop {
namespace {

// What all of libuv's streams share.
class UvStream : public UvHandle<UvStream, uv_any_handle, Stream> {
 public:
  int Bind(const Endpoint& /*local*/, BindOptions /*options*/) override { return UV_ENOTSOCK; }
  int Connect(const Endpoint& /*remote*/, Done /*done*/) override { return UV_ENOTSOCK; }
  UvResult<Endpoint> LocalEndpoint() const override { return UvError{UV_ENOTSUP}; }
  UvResult<Endpoint> RemoteEndpoint() const override { return UvError{UV_ENOTSUP}; }
  void ResetOnClose() override {}

  int Listen(int backlog) override {
    const int fd = Descriptor();
    if (fd < 0) return UV_EINVAL;
    if (listen(fd, backlog) != 0) return uv_translate_sys_error(errno);
    if (acceptor_ != nullptr) return 0;
    const UvResult<Acceptor*> started = Acceptor::Start(uv_loop(), fd, listener_);
    if (const auto* error = std::get_if<UvError>(&started)) return error->code;
    acceptor_ = std::get<Acceptor*>(started);
    SetRef(HasRef());
    return 0;
  }

  int Accept(Stream& client) override {
    uv_stream_t* other = client.SystemStream();
    if (other == nullptr) return UV_EINVAL;
    return acceptor_ != nullptr ? acceptor_->HandOver(other) : uv_accept(SystemStream(), other);
  }

  void SetRef(bool ref) override {
    UvHandle::SetRef(ref);
    if (acceptor_ != nullptr) ref ? uv_ref(acceptor_->handle()) : uv_unref(acceptor_->handle());
  }

  bool IsActive() const override { return acceptor_ != nullptr || UvHandle::IsActive(); }

  int StartReading() override {
    const int status = uv_read_start(SystemStream(), &Allocate, &Received);
    return status == UV_EALREADY ? 0 : status;
  }

  int StopReading() override { return uv_read_stop(SystemStream()); }

  int TryWrite(Pieces pieces) override {
    const int written = uv_try_write(SystemStream(), pieces.data(), pieces.size());
    return written == UV_EAGAIN ? 0 : written;
  }

  int Write(Pieces pieces, Stream* passed, Done done) override {
    uv_stream_t* other = passed == nullptr ? nullptr : passed->SystemStream();
    if (passed != nullptr && other == nullptr) return UV_ENOTSUP;
    return Request<uv_write_t>::Start(
        std::move(done), [&](uv_write_t* request, uv_write_cb finish) {
          return uv_write2(request, SystemStream(), pieces.data(), pieces.size(), other, finish);
        });
  }

  size_t QueuedBytes() const override { return uv_stream_get_write_queue_size(SystemStream()); }

  int Shutdown(Done done) override {
    return Request<uv_shutdown_t>::Start(std::move(done), [this](auto* request, auto finish) {
      return uv_shutdown(request, SystemStream(), finish);
    });
  }

  int Descriptor() const override {
    uv_os_fd_t fd = -1;
    const int status = uv_fileno(base(), &fd);
    return status < 0 ? status : fd;
  }

  int SetBlocking(bool blocking) override {
    return uv_stream_set_blocking(SystemStream(), static_cast<int>(blocking));
  }

  uv_stream_t* SystemStream() const final { return &uv()->stream; }

 protected:
  UvStream(Loop& loop, const char* type, Listener& listener)
      : UvHandle(loop, type), listener_(listener) {}

 private:
  void BeginClose() override {
    if (acceptor_ != nullptr) std::exchange(acceptor_, nullptr)->Close();
    UvHandle::BeginClose();
  }

  static void Allocate(uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
    const std::span<uint8_t> space = From(handle).listener_.ReadSpace();
    *buffer = {.base = reinterpret_cast<char*>(space.data()), .len = space.size()};
  }

  static void Received(uv_stream_t* stream, ssize_t count, const uv_buf_t* /*buffer*/) {
    if (count == 0) return;  // Nothing was there after all.
    if (count < 0) uv_read_stop(stream);
    From(stream).listener_.OnRead(count == UV_EOF ? 0 : static_cast<int>(count));
  }

  Listener& listener_;
  Acceptor* acceptor_ = nullptr;
};

class UvTcp final : public UvStream {
 public:
  UvTcp(Loop& loop, const char* type, Listener& listener) : UvStream(loop, type, listener) {
    uv_tcp_init(uv_loop(), tcp());
  }

  int Open(int fd) override { return uv_tcp_open(tcp(), fd); }

  int Bind(const Endpoint& local, BindOptions options) override {
    IpAddress address;
    if (const int status = Parse(local, address); status < 0) return status;
    return uv_tcp_bind(
        tcp(), &address.any,
        (options.ipv6_only ? UV_TCP_IPV6ONLY : 0) | (options.reuse_port ? UV_TCP_REUSEPORT : 0));
  }

  // libuv holds back EADDRINUSE from a bind until the socket is next used.
  int Listen(int backlog) override {
    const UvResult<Endpoint> local = LocalEndpoint();
    const auto* error = std::get_if<UvError>(&local);
    return error != nullptr ? error->code : UvStream::Listen(backlog);
  }

  int Connect(const Endpoint& remote, Done done) override {
    IpAddress address;
    if (const int status = Parse(remote, address); status < 0) return status;
    return Request<uv_connect_t>::Start(std::move(done), [&](auto* request, auto finish) {
      return uv_tcp_connect(request, tcp(), &address.any, finish);
    });
  }

  UvResult<Endpoint> LocalEndpoint() const override { return Ask(uv_tcp_getsockname); }
  UvResult<Endpoint> RemoteEndpoint() const override { return Ask(uv_tcp_getpeername); }

  void ResetOnClose() override {
    const linger at_once = {.l_onoff = 1, .l_linger = 0};
    setsockopt(Descriptor(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  }

  int SetNoDelay(bool enable) override { return uv_tcp_nodelay(tcp(), static_cast<int>(enable)); }

  int SetKeepAlive(KeepAlive settings) override {
    return uv_tcp_keepalive_ex(tcp(), static_cast<int>(settings.enable), settings.idle_seconds,
                               settings.interval_seconds, settings.probes);
  }

  int SetTypeOfService(int value) override {
    // An IPv6 socket needs both, as it may be carrying IPv4.
    setsockopt(Descriptor(), IPPROTO_IPV6, IPV6_TCLASS, &value, sizeof value);
    const int result = setsockopt(Descriptor(), IPPROTO_IP, IP_TOS, &value, sizeof value);
    return result == 0 ? 0 : uv_translate_sys_error(errno);
  }

  int TypeOfService() const override {
    int value = 0;
    socklen_t size = sizeof value;
    const int result = getsockopt(Descriptor(), IPPROTO_IP, IP_TOS, &value, &size);
    return result == 0 ? value : uv_translate_sys_error(errno);
  }

 private:
  uv_tcp_t* tcp() const { return &uv()->tcp; }

  UvResult<Endpoint> Ask(int (*get_name)(const uv_tcp_t*, sockaddr*, int*)) const {
    IpAddress address;
    int size = sizeof address;
    if (const int status = get_name(tcp(), &address.any, &size); status < 0) return UvError{status};
    return Describe(address);
  }
};

class UvPipe final : public UvStream {
 public:
  UvPipe(Loop& loop, bool passes_handles, Listener& listener)
      : UvStream(loop, "PipeWrap", listener) {
    uv_pipe_init(uv_loop(), pipe(), static_cast<int>(passes_handles));
  }

  int Open(int fd) override { return uv_pipe_open(pipe(), fd); }

  int Bind(const Endpoint& local, BindOptions /*options*/) override {
    return uv_pipe_bind2(pipe(), local.address.data(), local.address.size(), UV_PIPE_NO_TRUNCATE);
  }

  int Connect(const Endpoint& remote, Done done) override {
    const std::string& path = remote.address;
    return Request<uv_connect_t>::Start(std::move(done), [&](auto* request, auto finish) {
      return uv_pipe_connect2(request, pipe(), path.data(), path.size(), UV_PIPE_NO_TRUNCATE,
                              finish);
    });
  }

  int ShareWithAllUsers(bool readable, bool writable) override {
    return uv_pipe_chmod(pipe(), (readable ? UV_READABLE : 0) | (writable ? UV_WRITABLE : 0));
  }

  uv_handle_type ArrivedType() const override { return uv_pipe_pending_type(pipe()); }

 private:
  uv_pipe_t* pipe() const { return &uv()->pipe; }
};

class UvTerminal final : public UvStream {
 public:
  UvTerminal(Loop& loop, Listener& listener) : UvStream(loop, "TTYWrap", listener) {}

  // On failure libuv has not taken the handle, so there is nothing to close.
  int Initialize(int fd) { return uv_tty_init(uv_loop(), tty(), fd, 0); }

  int SetRawMode(bool raw) override {
    return uv_tty_set_mode(tty(), raw ? UV_TTY_MODE_RAW : UV_TTY_MODE_NORMAL);
  }

  UvResult<std::pair<int, int>> WindowSize() const override {
    std::pair<int, int> size;
    const int status = uv_tty_get_winsize(tty(), &size.first, &size.second);
    if (status < 0) return UvError{status};
    return size;
  }

 private:
  uv_tty_t* tty() const { return &uv()->tty; }
};

}  // namespace

Stream& SystemDevices::NewStream(Loop& loop, StreamKind kind, Stream::Listener& listener) {
  if (kind == StreamKind::kTcpSocket) return *new UvTcp(loop, "TCPSocketWrap", listener);
  if (kind == StreamKind::kTcpServer) return *new UvTcp(loop, "TCPServerWrap", listener);
  return *new UvPipe(loop, kind == StreamKind::kHandlePassingPipe, listener);
}

UvResult<Stream*> SystemDevices::OpenTerminal(Loop& loop, int fd, Stream::Listener& listener) {
  auto terminal = std::make_unique<UvTerminal>(loop, listener);
  if (const int status = terminal->Initialize(fd); status < 0) {
    loop.Notify(&Observer::HandleClosing, *terminal);
    return UvError{status};
  }
  return terminal.release();
}

}  // namespace gyre::loop
