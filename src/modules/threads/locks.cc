// binding('locks'): the process's Web Locks. A thread learns what became of its requests from
// messages: a request's number when it is granted, and the negative of that when it is stolen.

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/threads/endpoint.h"
#include "src/runtime/runtime.h"

namespace gyre::threads {
namespace {

// One thread's part, which gives up everything when its runtime ends.
struct Client {
  ~Client();

  int thread_id = 0;
  std::unique_ptr<Endpoint> news;
};

struct Request {
  Client* client;
  double number;  // Of the client's choosing.
  bool shared;
};

struct Resource {
  bool IsFreeFor(bool shared) const { return held.empty() || (shared && held.front().shared); }

  std::vector<Request> held;
  std::deque<Request> waiting;
};

using Resources = std::map<std::string, Resource>;

struct Table {
  std::mutex mutex;
  Resources resources;
};

Table& TheTable() {
  static Table table;
  return table;
}

// Returns the resource that follows, since one that nobody wants is forgotten.
Resources::iterator GrantWaiting(Resources& resources, Resources::iterator entry) {
  Resource& resource = entry->second;
  while (!resource.waiting.empty() && resource.IsFreeFor(resource.waiting.front().shared)) {
    const Request& request = resource.held.emplace_back(resource.waiting.front());
    resource.waiting.pop_front();
    request.client->news->Post(Cargo(request.number));
  }
  return resource.held.empty() ? resources.erase(entry) : std::next(entry);
}

Client::~Client() {
  Table& table = TheTable();
  const std::scoped_lock lock(table.mutex);
  auto is_own = [this](const Request& request) { return request.client == this; };
  for (auto entry = table.resources.begin(); entry != table.resources.end();) {
    std::erase_if(entry->second.held, is_own);
    std::erase_if(entry->second.waiting, is_own);
    entry = GrantWaiting(table.resources, entry);
  }
}

// The end at which this thread's news arrives.
std::unique_ptr<Parcel> Connect(Runtime& runtime) {
  auto [sender, receiver] = Endpoint::NewPair();
  auto& client = runtime.State<Client>();
  const std::scoped_lock lock(TheTable().mutex);
  client.thread_id = runtime.options().thread_id;
  client.news = std::move(sender);
  return std::make_unique<Parcel>(std::move(receiver));
}

// False if it would have to wait and may not.
bool Ask(Runtime& runtime, const std::string& name, double number, bool shared, bool may_wait,
         bool steal) {
  auto& client = runtime.State<Client>();
  if (client.news == nullptr) return false;
  Table& table = TheTable();
  const std::scoped_lock lock(table.mutex);
  const auto entry = table.resources.try_emplace(name).first;
  Resource& resource = entry->second;
  const Request request = {.client = &client, .number = number, .shared = shared};
  if (steal) {
    for (const Request& holder : std::exchange(resource.held, {})) {
      holder.client->news->Post(Cargo(-holder.number));
    }
    resource.waiting.push_front(request);
  } else if (may_wait || (resource.waiting.empty() && resource.IsFreeFor(shared))) {
    resource.waiting.push_back(request);
  } else {
    return false;
  }
  GrantWaiting(table.resources, entry);
  return true;
}

// Releases the lock, or withdraws the request for it.
void GiveUp(Runtime& runtime, const std::string& name, double number) {
  auto matches = [client = &runtime.State<Client>(), number](const Request& request) {
    return request.client == client && request.number == number;
  };
  Table& table = TheTable();
  const std::scoped_lock lock(table.mutex);
  const auto entry = table.resources.find(name);
  if (entry == table.resources.end()) return;
  if (std::erase_if(entry->second.held, matches) == 0) {
    std::erase_if(entry->second.waiting, matches);
  }
  GrantWaiting(table.resources, entry);
}

// Name, thread, whether it is shared, and whether it is held.
std::vector<std::tuple<std::string, int, bool, bool>> Query() {
  std::vector<std::tuple<std::string, int, bool, bool>> rows;
  Table& table = TheTable();
  const std::scoped_lock lock(table.mutex);
  for (const auto& [name, resource] : table.resources) {
    for (const Request& request : resource.held) {
      rows.emplace_back(name, request.client->thread_id, request.shared, true);
    }
    for (const Request& request : resource.waiting) {
      rows.emplace_back(name, request.client->thread_id, request.shared, false);
    }
  }
  return rows;
}

constexpr Binding kFunctions[] = {Bind<&Connect>("connect"), Bind<&Ask>("ask"),
                                  Bind<&GiveUp>("giveUp"), Bind<&Query>("query")};
const Facility kLocks("locks", kFunctions);

}  // namespace
}  // namespace gyre::threads
