#include "src/trace/roll_call.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gyre::trace {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kPatience(1);
constexpr size_t kLongestReport = 64 * 1024;

int NewSocket() { return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

// An abstract name, which leaves no file behind.
int AtNameOf(int pid, int fd, int (*act)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
  absl::StrCat("gyre-why-alive-", pid).copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return act(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

// 0 for another user's, since anyone can use such a name.
pid_t PeerOf(int fd) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  const bool is_known = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
  return is_known && peer.uid == geteuid() ? peer.pid : 0;
}

// Gives the newest report, if it is recent. A message starts with the time when it was sent.
// Returns whether the peer is still there.
bool Receive(int fd, std::string& report) {
  Clock::time_point sent;
  std::string message(sizeof sent + kLongestReport, '\0');
  ssize_t size = 0;
  while ((size = recv(fd, message.data(), message.size(), MSG_DONTWAIT)) > ssize_t{sizeof sent}) {
    std::memcpy(static_cast<void*>(&sent), message.data(), sizeof sent);
    if (Clock::now() - sent < kPatience) report = message.substr(sizeof sent, size - sizeof sent);
  }
  return size < 0 && errno == EAGAIN;
}

}  // namespace

void RollCall::Open() {
  socket_ = NewSocket();
  if (AtNameOf(getpid(), socket_, bind) == 0) listen(socket_, SOMAXCONN);
}

std::string RollCall::Collect() {
  std::string reports;
  std::vector<int> asked;
  auto ask = [&](int member) {
    std::string report;
    const pid_t pid = PeerOf(member);
    if (pid != 0 && Receive(member, report) && kill(pid, Signal()) == 0) {
      asked.push_back(member);
    } else {
      reports += report;
      close(member);
    }
  };
  std::ranges::for_each(members_, ask);
  for (int member = 0; (member = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
    ask(member);

  const Clock::time_point end = Clock::now() + kPatience;
  for (const int member : asked) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()).count();
    pollfd answer = {.fd = member, .events = POLLIN, .revents = 0};
    poll(&answer, 1, static_cast<int>(std::max<int64_t>(left, 0)));
    std::string report;
    if (Receive(member, report) && report.empty()) {
      report = absl::StrCat("gyre: process ", PeerOf(member), " did not answer\n");
    }
    reports += report;
  }
  members_ = asked;
  return reports;
}

void RollCall::Join(int first_pid) {
  socket_ = NewSocket();
  if (AtNameOf(first_pid, socket_, connect) == 0 && PeerOf(socket_) == first_pid) return;
  close(std::exchange(socket_, -1));
}

void RollCall::Send(std::string_view report) const {
  const Clock::time_point now = Clock::now();
  std::string message(reinterpret_cast<const char*>(&now), sizeof now);
  message += report.substr(0, kLongestReport);
  std::ignore = send(socket_, message.data(), message.size(), MSG_NOSIGNAL);
}

}  // namespace gyre::trace
