#include "src/cli/process_setup.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <csignal>

namespace gyre::cli {
namespace {

// Otherwise the next file opened would become stdin, stdout or stderr.
void OpenClosedStdio() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) == -1) open("/dev/null", O_RDWR);
  }
}

// A broken pipe or an oversized file is then an error on that write.
void ResetSignals() {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  // As in Node, a signal that the parent ignored is not ignored here.
  for (int signal = 1; signal < SIGRTMIN; ++signal) std::signal(signal, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void RaiseDescriptorLimit() {
  rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Buffers die in bulk, at a collection. By default malloc would then hand their pages back, and a
// pool thread would regain them with a system call and a fault apiece. Setting the spare room also
// freezes the size at which malloc turns to mmap, so that is set too.
void KeepSpareHeap() {
  constexpr int kMebibyte = 1 << 20;
  mallopt(M_TOP_PAD, 2 * kMebibyte);
  mallopt(M_MMAP_THRESHOLD, kMebibyte);
}

}  // namespace

void SetUpProcess() {
  OpenClosedStdio();
  ResetSignals();
  RaiseDescriptorLimit();
  KeepSpareHeap();
  uv_disable_stdio_inheritance();
}

// This build of V8 has larger frames than Node's own, so in V8's default of 984 KiB it could not
// clone or serialize all that Node can.
uintptr_t MainStackLimit(const std::vector<std::string>& engine_flags) {
  constexpr size_t kSize = size_t{1536} << 10;
  const bool is_chosen = std::ranges::any_of(engine_flags, [](const std::string& flag) {
    return flag.starts_with("--stack-size") || flag.starts_with("--stack_size");
  });
  rlimit limit;
  if (is_chosen || getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < 2 * kSize) return 0;
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kSize;
}

}  // namespace gyre::cli
