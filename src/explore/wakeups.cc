#include "src/explore/wakeups.h"

#include <algorithm>
#include <utility>

#include "src/explore/simulated_handle.h"

namespace gyre::explore {

class Wakeups::Mailbox final : public SimulatedHandle<loop::Mailbox> {
 public:
  Mailbox(loop::Loop& loop, Wakeups& wakeups, loop::Mailbox::Deliver deliver)
      : SimulatedHandle(loop, std::move(deliver)), wakeups_(wakeups) {
    SetRef(false);
    SetActive(true);
  }

  bool woken() const { return woken_; }

  void Answer() {
    if (std::exchange(woken_, false) && !closing()) DeliverBatch();
  }

 private:
  void Wake() override {
    woken_ = true;
    wakeups_.director_.stage().Wake(wakeups_);
  }

  void OnClosing() override { std::erase(wakeups_.mailboxes_, this); }

  Wakeups& wakeups_;
  bool woken_ = false;
};

Wakeups::Wakeups(Outside& outside)
    : director_(outside.director()), pool_(outside, [this] { director_.stage().Wake(*this); }) {}

loop::Mailbox& Wakeups::NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver) {
  return *mailboxes_.emplace_back(new Mailbox(loop, *this, std::move(deliver)));
}

bool Wakeups::IsReady() const {
  return pool_.HasCompletions() || std::ranges::any_of(mailboxes_, &Mailbox::woken);
}

void Wakeups::Deliver() {
  const std::vector<Mailbox*> mailboxes = mailboxes_;
  pool_.DeliverCompletions();
  for (Mailbox* mailbox : mailboxes) {
    mailbox->Answer();
    director_.EndCallback();
  }
}

}  // namespace gyre::explore
