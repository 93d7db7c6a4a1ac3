#include "src/modules/inspector/session.h"

#include <atomic>
#include <utility>

#include "src/modules/inspector/agent.h"
#include "src/modules/inspector/library.h"
#include "src/modules/inspector/workers.h"

namespace gyre::inspector {

Session::Session(Agent& agent, SessionId id, Client client, Sink sink)
    : agent_(agent),
      id_(id),
      client_(client),
      sink_(std::move(sink)),
      workers_(std::make_unique<WorkerSessions>(*this)),
      engine_(agent.Open(*this)) {}

Session::~Session() { closed_ = true; }

SessionId Session::NewId() {
  static std::atomic<SessionId> last_id = 0;
  return ++last_id;
}

void Session::Dispatch(const std::string& message) {
  ++calls_;
  const Command command(agent_.runtime().isolate(), message);
  if (!workers_->Answer(command, message) && !AnswerNodeRuntime(command)) {
    const std::string method = command.method();
    agent_.PrepareFor(method);
    // V8 also words the complaint about a message that nobody understands.
    if (v8_inspector::V8InspectorSession::canDispatchMethod(ViewOf(method)) ||
        !AskLibrary(message)) {
      engine_->dispatchProtocolMessage(ViewOf(message));
    }
  }
  --calls_;
}

bool Session::AnswerNodeRuntime(const Command& command) {
  const std::string method = command.method();
  if (method == "NodeRuntime.notifyWhenWaitingForDisconnect") {
    retains_context_ = command.Parameter<bool>("enabled").value_or(false);
  } else if (method == "NodeRuntime.enable" || method == "NodeRuntime.disable") {
    hears_of_waiting_ = method == "NodeRuntime.enable";
    if (agent_.is_waiting()) TellOfWaiting();
  } else {
    return false;
  }
  Send(Success(command));
  return true;
}

bool Session::AskLibrary(const std::string& message) {
  Runtime& runtime = agent_.runtime();
  const auto reply = bind::FromJs<std::string>::Convert(
      runtime.isolate(), Library::Of(runtime).Call("answer", id_, message));
  if (reply) Send(*reply);
  return reply.has_value();
}

void Session::TellOfWaiting() {
  if (hears_of_waiting_) Send(Notification("NodeRuntime.waitingForDebugger"));
}

void Session::Send(std::string message) {
  if (closed_) return;
  ++calls_;
  sink_(std::move(message));
  --calls_;
}

void Session::Close() {
  closed_ = true;
  workers_->DetachAll();
  engine_->stop();
}

void Session::sendResponse(int /*call_id*/, std::unique_ptr<v8_inspector::StringBuffer> message) {
  Send(ToUtf8(message->string()));
}

void Session::sendNotification(std::unique_ptr<v8_inspector::StringBuffer> message) {
  Send(ToUtf8(message->string()));
}

Link::Link(std::shared_ptr<Mailroom> target, Client client, Sink sink)
    : target_(std::move(target)) {
  target_->Post([id = id_, client, sink = std::move(sink)](Runtime& runtime) mutable {
    Agent::Of(runtime).Connect(id, client, std::move(sink));
  });
}

Link::~Link() {
  target_->Post([id = id_](Runtime& runtime) { Agent::Of(runtime).Disconnect(id); });
}

void Link::Send(std::string message) {
  target_->Post([id = id_, message = std::move(message)](Runtime& runtime) {
    if (Session* session = Agent::Of(runtime).Find(id)) session->Dispatch(message);
  });
}

}  // namespace gyre::inspector
