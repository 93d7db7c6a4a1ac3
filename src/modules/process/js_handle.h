// A handle with one callback, as JavaScript holds it. It is pinned until the handle closes.
// Loop thread only.

#ifndef GYRE_SRC_MODULES_PROCESS_JS_HANDLE_H_
#define GYRE_SRC_MODULES_PROCESS_JS_HANDLE_H_

#include <memory>
#include <optional>
#include <utility>

#include "src/bind/native.h"
#include "src/runtime/callback.h"

namespace gyre {

template <typename Self, typename Handle>
class JsHandle : public Native<Self>, public Handle::Listener {
 public:
  explicit JsHandle(Callback callback) : callback_(std::move(callback)) {}

  // `open(listener)` makes the handle.
  template <typename Open>
  static UvResult<std::unique_ptr<Self>> Start(Callback callback, Open open) {
    auto self = std::make_unique<Self>(std::move(callback));
    const UvResult<Handle*> opened = open(*self);
    if (const auto* error = std::get_if<UvError>(&opened)) return *error;
    self->handle_ = std::get<Handle*>(opened);
    self->callback_->Announce(loop::Queue::kHandle, self->handle_->type());
    self->Pin();
    return self;
  }

  void Close() {
    if (handle_ == nullptr) return;
    std::exchange(handle_, nullptr)->Close([this] {
      callback_.reset();
      this->Unpin();
    });
  }

  // Null once closing has begun.
  Handle* handle() const { return handle_; }

 protected:
  const Callback& callback() const { return *callback_; }

 private:
  Handle* handle_ = nullptr;
  std::optional<Callback> callback_;
};

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_PROCESS_JS_HANDLE_H_
