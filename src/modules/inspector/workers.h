// Lets a session with the main thread reach every worker of the process. VS Code asks through the
// NodeWorker domain, which wraps each message in another. Chrome asks through the Target domain,
// which only marks each with the worker's session.

#ifndef GYRE_SRC_MODULES_INSPECTOR_WORKERS_H_
#define GYRE_SRC_MODULES_INSPECTOR_WORKERS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/modules/inspector/session.h"

namespace gyre::inspector {

struct WorkerInfo {
  int thread_id;
  std::string title;
  std::string url;
  std::shared_ptr<Mailroom> mailroom;
};

// The process's list of workers. Any thread.
// Returns whether a client wants the worker to wait for it.
bool EnlistWorker(const WorkerInfo& worker);
void DelistWorker(int thread_id);
std::vector<WorkerInfo> ListWorkers();

// One session's links to workers.
class WorkerSessions {
 public:
  explicit WorkerSessions(Session& owner) : owner_(owner) {}
  ~WorkerSessions() { DetachAll(); }

  // False if the command has nothing to do with workers.
  bool Answer(const Command& command, const std::string& message);
  void Attach(const WorkerInfo& worker, bool is_waiting);
  void Detach(const std::string& session_id);
  void DetachAll();

 private:
  void Follow(bool flat, bool waits);
  void Relay(const std::string& session_id, const std::string& message);

  Session& owner_;
  bool is_following_ = false;
  bool flat_ = false;                                   // Whether it asked through Target.
  std::map<std::string, std::unique_ptr<Link>> links_;  // By thread id, which names the session.
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_WORKERS_H_
