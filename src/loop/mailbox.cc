#include "src/loop/mailbox.h"

#include <algorithm>
#include <utility>

namespace gyre::loop {
namespace {

// A port that feeds itself yields after this many: test/ordering/port-yields-after-a-thousand.
constexpr size_t kSmallestBatch = 1000;

}  // namespace

Mailbox::Mailbox(Loop& loop, Deliver deliver)
    : Handle(loop, "MessagePort"), deliver_(std::move(deliver)) {}

void Mailbox::SetBacklog(size_t count) {
  backlog_ = count;
  if (count > 0 && !closing()) Wake();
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
