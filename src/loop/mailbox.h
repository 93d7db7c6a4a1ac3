// Paces the delivery of one port's messages (S41), and is the only way in which one JavaScript
// thread wakes another. It counts the messages; its owner holds them. A new mailbox does not keep
// the loop alive. Loop thread only, unless marked otherwise.

#ifndef GYRE_SRC_LOOP_MAILBOX_H_
#define GYRE_SRC_LOOP_MAILBOX_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include "absl/functional/any_invocable.h"
#include "src/loop/handle.h"

namespace gyre::loop {

class Mailbox : public Handle {
 public:
  // Runs in poll, once for each message. It may close the mailbox. While another thread posts, it
  // may also run once too often.
  using Deliver = absl::AnyInvocable<void()>;

  // The type of one that an addon's threads ring. They are not JavaScript threads.
  static constexpr char kAddonType[] = "ThreadSafeFunction";

  // What a sender holds. Any thread may use it, even after the mailbox is gone.
  class Bell {
   public:
    // How many messages are ready, not counting one that is being delivered.
    void SetBacklog(size_t count);

   private:
    friend class Mailbox;

    std::mutex mutex_;
    Mailbox* mailbox_ = nullptr;  // Null once it is closing.
    std::atomic<size_t> backlog_ = 0;
  };

  const std::shared_ptr<Bell>& bell() const { return bell_; }
  void SetBacklog(size_t count) { bell_->SetBacklog(count); }

  using Handle::SetType;

 protected:
  Mailbox(Loop& loop, Deliver deliver);

  // Must lead to DeliverBatch() in a poll phase. Called on the sender's thread.
  virtual void Wake() = 0;
  void DeliverBatch();

 private:
  void StopSharing() final;

  Deliver deliver_;
  const std::shared_ptr<Bell> bell_ = std::make_shared<Bell>();
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_MAILBOX_H_
