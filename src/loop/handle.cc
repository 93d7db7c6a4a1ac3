#include "src/loop/handle.h"

#include <utility>

#include "src/loop/loop.h"

namespace gyre::loop {

Handle::Handle(Loop& loop, const char* type) : loop_(loop), type_(type) {
  loop.handles_.Append(*this);
  loop.Notify(&Observer::HandleOpened, *this);
}

void Handle::Close(absl::AnyInvocable<void()> on_closed) {
  if (std::exchange(closing_, true)) return;
  loop_.Notify(&Observer::HandleClosing, *this);
  on_closed_ = std::move(on_closed);
  StopSharing();
  BeginClose();
}

void Handle::FinishClose() {
  Unlink();
  if (on_closed_) on_closed_();
  delete this;
}

uv_loop_t* Handle::uv_loop() const { return loop_.uv(); }

}  // namespace gyre::loop
