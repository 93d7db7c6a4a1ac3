#include "src/loop/mailbox.h"

#include <algorithm>
#include <utility>

namespace gyre::loop {
namespace {

// A port that feeds itself yields after this many: test/ordering/port-yields-after-a-thousand.
constexpr size_t kSmallestBatch = 1000;

}  // namespace

void Mailbox::Bell::SetBacklog(size_t count) {
  backlog_ = count;
  if (count == 0) return;
  const std::scoped_lock lock(mutex_);
  if (mailbox_ != nullptr) mailbox_->Wake();
}

Mailbox::Mailbox(Loop& loop, Deliver deliver)
    : Handle(loop, "MessagePort"), deliver_(std::move(deliver)) {
  bell_->mailbox_ = this;
}

void Mailbox::StopSharing() {
  const std::scoped_lock lock(bell_->mutex_);
  bell_->mailbox_ = nullptr;
}

// Closing does not cut a batch short. The mailbox is freed only later, in the close phase.
void Mailbox::DeliverBatch() {
  std::atomic<size_t>& backlog = bell_->backlog_;
  for (size_t left = std::max(backlog.load(), kSmallestBatch); left > 0 && backlog > 0; --left) {
    --backlog;
    deliver_();
  }
  if (backlog > 0 && !closing()) Wake();
}

}  // namespace gyre::loop
