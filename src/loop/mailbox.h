// Paces the delivery of one port's messages (S41). It counts them; its owner holds them. A new
// mailbox does not keep the loop alive. Loop thread only.

#ifndef GYRE_SRC_LOOP_MAILBOX_H_
#define GYRE_SRC_LOOP_MAILBOX_H_

#include <cstddef>

#include "absl/functional/any_invocable.h"
#include "src/loop/handle.h"

namespace gyre::loop {

class Mailbox : public Handle {
 public:
  // Runs in poll, once for each message. It may close the mailbox.
  using Deliver = absl::AnyInvocable<void()>;

  // How many messages are ready, not counting one that is being delivered.
  void SetBacklog(size_t count);

 protected:
  Mailbox(Loop& loop, Deliver deliver);

  // Must lead to DeliverBatch() in a poll phase.
  virtual void Wake() = 0;
  void DeliverBatch();

 private:
  Deliver deliver_;
  size_t backlog_ = 0;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_MAILBOX_H_
