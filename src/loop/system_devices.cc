#include "src/loop/system_devices.h"

#include <csignal>

#include "src/loop/loop.h"
#include "src/loop/stdio.h"
#include "src/loop/world.h"

namespace gyre::loop {
namespace {

class UvSignal final : public UvHandle<UvSignal, uv_signal_t, Signal> {
 public:
  UvSignal(Loop& loop, int signal, Listener& listener)
      : UvHandle(loop, "SignalWrap"), signal_(signal), listener_(listener) {
    uv_signal_init(uv_loop(), uv());
    SetRef(false);
  }

  int Start() {
    auto caught = [](uv_signal_t* handle, int signal) {
      From(handle).loop().Notify(&Observer::SignalCaught, signal);
      From(handle).listener_.OnSignal();
    };
    return uv_signal_start(uv(), caught, signal_);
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

}  // namespace

UvResult<Signal*> SystemDevices::WatchSignal(Loop& loop, int signal, Signal::Listener& listener) {
  auto* watcher = new UvSignal(loop, signal, listener);
  const int status = watcher->Start();
  if (status == 0) return watcher;
  watcher->Close();
  return UvError{status};
}

int SystemDevices::SendSignal(int pid, int signal) { return uv_kill(pid, signal); }

Devices& World::devices() {
  static SystemDevices devices;
  return devices;
}

}  // namespace gyre::loop
