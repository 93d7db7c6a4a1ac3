#include "src/explore/network.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/explore/fence.h"
#include "src/explore/memory_wire.h"

namespace gyre::explore {
namespace {

constexpr char kMappedPrefix[] = "::ffff:";
constexpr int kListenAttempts = 100;
constexpr unsigned kListenPauseMs = 15;

bool IsIpv6(const std::string& address) { return absl::StrContains(address, ':'); }

// A name that starts with a NUL is not a file's.
std::string ResolvePath(const std::string& path) {
  std::error_code ignored;
  return path.starts_with('\0') ? path : std::filesystem::canonical(path, ignored).string();
}

Network::FileId FileAt(const std::string& path) {
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return std::pair(info.st_dev, info.st_ino);
}

std::string ResolveAddress(std::string_view address) {
  absl::ConsumePrefix(&address, kMappedPrefix);
  if (address == "0.0.0.0") return "127.0.0.1";
  return address == "::" ? "::1" : std::string(address);
}

// The names of the tree's counters.
Key ListenersOn(const loop::Endpoint& local) {
  return Derive(local.port, local.port == 0 ? local.address : "", 1);
}
Key PickedPort(uint16_t port) { return Derive(port, "picked"); }
// When it was let go, plus one. 0 while it is in use.
Key FreedPort(uint16_t port) { return Derive(port, "freed"); }
constexpr Key kLatestFreedPort = Derive(0, "latest freed port");

// One trip to the pool. A port that is bound again sooner is all but safe.
constexpr Micros kShortestPortGap = 100;

// To the search, a fixed port is like a file: actors that listen on it are known to be rivals.
void ContendFor(Director& director, uint16_t port) {
  if (!director.turns().is_seated() || !director.plan().chance) return;
  const CallSite site = director.Locate();
  if (site.owner == Owner::kRunner) return;
  const Key task = director.NewTask("listen", site).key;
  director.Stall(kPreemptPoint, task);
  director.journal().Write("effect", director.stage().now(), task, 1, absl::StrCat("port ", port),
                           "");
}

}  // namespace

Network::Binding Network::Binding::Of(const Wire& wire, const loop::Endpoint& asked,
                                      loop::Stream::BindOptions options, bool is_tcp) {
  if (!is_tcp) {
    return {.local = {.address = ResolvePath(asked.address)},
            .options = options,
            .file = FileAt(asked.address)};
  }
  const UvResult<loop::Endpoint> bound = wire.LocalEndpoint();
  if (const auto* error = std::get_if<UvError>(&bound)) {
    return {.local = asked, .options = options, .error = error->code};
  }
  return {.local = std::get<loop::Endpoint>(bound), .options = options};
}

bool Network::Binding::Takes(const loop::Endpoint& target) const {
  if (target.port != local.port) return false;
  if (file) return file == FileAt(target.address) && access(target.address.c_str(), W_OK) == 0;
  if (local.address == "0.0.0.0") return !IsIpv6(target.address);
  if (local.address == "::") return IsIpv6(target.address) || !options.ipv6_only;
  return local.address == target.address;
}

void Network::LetGo(uint16_t port) {
  director_.tree().Counter(FreedPort(port)) = director_.stage().now() + 1;
  director_.tree().Counter(kLatestFreedPort) = port;
}

bool Network::IsTakenMeanwhile(uint16_t port, Key server) {
  const int64_t freed = std::exchange(director_.tree().Counter(FreedPort(port)), 0);
  return freed != 0 && director_.stage().now() + 1 - freed >= kShortestPortGap &&
         director_.Choose(kPortTakenPoint, server) > 0;
}

uint16_t Network::NextServerPort(Key socket) {
  const auto freed = static_cast<uint16_t>(director_.tree().Counter(kLatestFreedPort));
  int64_t& is_free = director_.tree().Counter(FreedPort(freed));
  if (is_free != 0 && !director_.IsRunners(socket) && director_.MayDeviate() &&
      director_.Choose(kPortReusedPoint, director_.current(), director_.Site()) > 0) {
    is_free = 0;
    return freed;
  }
  int64_t& given = director_.tree().Counter("ports given");
  if (given >= kServerPorts) return 0;
  // Searches that run side by side started at different times, and so keep apart.
  const Key first = Derive(static_cast<Key>(director_.plan().epoch_ms), "port");
  const int offset = published_ ? director_.plan().port_offset : 0;
  const uint16_t port = kFirstServerPort + ((first + offset + given++) % kServerPorts);
  if (published_) ++director_.tree().Counter(PickedPort(port));
  return port;
}

int Network::Listen(const Binding& binding, Wire::Owner& owner, SystemWire& wire, int backlog) {
  if (binding.error < 0) return binding.error;
  StopListening(owner);
  for (const Server& other : servers_) {
    const bool overlaps = other.binding.Takes(binding.local) || binding.Takes(other.binding.local);
    const bool shared = binding.options.reuse_port && other.binding.options.reuse_port;
    if (overlaps && !shared && binding.local.port != 0) return UV_EADDRINUSE;
  }
  if (IsTakenMeanwhile(binding.local.port, owner.key())) return UV_EADDRINUSE;
  if (binding.local.address.starts_with('\0')) {
    director_.journal().Write("shares", director_.stage().now(), "a socket name");
  }
  if (published_ && binding.local.port != 0 &&
      director_.tree().Counter(PickedPort(binding.local.port)) == 0) {
    ContendFor(director_, binding.local.port);
  }
  const Server server = {.binding = binding, .owner = &owner, .wire = &wire, .backlog = backlog};
  if (const int status = published_ ? Publish(server) : 0; status < 0) return status;
  servers_.push_back(server);
  return 0;
}

void Network::StopListening(const Wire::Owner& owner) {
  std::erase_if(servers_, [&owner](const Server& server) { return server.owner == &owner; });
}

void Network::LeaveToSystem(const Wire::Owner& owner) {
  Publish();
  for (Server& server : servers_) {
    if (server.owner == &owner) server.connects_in_memory = false;
  }
}

// Linux shares connections out among the servers of one port by a hash of the client's address.
const Network::Server* Network::ServerFor(const loop::Endpoint& target) const {
  std::vector<const Server*> takers;
  for (const Server& server : servers_) {
    if (server.binding.Takes(target)) takers.push_back(&server);
  }
  return takers.empty() ? nullptr : takers[Derive(connections_, "server") % takers.size()];
}

UvResult<std::unique_ptr<Wire>> Network::Connect(loop::Endpoint target, bool is_tcp,
                                                 const std::optional<Binding>& from) {
  target.address = is_tcp ? ResolveAddress(target.address) : ResolvePath(target.address);
  if (is_tcp && !IsLoopback(target.address)) {
    Publish();  // It may be another of this machine's addresses.
    return nullptr;
  }
  const Server* server = ServerFor(target);
  if (server == nullptr || !server->connects_in_memory) return nullptr;
  const size_t backlog = std::min<size_t>(server->backlog, SOMAXCONN);
  if (server->owner->WaitingConnections() > backlog) return UvError{UV_EAGAIN};

  MemoryWire::Ends client_ends;
  MemoryWire::Ends server_ends;
  if (is_tcp) {
    loop::Endpoint source = {
        .address = IsIpv6(target.address) ? "::1" : "127.0.0.1",
        .port = static_cast<uint16_t>(kFirstEphemeralPort + (connections_++ % kEphemeralPorts))};
    if (from) source = {.address = ResolveAddress(from->local.address), .port = from->local.port};
    client_ends.emplace(source, target);
    if (IsIpv6(server->binding.local.address) && !IsIpv6(target.address)) {
      source.address.insert(0, kMappedPrefix);
      target.address.insert(0, kMappedPrefix);
    }
    server_ends.emplace(target, source);
  }
  auto client = std::make_unique<MemoryWire>(director_, std::move(client_ends));
  auto accepted = std::make_unique<MemoryWire>(director_, std::move(server_ends));
  client->ConnectTo(*accepted);
  server->owner->OnConnection(std::move(accepted));
  return std::unique_ptr<Wire>(std::move(client));
}

bool Network::Permits(const loop::Endpoint& target, bool is_tcp) {
  if (!is_tcp || IsLoopback(target.address) || !director_.plan().confines_network) return true;
  if (director_.Locate().owner == Owner::kRunner) return false;
  director_.Stop(Director::Halt::kRefusal,
                 absl::StrCat("every run would connect to ", target.address, " port ", target.port,
                              ". Allow it with --explore-allow-network"));
  return false;
}

bool Network::IsActors(const loop::Endpoint& target, bool is_tcp) {
  if (!director_.turns().is_seated() || (is_tcp && !IsLoopback(target.address))) return false;
  const loop::Endpoint local = is_tcp ? target : loop::Endpoint{ResolvePath(target.address)};
  return director_.tree().Counter(ListenersOn(local)) > 0;
}

void Network::NoteService(const loop::Endpoint& target, bool is_tcp, Key socket) {
  if (director_.IsRunners(socket)) return;
  const std::string name =
      "the service at " +
      (is_tcp ? absl::StrCat(target.address, " port ", target.port) : target.address);
  director_.NoteAt(name, "");
  director_.journal().Write("service", director_.stage().now(), name);
}

void Network::Publish() {
  if (std::exchange(published_, true)) return;
  for (const Server& server : servers_) {
    if (const int status = Publish(server); status < 0) {
      director_.Stop(Director::Halt::kRefusal,
                     absl::StrCat("port ", server.binding.local.port,
                                  " cannot be opened to other processes: ", uv_strerror(status)));
    }
  }
}

void Network::NoteListener(const loop::Endpoint& local) {
  if (local.port != 0 && director_.tree().Counter(PickedPort(local.port)) == 0) {
    director_.journal().Write("shares", director_.stage().now(), absl::StrCat("port ", local.port));
  }
  ++director_.tree().Counter(ListenersOn(local));
}

int Network::Publish(const Server& server) {
  NoteListener(server.binding.local);
  // It was free when it was bound, so whoever has it now is likely a run like this one, and brief.
  int status = server.wire->Listen(server.backlog);
  for (int attempt = 1; status == UV_EADDRINUSE && attempt < kListenAttempts; ++attempt) {
    uv_sleep(kListenPauseMs);
    status = server.wire->Listen(server.backlog);
  }
  return status;
}

}  // namespace gyre::explore
