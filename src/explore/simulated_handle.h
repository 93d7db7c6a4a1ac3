// A handle whose events come from the stage. It stands on a libuv timer that never fires, so that
// libuv still decides whether it keeps the loop alive, and when it closes. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SIMULATED_HANDLE_H_
#define GYRE_SRC_EXPLORE_SIMULATED_HANDLE_H_

#include <uv.h>

#include <cstdint>
#include <utility>

#include "src/loop/handle.h"

namespace gyre::explore {

template <typename Interface>
class SimulatedHandle : public loop::UvHandle<SimulatedHandle<Interface>, uv_timer_t, Interface> {
 protected:
  template <typename... Args>
  explicit SimulatedHandle(Args&&... args)
      : loop::UvHandle<SimulatedHandle, uv_timer_t, Interface>(std::forward<Args>(args)...) {
    uv_timer_init(this->uv_loop(), this->uv());
  }

  void SetActive(bool active) {
    if (active) {
      uv_timer_start(this->uv(), [](uv_timer_t*) {}, UINT64_MAX, 0);
    } else {
      uv_timer_stop(this->uv());
    }
  }

  // As Close() is called, and in the close phase just before the handle's own callback.
  virtual void OnClosing() {}
  virtual void OnClosed() {}

 private:
  void BeginClose() final {
    OnClosing();
    uv_close(this->base(), [](uv_handle_t* handle) {
      SimulatedHandle& self = SimulatedHandle::From(handle);
      self.OnClosed();
      self.FinishClose();
    });
  }
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIMULATED_HANDLE_H_
