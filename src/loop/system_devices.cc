#include "src/loop/system_devices.h"

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "src/loop/loop.h"
#include "src/loop/stdio.h"
#include "src/loop/world.h"

namespace gyre::loop {
namespace {

// libuv queues every signal in one pipe and drops what does not fit, so a storm of one would lose
// the others, and the exit of a child. This stands before libuv's handler, lets only a few of each
// kind into the pipe, and counts the rest.
class SignalValve {
 public:
  // Call when libuv has begun to watch the signal.
  static void Install(int signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // libuv goes on needing SIGCHLD when no watcher of ours would be left to open the valve.
    if (signal == SIGCHLD || action.sa_handler == Admit) return;
    libuv_handler_ = std::exchange(action.sa_handler, Admit);
    queued_[signal] = 0;
    held_[signal] = 0;
    sigaction(signal, &action, nullptr);
  }

  // Call for each signal that libuv reports. Returns how many it stands for.
  static int Release(int signal) {
    if (queued_[signal] > 0) --queued_[signal];
    return 1 + held_[signal].exchange(0);
  }

 private:
  static constexpr int kMostQueued = 16;
  // Past this, signals of one kind merge, as the kernel's do.
  static constexpr int kMostHeld = 4096;

  static void Admit(int signal) {
    if (queued_[signal] < kMostQueued) {
      ++queued_[signal];
      libuv_handler_.load()(signal);
    } else if (held_[signal] < kMostHeld) {
      ++held_[signal];
    }
  }

  static inline std::atomic<void (*)(int)> libuv_handler_;
  static inline std::array<std::atomic<int>, NSIG> queued_;
  static inline std::array<std::atomic<int>, NSIG> held_;
};

class UvSignal final : public UvHandle<UvSignal, uv_signal_t, Signal> {
 public:
  UvSignal(Loop& loop, int signal, Listener& listener)
      : UvHandle(loop, "SignalWrap"), signal_(signal), listener_(listener) {
    uv_signal_init(uv_loop(), uv());
    SetRef(false);
  }

  int Start() {
    auto caught = [](uv_signal_t* handle, int signal) {
      UvSignal& self = From(handle);
      for (int left = SignalValve::Release(signal); left > 0 && !self.closing(); --left) {
        self.loop().Notify(&Observer::SignalCaught, signal);
        self.listener_.OnSignal();
      }
    };
    const int status = uv_signal_start(uv(), caught, signal_);
    if (status == 0) SignalValve::Install(signal_);
    return status;
  }

 private:
  // libuv leaves the default action behind, which is not always what it found.
  void BeginClose() override {
    UvHandle::BeginClose();
    if (signal_ == SIGPIPE || signal_ == SIGXFSZ) std::ignore = std::signal(signal_, SIG_IGN);
    RestoreStdioOnFatalSignals();
  }

  const int signal_;
  Listener& listener_;
};

class UvMailbox final : public UvHandle<UvMailbox, uv_async_t, Mailbox> {
 public:
  UvMailbox(Loop& loop, Deliver deliver) : UvHandle(loop, std::move(deliver)) {
    uv_async_init(uv_loop(), uv(), [](uv_async_t* handle) { From(handle).DeliverBatch(); });
    SetRef(false);
  }

 private:
  void Wake() override { uv_async_send(uv()); }
};

}  // namespace

UvResult<Signal*> SystemDevices::WatchSignal(Loop& loop, int signal, Signal::Listener& listener) {
  auto* watcher = new UvSignal(loop, signal, listener);
  const int status = watcher->Start();
  if (status == 0) return watcher;
  watcher->Close();
  return UvError{status};
}

int SystemDevices::SendSignal(int pid, int signal) { return uv_kill(pid, signal); }

Mailbox& SystemDevices::NewMailbox(Loop& loop, Mailbox::Deliver deliver) {
  return *new UvMailbox(loop, std::move(deliver));
}

Devices& World::devices() {
  static SystemDevices devices;
  return devices;
}

}  // namespace gyre::loop
