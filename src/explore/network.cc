#include "src/explore/network.h"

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

std::string ResolveAddress(std::string_view address) {
  absl::ConsumePrefix(&address, kMappedPrefix);
  if (address == "0.0.0.0") return "127.0.0.1";
  return address == "::" ? "::1" : std::string(address);
}

}  // namespace

Network::Binding Network::Binding::Of(const Wire& wire, const loop::Endpoint& asked,
                                      loop::Stream::BindOptions options, bool is_tcp) {
  if (!is_tcp) return {.local = {.address = ResolvePath(asked.address)}, .options = options};
  const UvResult<loop::Endpoint> bound = wire.LocalEndpoint();
  if (const auto* error = std::get_if<UvError>(&bound)) {
    return {.local = asked, .options = options, .error = error->code};
  }
  return {.local = std::get<loop::Endpoint>(bound), .options = options};
}

bool Network::Binding::Takes(const loop::Endpoint& target) const {
  if (target.port != local.port) return false;
  if (local.address == "0.0.0.0") return !IsIpv6(target.address);
  if (local.address == "::") return IsIpv6(target.address) || !options.ipv6_only;
  return local.address == target.address;
}

uint16_t Network::NextServerPort() {
  if (ports_given_ >= kServerPorts) return 0;
  // Searches that run side by side started at different times, and so keep apart.
  const Key first = Derive(static_cast<Key>(director_.plan().epoch_ms), "port");
  return kFirstServerPort + ((first + ports_given_++) % kServerPorts);
}

int Network::Listen(const Binding& binding, Wire::Owner& owner, SystemWire& wire, int backlog) {
  if (binding.error < 0) return binding.error;
  StopListening(owner);
  for (const Server& other : servers_) {
    const bool overlaps = other.binding.Takes(binding.local) || binding.Takes(other.binding.local);
    const bool shared = binding.options.reuse_port && other.binding.options.reuse_port;
    if (overlaps && !shared && binding.local.port != 0) return UV_EADDRINUSE;
  }
  if (binding.local.address.starts_with('\0')) {
    director_.journal().Write("shares", director_.stage().now(), "a socket name");
  }
  const Server server = {.binding = binding, .owner = &owner, .wire = &wire, .backlog = backlog};
  if (const int status = published_ ? Publish(server) : 0; status < 0) return status;
  servers_.push_back(server);
  return 0;
}

void Network::StopListening(const Wire::Owner& owner) {
  std::erase_if(servers_, [&owner](const Server& server) { return server.owner == &owner; });
}

std::unique_ptr<Wire> Network::Connect(loop::Endpoint target, bool is_tcp,
                                       const std::optional<Binding>& from) {
  target.address = is_tcp ? ResolveAddress(target.address) : ResolvePath(target.address);
  if (is_tcp && !IsLoopback(target.address)) {
    if (director_.plan().confines_network) {
      director_.Stop(Director::Halt::kRefusal,
                     absl::StrCat("every run would connect to ", target.address, " port ",
                                  target.port, ". Allow it with --explore-allow-network"));
    }
    Publish();  // It may be another of this machine's addresses.
    return nullptr;
  }
  const auto server = std::ranges::find_if(
      servers_, [&target](const Server& each) { return each.binding.Takes(target); });
  if (server == servers_.end()) return nullptr;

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
  return client;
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

int Network::Publish(const Server& server) {
  if (server.binding.local.port != 0) {
    director_.journal().Write("shares", director_.stage().now(),
                              absl::StrCat("port ", server.binding.local.port));
  }
  // It was free when it was bound, so whoever has it now is likely a run like this one, and brief.
  int status = server.wire->Listen(server.backlog);
  for (int attempt = 1; status == UV_EADDRINUSE && attempt < kListenAttempts; ++attempt) {
    uv_sleep(kListenPauseMs);
    status = server.wire->Listen(server.backlog);
  }
  return status;
}

}  // namespace gyre::explore
