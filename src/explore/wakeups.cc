#include "src/explore/wakeups.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "src/explore/simulated_handle.h"

namespace gyre::explore {
namespace {

// A message is never late by itself, since any wake-up would deliver it. Its sender is paused.
constexpr Micros kMessageTime = 100;

// Null on a thread that is not an actor's.
thread_local const Director* this_threads_director = nullptr;

bool IsAddons(const loop::Handle* mailbox) {
  return std::string_view(mailbox->type()) == loop::Mailbox::kAddonType;
}

}  // namespace

class Wakeups::Mailbox final : public SimulatedHandle<loop::Mailbox> {
 public:
  Mailbox(loop::Loop& loop, Wakeups& wakeups, loop::Mailbox::Deliver deliver)
      : SimulatedHandle(loop, std::move(deliver)), wakeups_(wakeups), director_(wakeups.director_) {
    SetRef(false);
    SetActive(true);
  }

  bool woken() const { return woken_; }

  void Look() {
    if (!rung_.exchange(false)) return;
    director_.stage().At(director_.stage().now() + kMessageTime, this, [this] { Wake(); });
  }

  void Answer() {
    if (!std::exchange(woken_, false) || closing()) return;
    director_.set_sender(sender_.exchange(0));
    DeliverBatch();
    director_.set_sender(0);
  }

 private:
  void Wake() override {
    if (this_threads_director == &director_) {
      woken_ = true;
      director_.stage().Wake(wakeups_);
      return;
    }
    if (Key none = 0; this_threads_director != nullptr) {
      sender_.compare_exchange_strong(none, this_threads_director->current());
    }
    wakeups_.any_rung_ = rung_ = true;
    director_.turns().Stir();
  }

  void OnClosing() override {
    director_.stage().CancelActions(this);
    std::erase(wakeups_.mailboxes_, this);
  }

  Wakeups& wakeups_;
  Director& director_;
  bool woken_ = false;
  // By another thread.
  std::atomic<bool> rung_ = false;
  std::atomic<Key> sender_ = 0;
};

Wakeups::Wakeups(Outside& outside, Company& company)
    : director_(outside.director()),
      pool_(outside, company, [this] { director_.stage().Wake(*this); }) {}

void Wakeups::Attach() { this_threads_director = &director_; }

loop::Mailbox& Wakeups::NewMailbox(loop::Loop& loop, loop::Mailbox::Deliver deliver) {
  return *mailboxes_.emplace_back(new Mailbox(loop, *this, std::move(deliver)));
}

void Wakeups::Look() {
  if (any_rung_.exchange(false)) std::ranges::for_each(mailboxes_, &Mailbox::Look);
}

bool Wakeups::HasAddon() const { return std::ranges::any_of(mailboxes_, IsAddons); }

bool Wakeups::AwaitsAddon() const {
  return std::ranges::any_of(
      mailboxes_, [](const Mailbox* mailbox) { return IsAddons(mailbox) && mailbox->HasRef(); });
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
