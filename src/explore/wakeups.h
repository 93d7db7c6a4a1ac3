// The one descriptor through which libuv hears from other threads. Each time it is reported, libuv
// goes through its users in the order of their making: the thread pool, then each message port.
// Loop thread only.

#ifndef GYRE_SRC_EXPLORE_WAKEUPS_H_
#define GYRE_SRC_EXPLORE_WAKEUPS_H_

#include <vector>

#include "src/explore/outside.h"
#include "src/explore/pool.h"
#include "src/loop/mailbox.h"

namespace gyre::explore {

class Wakeups final : private Source {
 public:
  explicit Wakeups(Outside& outside);

  Pool& pool() { return pool_; }
  loop::Mailbox& NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver);

 private:
  class Mailbox;

  bool IsReady() const override;
  void Deliver() override;
  Key key() const override { return Derive(0, "wakeups"); }

  Director& director_;
  Pool pool_;
  std::vector<Mailbox*> mailboxes_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_WAKEUPS_H_
