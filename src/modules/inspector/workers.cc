#include "src/modules/inspector/workers.h"

#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "src/modules/inspector/agent.h"

namespace gyre::inspector {
namespace {

struct Follower {
  std::shared_ptr<Mailroom> mailroom;
  bool waits;
};

struct Register {
  // Never destroyed, as workers may still run while the process ends.
  static Register& Get() {
    static auto* const instance = new Register();
    return *instance;
  }

  std::mutex mutex;
  std::map<int, WorkerInfo> workers;
  std::map<SessionId, Follower> followers;
};

void Release(const WorkerInfo& worker) {
  worker.mailroom->Post([](Runtime& runtime) { Agent::Of(runtime).StopWaiting(); });
}

}  // namespace

bool EnlistWorker(const WorkerInfo& worker) {
  Register& all = Register::Get();
  const std::scoped_lock lock(all.mutex);
  all.workers[worker.thread_id] = worker;
  bool waits = false;
  for (const auto& [id, follower] : all.followers) waits = waits || follower.waits;
  for (const auto& [id, follower] : all.followers) {
    follower.mailroom->Post([id, worker, waits](Runtime& runtime) {
      Session* session = Agent::Of(runtime).Find(id);
      session != nullptr ? session->workers().Attach(worker, waits) : Release(worker);
    });
  }
  return waits;
}

void DelistWorker(int thread_id) {
  Register& all = Register::Get();
  const std::scoped_lock lock(all.mutex);
  if (all.workers.erase(thread_id) == 0) return;
  for (const auto& [id, follower] : all.followers) {
    follower.mailroom->Post([id, thread_id](Runtime& runtime) {
      Session* session = Agent::Of(runtime).Find(id);
      if (session != nullptr) session->workers().Detach(std::to_string(thread_id));
    });
  }
}

std::vector<WorkerInfo> ListWorkers() {
  Register& all = Register::Get();
  const std::scoped_lock lock(all.mutex);
  std::vector<WorkerInfo> workers;
  workers.reserve(all.workers.size());
  for (const auto& [id, worker] : all.workers) workers.push_back(worker);
  return workers;
}

bool WorkerSessions::Answer(const Command& command, const std::string& message) {
  if (owner_.agent().runtime().options().thread_id != 0) return false;
  const std::string method = command.method();
  const bool waits = command.Parameter<bool>("waitForDebuggerOnStart").value_or(false);
  const std::string named =
      command.session_id().value_or(command.Parameter<std::string>("sessionId").value_or(""));
  const auto link = links_.find(named);

  if (command.session_id() || method == "NodeWorker.sendMessageToWorker") {
    if (link == links_.end()) {
      owner_.Send(Failure(command, "No session with that id"));
      return true;
    }
    if (command.session_id()) {
      link->second->Send(message);
      return true;
    }
    link->second->Send(command.Parameter<std::string>("message").value_or(""));
  } else if (method == "NodeWorker.enable") {
    Follow(/*flat=*/false, waits);
  } else if (method == "Target.setAutoAttach") {
    command.Parameter<bool>("autoAttach") == true ? Follow(/*flat=*/true, waits) : DetachAll();
  } else if (method == "NodeWorker.disable") {
    DetachAll();
  } else if (method == "NodeWorker.detach" || method == "Target.detachFromTarget") {
    Detach(named);
  } else {
    return false;
  }
  owner_.Send(Success(command));
  return true;
}

void WorkerSessions::Follow(bool flat, bool waits) {
  // VS Code uses both domains, and must see each worker once.
  if (is_following_ && flat && !flat_) return;
  if (flat != flat_) DetachAll();
  flat_ = flat;
  is_following_ = true;
  {
    Register& all = Register::Get();
    const std::scoped_lock lock(all.mutex);
    all.followers[owner_.id()] = {.mailroom = Mailroom::Of(owner_.agent().runtime()),
                                  .waits = waits};
  }
  for (const WorkerInfo& worker : ListWorkers()) Attach(worker, /*is_waiting=*/false);
}

void WorkerSessions::Attach(const WorkerInfo& worker, bool is_waiting) {
  const std::string id = std::to_string(worker.thread_id);
  if (!is_following_ || links_.contains(id)) return Release(worker);
  auto relay = [home = Mailroom::Of(owner_.agent().runtime()), owner = owner_.id(),
                id](std::string message) {
    home->Post([owner, id, message = std::move(message)](Runtime& runtime) {
      if (Session* session = Agent::Of(runtime).Find(owner)) session->workers().Relay(id, message);
    });
  };
  links_[id] = std::make_unique<Link>(worker.mailroom, Client::kParent, relay);
  const std::string facts = absl::StrFormat(R"("type":"worker","title":%s,"url":%s)",
                                            Quote(worker.title), Quote(worker.url));
  const std::string info =
      flat_ ? absl::StrFormat(R"("targetInfo":{"targetId":"%s",%s,"attached":true})", id, facts)
            : absl::StrFormat(R"("workerInfo":{"workerId":"%s",%s})", id, facts);
  if (flat_) owner_.Send(Notification("Target.targetCreated", "{" + info + "}"));
  owner_.Send(Notification(
      flat_ ? "Target.attachedToTarget" : "NodeWorker.attachedToWorker",
      absl::StrFormat(R"({"sessionId":"%s",%s,"waitingForDebugger":%v})", id, info, is_waiting)));
}

void WorkerSessions::Relay(const std::string& session_id, const std::string& message) {
  if (!links_.contains(session_id)) return;
  const std::string mark = absl::StrFormat(R"({"sessionId":"%s",)", session_id);
  if (!flat_) {
    return owner_.Send(Notification("NodeWorker.receivedMessageFromWorker",
                                    mark + R"("message":)" + Quote(message) + "}"));
  }
  owner_.Send(mark + message.substr(1));
}

void WorkerSessions::Detach(const std::string& session_id) {
  if (links_.erase(session_id) == 0) return;
  owner_.Send(Notification(flat_ ? "Target.detachedFromTarget" : "NodeWorker.detachedFromWorker",
                           absl::StrFormat(R"({"sessionId":"%s"})", session_id)));
}

void WorkerSessions::DetachAll() {
  if (!std::exchange(is_following_, false)) return;
  links_.clear();
  Register& all = Register::Get();
  const std::scoped_lock lock(all.mutex);
  all.followers.erase(owner_.id());
}

}  // namespace gyre::inspector
