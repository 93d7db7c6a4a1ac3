#include "src/modules/inspector/session.h"

#include <v8-debug.h>

#include <atomic>
#include <utility>

#include "src/modules/inspector/agent.h"
#include "src/modules/inspector/library.h"
#include "src/modules/inspector/workers.h"

namespace gyre::inspector {
namespace {

std::string IgnoreList(const std::string& patterns, bool skips_anonymous) {
  return R"({"id":0,"method":"Debugger.setBlackboxPatterns","params":{"patterns":)" + patterns +
         R"(,"skipAnonymous":)" + (skips_anonymous ? "true}}" : "false}}");
}

// V8 cannot be told to pass over the scripts of the snapshot, so a seeking session steps through
// them, and keeps those pauses to itself.
bool IsInLibrary(v8::Isolate* isolate) {
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, 1);
  if (stack->GetFrameCount() == 0) return false;
  const v8::Local<v8::String> name = stack->GetFrame(isolate, 0)->GetScriptName();
  return !name.IsEmpty() && bind::ToUtf8(isolate, name).starts_with("node:");
}

}  // namespace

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
    if (method == "Debugger.setBlackboxPatterns") ignore_list_ = message;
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

void Session::DispatchSilently(const std::string& message) {
  is_silent_ = true;
  engine_->dispatchProtocolMessage(ViewOf(message));
  is_silent_ = false;
}

void Session::PauseOutside(const std::string& patterns, std::string_view reason) {
  is_seeking_ = true;
  DispatchSilently(IgnoreList(patterns, /*skips_anonymous=*/true));
  engine_->schedulePauseOnNextStatement(ViewOf(reason), {});
}

void Session::StopSeeking() {
  if (!is_seeking_) return;
  if (IsInLibrary(agent_.runtime().isolate())) {
    DispatchSilently(R"({"id":0,"method":"Debugger.stepInto"})");
    return;
  }
  is_seeking_ = false;
  DispatchSilently(ignore_list_.empty() ? IgnoreList("[]", false) : ignore_list_);
}

void Session::TellOfWaiting() {
  if (hears_of_waiting_) Send(Notification("NodeRuntime.waitingForDebugger"));
}

void Session::Send(std::string message) {
  if (closed_ || is_silent_) return;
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
  std::string text = ToUtf8(message->string());
  if (is_seeking_) {
    const bool pauses = text.starts_with(R"({"method":"Debugger.paused")");
    if (pauses && IsInLibrary(agent_.runtime().isolate())) return;
    if (text.starts_with(R"({"method":"Debugger.resumed")")) return;
  }
  Send(std::move(text));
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
