// binding('dns'): the system's name lookup, on the thread pool, and the text form of addresses.

#include <netdb.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <deque>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "src/bind/bind.h"
#include "src/loop/job.h"
#include "src/runtime/callback.h"

namespace gyre {
namespace {

constexpr int kIpv4 = 4;
constexpr int kIpv6 = 6;

int ToFamily(int version) {
  if (version == kIpv4) return AF_INET;
  return version == kIpv6 ? AF_INET6 : AF_UNSPEC;
}

UvError LookupError(int result) {
  switch (result) {
    case EAI_ADDRFAMILY:
      return {UV_EAI_ADDRFAMILY};
    case EAI_AGAIN:
      return {UV_EAI_AGAIN};
    case EAI_BADFLAGS:
      return {UV_EAI_BADFLAGS};
    case EAI_FAMILY:
      return {UV_EAI_FAMILY};
    case EAI_MEMORY:
      return {UV_EAI_MEMORY};
    case EAI_NODATA:
      return {UV_EAI_NODATA};
    case EAI_NONAME:
      return {UV_EAI_NONAME};
    case EAI_SYSTEM:
      return {errno == 0 ? UV_EAI_FAIL : uv_translate_sys_error(errno)};
    default:
      return {UV_EAI_FAIL};
  }
}

UvResult<std::vector<std::string>> FindAddresses(const std::string& host, int version, int flags) {
  addrinfo hints = {};
  hints.ai_family = ToFamily(version);
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = flags;
  addrinfo* found = nullptr;
  if (const int result = getaddrinfo(host.c_str(), nullptr, &hints, &found); result != 0) {
    return LookupError(result);
  }
  std::vector<std::string> addresses;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::array<char, INET6_ADDRSTRLEN> text = {};
    if (uv_ip_name(each->ai_addr, text.data(), text.size()) == 0)
      addresses.emplace_back(text.data());
  }
  freeaddrinfo(found);
  if (addresses.empty()) return UvError{UV_EAI_NODATA};
  return addresses;
}

UvResult<std::pair<std::string, std::string>> FindName(const std::string& address, uint16_t port) {
  sockaddr_storage storage = {};
  if (uv_ip4_addr(address.c_str(), port, reinterpret_cast<sockaddr_in*>(&storage)) != 0 &&
      uv_ip6_addr(address.c_str(), port, reinterpret_cast<sockaddr_in6*>(&storage)) != 0) {
    return UvError{UV_EINVAL};
  }
  std::array<char, NI_MAXHOST> host = {};
  std::array<char, NI_MAXSERV> service = {};
  const int result = getnameinfo(reinterpret_cast<sockaddr*>(&storage), sizeof storage, host.data(),
                                 host.size(), service.data(), service.size(), NI_NAMEREQD);
  if (result != 0) return LookupError(result);
  return std::pair<std::string, std::string>(host.data(), service.data());
}

// A lookup may hold its thread for many seconds, so lookups get half of the pool at most, as in
// libuv. The others wait here in order.
class LookupQueue {
 public:
  void Add(loop::Loop& loop, std::unique_ptr<loop::Job> job) {
    waiting_.push_back(std::move(job));
    StartWaiting(loop);
  }

  void NoteFinished(loop::Loop& loop) {
    ++free_threads_;
    StartWaiting(loop);
  }

 private:
  static int HalfOfThePool() {
    constexpr int kDefaultSize = 4;
    const char* text = std::getenv("UV_THREADPOOL_SIZE");
    int size = 0;
    if (text == nullptr || !absl::SimpleAtoi(text, &size)) size = kDefaultSize;
    return std::max(size - (size / 2), 1);
  }

  void StartWaiting(loop::Loop& loop) {
    for (; free_threads_ > 0 && !waiting_.empty(); waiting_.pop_front()) {
      --free_threads_;
      loop.Submit(std::move(waiting_.front()));
    }
  }

  int free_threads_ = HalfOfThePool();
  std::deque<std::unique_ptr<loop::Job>> waiting_;
};

template <typename Find>
class LookupJob final : public loop::Job {
 public:
  LookupJob(loop::Operation operation, Callback done, Find find)
      : Job(std::move(operation)), done_(std::move(done)), find_(std::move(find)) {}

  bool Step() override {
    result_ = find_(operation().host);
    return false;
  }

  void Complete() override {
    Runtime& runtime = done_.runtime();
    runtime.State<LookupQueue>().NoteFinished(runtime.loop());
    done_.Call("done", std::move(result_));
  }

  loop::CallbackId callback_id() const override { return done_.id(); }

 private:
  Callback done_;
  Find find_;
  std::invoke_result_t<Find, const std::string&> result_;
};

template <typename Find>
void StartLookup(loop::Operation operation, Callback done, Find find) {
  Runtime& runtime = done.runtime();
  done.Announce(loop::Queue::kPool, operation.name);
  auto job = std::make_unique<LookupJob<Find>>(std::move(operation), std::move(done), find);
  runtime.State<LookupQueue>().Add(runtime.loop(), std::move(job));
}

void Lookup(Path host, int version, int flags, Callback done) {
  StartLookup({.name = "dns.lookup", .host = std::move(host.text)}, std::move(done),
              [=](const std::string& name) { return FindAddresses(name, version, flags); });
}

void LookupService(Path address, uint16_t port, Callback done) {
  StartLookup({.name = "dns.lookupService", .host = std::move(address.text)}, std::move(done),
              [port](const std::string& text) { return FindName(text, port); });
}

// The shortest spelling of an address, or nothing if it is not one of that IP version.
std::string CanonicalAddress(const std::string& address, int version) {
  in6_addr binary = {};
  std::array<char, INET6_ADDRSTRLEN> text = {};
  if (address.find('\0') == std::string::npos &&
      uv_inet_pton(ToFamily(version), address.c_str(), &binary) == 0) {
    uv_inet_ntop(ToFamily(version), &binary, text.data(), text.size());
  }
  return text.data();
}

std::tuple<int, int, int> HintFlags() { return {AI_ADDRCONFIG, AI_ALL, AI_V4MAPPED}; }

constexpr Binding kFunctions[] = {Bind<&Lookup>("lookup"), Bind<&LookupService>("lookupService"),
                                  Bind<&CanonicalAddress>("canonicalAddress"),
                                  Bind<&HintFlags>("hintFlags")};
const Facility kDns("dns", kFunctions);

}  // namespace
}  // namespace gyre
