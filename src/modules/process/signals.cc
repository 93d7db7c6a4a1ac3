// binding('signals'): catches and sends signals.

#include <memory>
#include <utility>

#include "src/loop/devices.h"
#include "src/modules/process/js_handle.h"

namespace gyre {
namespace {

class JsSignal final : public JsHandle<JsSignal, loop::Signal> {
 public:
  using JsHandle::JsHandle;
  void OnSignal() override { callback().Call("signal"); }
};

UvResult<std::unique_ptr<JsSignal>> Watch(Runtime& runtime, int signal, Callback on_signal) {
  return JsSignal::Start(std::move(on_signal), [&](JsSignal& listener) {
    return runtime.loop().world().devices().WatchSignal(runtime.loop(), signal, listener);
  });
}

void Unwatch(JsSignal& watcher) { watcher.Close(); }

int Send(Runtime& runtime, int pid, int signal) {
  return runtime.loop().world().devices().SendSignal(pid, signal);
}

constexpr Binding kFunctions[] = {Bind<&Watch>("watch"), Bind<&Unwatch>("unwatch"),
                                  Bind<&Send>("send")};
const Facility kSignals("signals", kFunctions);

}  // namespace
}  // namespace gyre
