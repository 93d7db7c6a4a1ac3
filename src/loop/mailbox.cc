#include "src/loop/mailbox.h"

#include <algorithm>
#include <utility>

#include "absl/log/absl_check.h"

namespace gyre::loop {
namespace {

// A port that feeds itself yields after this many: test/ordering/port-yields-after-a-thousand.
constexpr size_t kSmallestBatch = 1000;

}  // namespace

Mailbox::Mailbox(Loop& loop, absl::AnyInvocable<void()> deliver)
    : UvHandle(loop, "MessagePort"), deliver_(std::move(deliver)) {
  auto woken = [](uv_async_t* handle) { From(handle).DeliverBatch(); };
  ABSL_CHECK_EQ(uv_async_init(uv_loop(), uv(), woken), 0);
  SetRef(false);
}

void Mailbox::SetBacklog(size_t count) {
  backlog_ = count;
  if (count > 0 && !closing()) uv_async_send(uv());
}

// Closing does not cut a batch short. The mailbox is freed only later, in the close phase.
void Mailbox::DeliverBatch() {
  for (size_t left = std::max(backlog_, kSmallestBatch); left > 0 && backlog_ > 0; --left) {
    --backlog_;
    deliver_();
  }
  SetBacklog(backlog_);
}

}  // namespace gyre::loop
