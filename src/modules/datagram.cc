// binding('datagram'): UDP sockets, for lib/io/dgram/handle.js.

#include "src/loop/datagram.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/loop/devices.h"
#include "src/modules/process/js_handle.h"

namespace gyre {
namespace {

using loop::Datagram;

class JsDatagram final : public JsHandle<JsDatagram, Datagram> {
 public:
  using JsHandle::JsHandle;

  void OnMessage(int status, std::string_view bytes, const loop::Endpoint& sender) override {
    OwnedBytes message;
    if (status == 0 && !message.Resize(bytes.size())) status = UV_ENOMEM;
    if (status < 0) {
      callback().Call("error", status);
      return;
    }
    std::memcpy(message.data(), bytes.data(), bytes.size());
    callback().Call("message", std::move(message), sender.address, sender.port);
  }
};

// IfOpen<&Function>::Call is the binding for a function of a socket that has not been closed.
template <auto Function>
struct IfOpen;

template <typename Result, typename... Args, Result (*Function)(Datagram&, Args...)>
struct IfOpen<Function> {
  static UvResult<Result> Call(JsDatagram& self, Args... args) {
    if (self.handle() == nullptr) return UvError{UV_EBADF};
    return Function(*self.handle(), std::move(args)...);
  }
};

template <auto Function>
constexpr Binding BindOpen(const char* name) {
  return Bind<&IfOpen<Function>::Call>(name);
}

UvResult<std::unique_ptr<JsDatagram>> Create(Runtime& runtime, Callback on_message) {
  return JsDatagram::Start(std::move(on_message), [&](JsDatagram& listener) {
    return &runtime.loop().world().devices().NewDatagram(runtime.loop(), listener);
  });
}

void Close(JsDatagram& self) { self.Close(); }

Datagram::Target ToTarget(std::optional<Path> address, uint16_t port) {
  if (!address) return std::nullopt;
  return loop::Endpoint{.address = std::move(address->text), .port = port};
}

int BindTo(Datagram& socket, Path address, uint16_t port, unsigned flags) {
  return socket.Bind({.address = std::move(address.text), .port = port}, flags);
}

int Connect(Datagram& socket, std::optional<Path> address, uint16_t port) {
  return socket.Connect(ToTarget(std::move(address), port));
}

UvResult<std::pair<std::string, uint16_t>> Endpoint(Datagram& socket, bool remote) {
  const auto result = remote ? socket.RemoteEndpoint() : socket.LocalEndpoint();
  if (const auto* found = std::get_if<loop::Endpoint>(&result)) {
    return std::pair(found->address, found->port);
  }
  return std::get<UvError>(result);
}

int StartReading(Datagram& socket) { return socket.StartReading(); }

uv_buf_t ToPiece(Bytes bytes) {
  return {.base = reinterpret_cast<char*>(bytes.data()), .len = bytes.size()};
}

int TrySend(Datagram& socket, Bytes message, std::optional<Path> address, uint16_t port) {
  const uv_buf_t piece = ToPiece(message);
  return socket.TrySend({&piece, 1}, ToTarget(std::move(address), port));
}

int Send(Datagram& socket, HeldBytes message, std::optional<Path> address, uint16_t port,
         Callback done) {
  const uv_buf_t piece = ToPiece(message.bytes);
  done.Announce(loop::Queue::kHandle, "dgram.send");
  return socket.Send({&piece, 1}, ToTarget(std::move(address), port),
                     [done = std::move(done), message = std::move(message)](int status) {
                       done.Call("done", status);
                     });
}

// Bytes and messages.
std::pair<size_t, size_t> Queued(Datagram& socket) {
  const uv_udp_t* system = socket.SystemSocket();
  return {uv_udp_get_send_queue_size(system), uv_udp_get_send_queue_count(system)};
}

bool SetReferenced(Datagram& socket, bool referenced) {
  socket.SetRef(referenced);
  return socket.HasRef();
}

uv_handle_t* AsHandle(Datagram& socket) {
  return reinterpret_cast<uv_handle_t*>(socket.SystemSocket());
}

int Descriptor(Datagram& socket) {
  uv_os_fd_t fd = -1;
  const int status = uv_fileno(AsHandle(socket), &fd);
  return status < 0 ? status : fd;
}

int Duplicate(int fd) {
  const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 3);
  return copy < 0 ? uv_translate_sys_error(errno) : copy;
}

template <int (*Set)(uv_udp_t*, int)>
int SetNumber(Datagram& socket, int value) {
  return Set(socket.SystemSocket(), value);
}

// Sets the size, unless it is 0, and returns it.
int BufferSize(Datagram& socket, bool for_sending, int size) {
  const int status =
      (for_sending ? uv_send_buffer_size : uv_recv_buffer_size)(AsHandle(socket), &size);
  return status < 0 ? status : size;
}

int SetMulticastInterface(Datagram& socket, Path address) {
  return uv_udp_set_multicast_interface(socket.SystemSocket(), address.c_str());
}

int SetMembership(Datagram& socket, bool join, Path group, std::optional<Path> interface,
                  std::optional<Path> source) {
  const uv_membership change = join ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
  const char* local = interface ? interface->c_str() : nullptr;
  uv_udp_t* system = socket.SystemSocket();
  return source
             ? uv_udp_set_source_membership(system, group.c_str(), local, source->c_str(), change)
             : uv_udp_set_membership(system, group.c_str(), local, change);
}

std::tuple<int, int, int> BindFlags() {
  return {UV_UDP_IPV6ONLY, UV_UDP_REUSEADDR, UV_UDP_REUSEPORT};
}

constexpr Binding kFunctions[] = {
    Bind<&Create>("create"),
    Bind<&Close>("close"),
    Bind<&Duplicate>("duplicate"),
    Bind<&BindFlags>("bindFlags"),
    BindOpen<&SetNumber<uv_udp_open>>("open"),
    BindOpen<&BindTo>("bind"),
    BindOpen<&Connect>("connect"),
    BindOpen<&Endpoint>("endpoint"),
    BindOpen<&StartReading>("readStart"),
    BindOpen<&TrySend>("trySend"),
    BindOpen<&Send>("send"),
    BindOpen<&Queued>("queued"),
    BindOpen<&SetReferenced>("setReferenced"),
    BindOpen<&Descriptor>("descriptor"),
    BindOpen<&BufferSize>("bufferSize"),
    BindOpen<&SetNumber<uv_udp_set_broadcast>>("setBroadcast"),
    BindOpen<&SetNumber<uv_udp_set_ttl>>("setTTL"),
    BindOpen<&SetNumber<uv_udp_set_multicast_ttl>>("setMulticastTTL"),
    BindOpen<&SetNumber<uv_udp_set_multicast_loop>>("setMulticastLoopback"),
    BindOpen<&SetMulticastInterface>("setMulticastInterface"),
    BindOpen<&SetMembership>("setMembership"),
};
const Facility kDatagram("datagram", kFunctions);

}  // namespace
}  // namespace gyre
