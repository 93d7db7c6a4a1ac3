// One end of a channel, with the messages that wait there. A channel is a pair of ends, or all the
// ends in the process that joined one name. An end has one owner at a time, on any thread, and
// leaves its channel when destroyed.

#ifndef GYRE_SRC_MODULES_THREADS_ENDPOINT_H_
#define GYRE_SRC_MODULES_THREADS_ENDPOINT_H_

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "src/loop/mailbox.h"
#include "src/loop/world.h"
#include "src/modules/threads/cargo.h"

namespace gyre::threads {

class Endpoint final : public Freight {
 public:
  static constexpr Kind kKind = Kind::kEndpoint;

  struct Receipt {
    std::optional<Cargo> message;
    bool ended = false;  // No message is left, and the other end of the pair is gone.
  };

  static std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> NewPair();
  static std::unique_ptr<Endpoint> Join(const std::string& name);
  ~Endpoint() override;

  // Gives the message to every other end, and returns whether there was one. `isolate` allocates
  // the copies, so a pair needs none.
  bool Post(Cargo message, v8::Isolate* isolate = nullptr);
  bool SharesChannelWith(const Endpoint& other) const { return channel_ == other.channel_; }

  // Keeps `bell` told of the backlog. Null ends that, and stops the endpoint.
  void Watch(std::shared_ptr<loop::Mailbox::Bell> bell);
  // The messages of a stopped endpoint wait.
  void SetStarted(bool started);
  // For the mailbox, which has counted the message off already.
  Receipt TakeDelivery();
  // Takes a message out of turn, started or not.
  Receipt TakeNow();
  // Stops the thread until there is something to take, or `gives_up` is true.
  void WaitForNews(loop::World& world, absl::FunctionRef<bool()> gives_up);

 private:
  struct Channel;

  explicit Endpoint(std::shared_ptr<Channel> channel);
  // The caller holds the channel's lock.
  Receipt Take();
  void Put(Cargo message);
  void ReportBacklog();

  // Its lock guards all the rest.
  const std::shared_ptr<Channel> channel_;
  std::deque<Cargo> messages_;
  std::shared_ptr<loop::Mailbox::Bell> bell_;
  bool started_ = false;
  bool peer_gone_ = false;
  std::atomic<bool> awaits_news_ = false;  // Read without the lock.
};

}  // namespace gyre::threads

#endif  // GYRE_SRC_MODULES_THREADS_ENDPOINT_H_
