// A long-lived source of events. Made with `new`, owned by its loop, and freed only at the end of
// its close callback. Loop thread only.

#ifndef GYRE_SRC_LOOP_HANDLE_H_
#define GYRE_SRC_LOOP_HANDLE_H_

#include <uv.h>

#include "absl/functional/any_invocable.h"
#include "src/base/intrusive_list.h"

namespace gyre::loop {

class Loop;

class Handle : public ListLink {
 public:
  // Stops all events. `on_closed` runs in the close phase, and the handle is then freed. Closing
  // twice is harmless. Teardown closes what is still open, after forbidding JavaScript.
  void Close(absl::AnyInvocable<void()> on_closed = nullptr);

  virtual void SetRef(bool ref) = 0;
  virtual bool HasRef() const = 0;
  virtual bool IsActive() const = 0;

  bool closing() const { return closing_; }
  Loop& loop() const { return loop_; }
  // As process.getActiveResourcesInfo() names it: "TCPSocketWrap", "PipeWrap", "MessagePort".
  const char* type() const { return type_; }

 protected:
  Handle(Loop& loop, const char* type);
  virtual ~Handle() = default;

  // Must lead to FinishClose() in a close phase.
  virtual void BeginClose() = 0;
  void FinishClose();

  void SetType(const char* type) { type_ = type; }
  uv_loop_t* uv_loop() const;

 private:
  // Called as closing starts, for a handle that other threads can reach.
  virtual void StopSharing() {}

  Loop& loop_;
  const char* type_;
  bool closing_ = false;
  absl::AnyInvocable<void()> on_closed_;
};

// Implements Handle, or an interface derived from it, on a libuv handle. `Self` initializes uv()
// in its constructor: `class UvSignal : public UvHandle<UvSignal, uv_signal_t, Signal>`.
template <typename Self, typename UvType, typename Interface = Handle>
class UvHandle : public Interface {
 public:
  void SetRef(bool ref) override { ref ? uv_ref(base()) : uv_unref(base()); }
  bool HasRef() const override { return uv_has_ref(base()) != 0; }
  bool IsActive() const override { return uv_is_active(base()) != 0; }

 protected:
  template <typename... Args>
  explicit UvHandle(Args&&... args) : Interface(std::forward<Args>(args)...) {
    base()->data = this;
  }

  // The owner of the libuv handle passed to a callback.
  template <typename AnyUvHandle>
  static Self& From(AnyUvHandle* handle) {
    return static_cast<Self&>(*static_cast<UvHandle*>(handle->data));
  }

  UvType* uv() const { return &uv_; }
  uv_handle_t* base() const { return reinterpret_cast<uv_handle_t*>(&uv_); }

  void BeginClose() override {
    uv_close(base(),
             [](uv_handle_t* handle) { static_cast<UvHandle*>(handle->data)->FinishClose(); });
  }

 private:
  mutable UvType uv_{};
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_HANDLE_H_
