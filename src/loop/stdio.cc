#include "src/loop/stdio.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <tuple>

namespace gyre::loop {
namespace {

constexpr int kStandardDescriptors = 3;
constexpr std::array kFatalSignals = {SIGHUP, SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                      SIGBUS, SIGUSR1, SIGSEGV, SIGUSR2, SIGALRM, SIGTERM};

bool modes_saved = false;
std::array<bool, kStandardDescriptors> was_blocking;
std::array<char, 64> restoring_text;
volatile sig_atomic_t restoring_size = 0;
std::array<void (*)(int), NSIG> interceptors;

int WaitForRoom(int fd, int timeout_ms) {
  pollfd request = {.fd = fd, .events = POLLOUT, .revents = 0};
  return poll(&request, 1, timeout_ms) == 1 ? request.revents : 0;
}

void SetHandler(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

}  // namespace

int WriteFully(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      WaitForRoom(fd, -1);
    } else if (errno != EINTR) {
      return uv_translate_sys_error(errno);
    }
  }
  return 0;
}

bool HasRoom(int fd, size_t size) { return size <= PIPE_BUF && WaitForRoom(fd, 0) == POLLOUT; }

void SaveStdioModes() {
  for (int fd = 0; fd < kStandardDescriptors; ++fd) {
    was_blocking[fd] = (fcntl(fd, F_GETFL) & O_NONBLOCK) == 0;
  }
  modes_saved = true;
  RestoreStdioOnFatalSignals();
}

void SetRestoringText(const std::string& text) {
  restoring_size = 0;
  restoring_size = static_cast<int>(text.copy(restoring_text.data(), restoring_text.size()));
}

void RestoreStdioModes() {
  WriteFully(STDOUT_FILENO, {restoring_text.data(), static_cast<size_t>(restoring_size)});
  restoring_size = 0;
  uv_tty_reset_mode();
  for (int fd = 0; fd < kStandardDescriptors; ++fd) {
    const int flags = fcntl(fd, F_GETFL);
    if (was_blocking[fd] && flags >= 0) fcntl(fd, F_SETFL, flags & ~O_NONBLOCK);
  }
}

void RestoreStdioOnFatalSignals() {
  for (const int signal : kFatalSignals) {
    const auto handler = interceptors[signal] != nullptr ? interceptors[signal] : DieOfSignal;
    if (handler == DieOfSignal && !modes_saved) continue;
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    SetHandler(signal, handler);
  }
}

void InterceptSignal(int signal, void (*handler)(int)) {
  interceptors[signal] = handler;
  SetHandler(signal, handler);
}

void DieOfSignal(int signal) {
  SetHandler(signal, SIG_DFL);
  RestoreStdioModes();
  std::ignore = std::raise(signal);
}

}  // namespace gyre::loop
