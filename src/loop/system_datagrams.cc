#include <array>
#include <memory>
#include <utility>

#include "src/loop/ip_address.h"
#include "src/loop/request.h"
#include "src/loop/system_devices.h"

namespace gyre::loop {
namespace {

// Calls `use` with the target's address, or with null if there is none.
template <typename Use>
int WithAddress(const Datagram::Target& target, Use use) {
  if (!target) return use(nullptr);
  IpAddress address;
  const int status = Parse(*target, address);
  return status < 0 ? status : use(&address.any);
}

class UvDatagram final : public UvHandle<UvDatagram, uv_udp_t, Datagram> {
 public:
  UvDatagram(Loop& loop, Listener& listener) : UvHandle(loop), listener_(listener) {
    uv_udp_init(uv_loop(), uv());
  }

  int Bind(const Endpoint& local, unsigned flags) override {
    return WithAddress(local, [&](const sockaddr* own) { return uv_udp_bind(uv(), own, flags); });
  }

  int Connect(const Target& remote) override {
    return WithAddress(remote, [this](const sockaddr* peer) { return uv_udp_connect(uv(), peer); });
  }

  UvResult<Endpoint> LocalEndpoint() const override { return Ask(uv_udp_getsockname); }
  UvResult<Endpoint> RemoteEndpoint() const override { return Ask(uv_udp_getpeername); }

  int StartReading() override {
    if (space_ == nullptr) space_ = std::make_unique_for_overwrite<Space>();
    const int status = uv_udp_recv_start(uv(), &Allocate, &Received);
    return status == UV_EALREADY ? 0 : status;
  }

  int TrySend(Stream::Pieces pieces, const Target& target) override {
    return WithAddress(target, [&](const sockaddr* peer) {
      return uv_udp_try_send(uv(), pieces.data(), pieces.size(), peer);
    });
  }

  int Send(Stream::Pieces pieces, const Target& target, Stream::Done done) override {
    return WithAddress(target, [&](const sockaddr* peer) {
      return Request<uv_udp_send_t>::Start(std::move(done), [&](auto* request, auto finish) {
        return uv_udp_send(request, uv(), pieces.data(), pieces.size(), peer, finish);
      });
    });
  }

  uv_udp_t* SystemSocket() const override { return uv(); }

 private:
  // Holds the largest message that UDP can carry.
  using Space = std::array<char, size_t{64} * 1024>;

  static void Allocate(uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
    Space& space = *From(handle).space_;
    *buffer = {.base = space.data(), .len = space.size()};
  }

  static void Received(uv_udp_t* socket, ssize_t count, const uv_buf_t* buffer,
                       const sockaddr* sender, unsigned /*flags*/) {
    Listener& listener = From(socket).listener_;
    if (count < 0) {
      listener.OnMessage(static_cast<int>(count), {}, {});
    } else if (sender != nullptr) {  // Otherwise nothing was there after all.
      listener.OnMessage(0, {buffer->base, static_cast<size_t>(count)},
                         Describe(*reinterpret_cast<const IpAddress*>(sender)));
    }
  }

  UvResult<Endpoint> Ask(int (*get_name)(const uv_udp_t*, sockaddr*, int*)) const {
    IpAddress address;
    int size = sizeof address;
    const int status = get_name(uv(), &address.any, &size);
    return status < 0 ? UvResult<Endpoint>(UvError{status}) : Describe(address);
  }

  Listener& listener_;
  std::unique_ptr<Space> space_;
};

}  // namespace

Datagram& SystemDevices::NewDatagram(Loop& loop, Datagram::Listener& listener) {
  return *new UvDatagram(loop, listener);
}

}  // namespace gyre::loop
