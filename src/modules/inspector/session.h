// One client's conversation with one thread. V8 answers its own domains; this adds those that
// debuggers expect of Node. It belongs to the thread's Agent, and only that thread uses it.

#ifndef GYRE_SRC_MODULES_INSPECTOR_SESSION_H_
#define GYRE_SRC_MODULES_INSPECTOR_SESSION_H_

#include <memory>
#include <string>

#include "absl/functional/any_invocable.h"
#include "src/modules/inspector/mailroom.h"
#include "src/modules/inspector/protocol.h"

namespace gyre::inspector {

class Agent;
class WorkerSessions;

using SessionId = int;
// Takes each message for the client, on the inspected thread.
using Sink = absl::AnyInvocable<void(std::string)>;

enum class Client : uint8_t {
  kSameThread,   // It can do nothing while the thread is paused, so a pause does not wait for it.
  kOtherThread,  // A worker that looks at the main thread.
  kParent,       // A session with the main thread, which looks at a worker.
  kSocket,       // The thread waits for it to leave before ending.
};

class Session : public v8_inspector::V8Inspector::Channel {
 public:
  Session(Agent& agent, SessionId id, Client client, Sink sink);
  ~Session() override;

  static SessionId NewId();

  void Dispatch(const std::string& message);
  void Send(std::string message);
  // Nothing more is sent. The object must live on while it is_busy().
  void Close();
  bool is_busy() const { return calls_ > 0; }

  // Has V8 pause in the next script whose URL matches none of `patterns`, a JSON list.
  void PauseOutside(const std::string& patterns, std::string_view reason);
  // Puts back the client's own list of scripts to pass over.
  void StopSeeking();

  void TellOfWaiting();
  // Whether the client has asked to keep the context after the program's end.
  bool retains_context() const { return retains_context_; }

  Agent& agent() const { return agent_; }
  SessionId id() const { return id_; }
  Client client() const { return client_; }
  v8_inspector::V8InspectorSession& engine() const { return *engine_; }
  WorkerSessions& workers() const { return *workers_; }

 private:
  void sendResponse(int call_id, std::unique_ptr<v8_inspector::StringBuffer> message) override;
  void sendNotification(std::unique_ptr<v8_inspector::StringBuffer> message) override;
  bool AnswerNodeRuntime(const Command& command);
  void DispatchSilently(const std::string& message);
  bool AskLibrary(const std::string& message);

  Agent& agent_;
  const SessionId id_;
  const Client client_;
  Sink sink_;
  int calls_ = 0;
  bool closed_ = false;
  bool is_silent_ = false;
  bool is_seeking_ = false;
  std::string ignore_list_;  // The client's last Debugger.setBlackboxPatterns.
  bool hears_of_waiting_ = false;
  bool retains_context_ = false;
  std::unique_ptr<WorkerSessions> workers_;
  std::unique_ptr<v8_inspector::V8InspectorSession> engine_;
};

// The client's end of a session with another thread, which lasts as long as this object.
class Link {
 public:
  Link(std::shared_ptr<Mailroom> target, Client client, Sink sink);
  Link(const Link&) = delete;
  ~Link();

  void Send(std::string message);

 private:
  const std::shared_ptr<Mailroom> target_;
  const SessionId id_ = Session::NewId();
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_SESSION_H_
