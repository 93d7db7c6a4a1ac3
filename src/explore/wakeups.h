// The one descriptor through which libuv hears from other threads. Each time it is reported, libuv
// goes through its users in the order of their making: the thread pool, then each message port.
// Loop thread only.

#ifndef GYRE_SRC_EXPLORE_WAKEUPS_H_
#define GYRE_SRC_EXPLORE_WAKEUPS_H_

#include <atomic>
#include <vector>

#include "src/explore/company.h"
#include "src/explore/outside.h"
#include "src/explore/pool.h"
#include "src/loop/mailbox.h"

namespace gyre::explore {

class Wakeups final : private Source {
 public:
  Wakeups(Outside& outside, Company& company);

  // On the loop's thread, before anything else.
  void Attach();

  Pool& pool() { return pool_; }
  loop::Mailbox& NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver);

  // Gives a time to what other threads have sent.
  void Look();
  // Whether an addon's threads can call into this loop, and whether the loop waits for that.
  bool HasAddon() const;
  bool AwaitsAddon() const;

 private:
  class Mailbox;

  bool IsReady() const override;
  void Deliver() override;
  Key key() const override { return Derive(director_.actor(), "wakeups"); }

  Director& director_;
  Pool pool_;
  std::vector<Mailbox*> mailboxes_;
  std::atomic<bool> any_rung_ = false;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_WAKEUPS_H_
