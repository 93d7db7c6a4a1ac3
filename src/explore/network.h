// The process's listening sockets. A connection to one of them is made in memory, so the system
// hears of them only when someone else may need to connect. Runs in parallel can therefore all
// listen on the same port. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_NETWORK_H_
#define GYRE_SRC_EXPLORE_NETWORK_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "src/explore/outside.h"
#include "src/explore/system_wire.h"
#include "src/loop/stream.h"

namespace gyre::explore {

class Network {
 public:
  using FileId = std::optional<std::pair<uint64_t, uint64_t>>;

  struct Binding {
    static Binding Of(const Wire& wire, const loop::Endpoint& asked,
                      loop::Stream::BindOptions options, bool is_tcp);
    bool Takes(const loop::Endpoint& target) const;

    loop::Endpoint local;  // A local socket's path is absolute, and its port is 0.
    loop::Stream::BindOptions options;
    FileId file;    // A local socket's. Its name may change, or go to another.
    int error = 0;  // libuv keeps "address in use" for the call that follows.
  };

  explicit Network(Outside& outside) : outside_(outside), director_(outside.director()) {}

  Outside& outside() { return outside_; }

  // For a server that asks for any port: the same ones in every run, or 0 once they are used up.
  uint16_t NextServerPort(Key socket);
  // A port that was picked is free again. One that has had connections is not, for a minute.
  void LetGo(uint16_t port);

  int Listen(const Binding& binding, Wire::Owner& owner, SystemWire& wire, int backlog);
  void StopListening(const Wire::Owner& owner);
  // From now on even this process reaches that server through the system.
  void LeaveToSystem(const Wire::Owner& owner);
  // Some actor will listen there, for all to reach.
  void NoteListener(const loop::Endpoint& local);
  // Returns the client's end, null if the target is not in this process, or UV_EAGAIN if its queue
  // of connections is full.
  UvResult<std::unique_ptr<Wire>> Connect(loop::Endpoint target, bool is_tcp,
                                          const std::optional<Binding>& from);

  // For a target that is not in this process. A runner's own connections beyond loopback, such as
  // a check for updates, are not permitted, and fail.
  bool Permits(const loop::Endpoint& target, bool is_tcp);
  bool IsActors(const loop::Endpoint& target, bool is_tcp);
  void NoteService(const loop::Endpoint& target, bool is_tcp, Key socket);

  // Lets other processes connect to every server, from now on.
  void Publish();

 private:
  struct Server {
    Binding binding;
    Wire::Owner* owner;
    SystemWire* wire;
    int backlog;
    bool connects_in_memory = true;
  };

  int Publish(const Server& server);
  const Server* ServerFor(const loop::Endpoint& target) const;
  bool IsTakenMeanwhile(uint16_t port, Key server);

  // Below the range from which Linux picks ports.
  static constexpr uint16_t kFirstServerPort = 21000;
  static constexpr uint16_t kServerPorts = 11000;
  static constexpr uint16_t kFirstEphemeralPort = 32768;
  static constexpr uint16_t kEphemeralPorts = 28000;

  Outside& outside_;
  Director& director_;
  std::vector<Server> servers_;
  bool published_ = false;
  uint64_t connections_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_NETWORK_H_
