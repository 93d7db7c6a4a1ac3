// Paces the delivery of one port's messages (S41). It counts them; its owner holds them. A new
// mailbox does not keep the loop alive. Loop thread only.

#ifndef GYRE_SRC_LOOP_MAILBOX_H_
#define GYRE_SRC_LOOP_MAILBOX_H_

#include <uv.h>

#include <cstddef>

#include "absl/functional/any_invocable.h"
#include "src/loop/handle.h"

namespace gyre::loop {

class Mailbox final : public UvHandle<Mailbox, uv_async_t> {
 public:
  // `deliver` runs in poll, once for each message. It may close the mailbox.
  Mailbox(Loop& loop, absl::AnyInvocable<void()> deliver);

  // How many messages are ready, not counting one that is being delivered.
  void SetBacklog(size_t count);

 private:
  void DeliverBatch();

  absl::AnyInvocable<void()> deliver_;
  size_t backlog_ = 0;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_MAILBOX_H_
