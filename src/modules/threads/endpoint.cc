#include "src/modules/threads/endpoint.h"

#include <cmath>
#include <map>
#include <mutex>
#include <vector>

namespace gyre::threads {

struct Endpoint::Channel {
  struct Directory {
    std::mutex mutex;
    std::map<std::string, std::weak_ptr<Channel>> channels;
  };

  static Directory& TheDirectory() {
    static Directory directory;
    return directory;
  }

  ~Channel() {
    if (!name) return;
    Directory& directory = TheDirectory();
    const std::scoped_lock lock(directory.mutex);
    // Another thread may have begun a new channel under the name by now.
    const auto entry = directory.channels.find(*name);
    if (entry != directory.channels.end() && entry->second.expired()) {
      directory.channels.erase(entry);
    }
  }

  std::optional<std::string> name;
  std::mutex mutex;
  std::vector<Endpoint*> ends;
};

std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> Endpoint::NewPair() {
  const auto channel = std::make_shared<Channel>();
  return {std::unique_ptr<Endpoint>(new Endpoint(channel)),
          std::unique_ptr<Endpoint>(new Endpoint(channel))};
}

std::unique_ptr<Endpoint> Endpoint::Join(const std::string& name) {
  Channel::Directory& directory = Channel::TheDirectory();
  const std::scoped_lock lock(directory.mutex);
  std::weak_ptr<Channel>& entry = directory.channels[name];
  std::shared_ptr<Channel> channel = entry.lock();
  if (channel == nullptr) {
    entry = channel = std::make_shared<Channel>();
    channel->name = name;
  }
  return std::unique_ptr<Endpoint>(new Endpoint(std::move(channel)));
}

Endpoint::Endpoint(std::shared_ptr<Channel> channel)
    : Freight(kKind), channel_(std::move(channel)) {
  const std::scoped_lock lock(channel_->mutex);
  channel_->ends.push_back(this);
}

// The waiting messages may hold other ends, so they go only once the lock is released.
Endpoint::~Endpoint() {
  const std::scoped_lock lock(channel_->mutex);
  std::erase(channel_->ends, this);
  if (channel_->name) return;
  for (Endpoint* peer : channel_->ends) {
    peer->peer_gone_ = true;
    peer->ReportBacklog();
  }
}

bool Endpoint::Post(Cargo message, v8::Isolate* isolate) {
  const std::scoped_lock lock(channel_->mutex);
  Endpoint* last = nullptr;
  for (Endpoint* end : channel_->ends) {
    if (end == this) continue;
    if (last != nullptr) last->Put(message.Copy(isolate));
    last = end;
  }
  if (last != nullptr) last->Put(std::move(message));
  return last != nullptr;
}

void Endpoint::Watch(std::shared_ptr<loop::Mailbox::Bell> bell) {
  const std::scoped_lock lock(channel_->mutex);
  if (bell_ != nullptr) bell_->SetBacklog(0);
  bell_ = std::move(bell);
  started_ = false;
  ReportBacklog();
}

void Endpoint::SetStarted(bool started) {
  const std::scoped_lock lock(channel_->mutex);
  started_ = started;
  ReportBacklog();
}

Endpoint::Receipt Endpoint::TakeDelivery() {
  const std::scoped_lock lock(channel_->mutex);
  return started_ || messages_.empty() ? Take() : Receipt();
}

Endpoint::Receipt Endpoint::TakeNow() {
  const std::scoped_lock lock(channel_->mutex);
  Receipt receipt = Take();
  ReportBacklog();
  return receipt;
}

void Endpoint::WaitForNews(loop::World& world, absl::FunctionRef<bool()> gives_up) {
  {
    const std::scoped_lock lock(channel_->mutex);
    awaits_news_ = messages_.empty() && !peer_gone_;
  }
  world.Block([&] { return !awaits_news_ || gives_up(); }, INFINITY);
}

Endpoint::Receipt Endpoint::Take() {
  if (messages_.empty()) return {.message = std::nullopt, .ended = peer_gone_};
  Receipt receipt = {.message = std::move(messages_.front())};
  messages_.pop_front();
  return receipt;
}

void Endpoint::Put(Cargo message) {
  messages_.push_back(std::move(message));
  ReportBacklog();
}

// The end of the channel counts as one more message, which even a stopped endpoint takes.
void Endpoint::ReportBacklog() {
  if (awaits_news_.exchange(false)) loop::World::WakeBlocked();
  if (bell_ == nullptr) return;
  const bool flows = started_ || messages_.empty();
  bell_->SetBacklog(flows ? messages_.size() + (peer_gone_ ? 1 : 0) : 0);
}

}  // namespace gyre::threads
