#include "src/modules/inspector/agent.h"

#include <unistd.h>
#include <v8-message.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "src/modules/inspector/async_stacks.h"
#include "src/modules/inspector/library.h"
#include "src/runtime/debugger_hooks.h"

namespace gyre::inspector {
namespace {

constexpr int kContextGroup = 1;

// A loop's observers must outlive it, which its runtime's state does not.
thread_local AsyncStacks g_async_stacks;

using Slot = std::unique_ptr<Agent>;

std::string MainContextName(const Options& options) {
  if (options.thread_id != 0) return absl::StrFormat("Worker[%d]", options.thread_id);
  return absl::StrFormat("%s[%d]", options.argv0, getpid());
}

}  // namespace

Agent::Agent(Runtime& runtime)
    : runtime_(runtime), engine_(v8_inspector::V8Inspector::create(runtime.isolate(), this)) {}

Agent::~Agent() {
  const v8::HandleScope scope(runtime_.isolate());
  sessions_.clear();
  closed_sessions_.clear();
  g_async_stacks.ReportTo(nullptr);
  DebuggerHooks::shows_uncaught = false;
  engine_.reset();
}

Agent& Agent::Of(Runtime& runtime) {
  Slot& agent = runtime.State<Slot>();
  if (agent == nullptr) {
    agent = std::make_unique<Agent>(runtime);
    agent->AddContext(runtime.context(), MainContextName(runtime.options()), "");
  }
  return *agent;
}

Agent* Agent::IfAny(Runtime& runtime) { return runtime.State<Slot>().get(); }

void Agent::NumberMainContext(Runtime& runtime) {
  Agent(runtime).AddContext(runtime.isolate()->GetCurrentContext(), "", "");
}

void Agent::AddContext(v8::Local<v8::Context> context, std::string_view name,
                       std::string_view origin) {
  const bool is_main = context == runtime_.context();
  engine_->contextCreated(
      {.context = context,
       .group = kContextGroup,
       .name = FromUtf8(name)->string(),
       .origin = FromUtf8(origin)->string(),
       .auxiliary_json = ViewOf(is_main ? R"({"isDefault":true})" : R"({"isDefault":false})")});
}

void Agent::Connect(SessionId id, Client client, Sink sink) {
  sessions_[id] = std::make_unique<Session>(*this, id, client, std::move(sink));
}

std::unique_ptr<v8_inspector::V8InspectorSession> Agent::Open(Session& session) {
  using Engine = v8_inspector::V8Inspector;
  // Otherwise the program would start only when every client has said so.
  return engine_->connect(kContextGroup, &session, {}, Engine::kFullyTrusted,
                          Engine::kNotWaitingForDebugger);
}

void Agent::Disconnect(SessionId id) {
  auto entry = sessions_.extract(id);
  if (entry.empty()) return;
  std::unique_ptr<Session>& session = entry.mapped();
  session->Close();
  if (session->client() == Client::kParent) StopWaiting();
  if (!session->is_busy()) return;
  closed_sessions_.push_back(std::move(session));
  runtime_.loop().inbox().Post([this] {
    const v8::HandleScope scope(runtime_.isolate());
    closed_sessions_.clear();
  });
}

Session* Agent::Find(SessionId id) {
  const auto found = sessions_.find(id);
  return found != sessions_.end() ? found->second.get() : nullptr;
}

bool Agent::Has(Client client) const {
  return std::ranges::any_of(
      sessions_, [client](const auto& entry) { return entry.second->client() == client; });
}

// A client may connect or disconnect as it is told of something.
void Agent::ForEachSession(absl::FunctionRef<void(Session&)> visit) {
  for (auto next = sessions_.begin(); next != sessions_.end();) {
    const SessionId id = next->first;
    visit(*next->second);
    next = sessions_.upper_bound(id);
  }
}

// No pause can be pending before Debugger.enable, so none can strike the library here.
void Agent::PrepareFor(std::string_view method) {
  if (is_debugging_) return;
  const bool debugs = method == "Debugger.enable";
  if (debugs || method == "Runtime.enable" || method == "Console.enable") {
    Library::Of(runtime_).Call("prepareConsole");
  }
  if (!debugs) return;
  is_debugging_ = true;
  DebuggerHooks::shows_uncaught = true;
  // With no listener, V8 would print each of those.
  runtime_.isolate()->AddMessageListener([](v8::Local<v8::Message>, v8::Local<v8::Value>) {});
  runtime_.loop().AddObserver(g_async_stacks);
  Library::Of(runtime_).Call("observeQueues");
}

void Agent::Hold(absl::FunctionRef<bool()> is_done) {
  if (is_done()) return;
  auto& on_hold = runtime_.State<DebuggerHooks>().on_hold;
  if (on_hold) on_hold(true);
  Mailroom::Of(runtime_)->ServeUntil(is_done);
  if (on_hold) on_hold(false);
}

void Agent::WaitForDebugger() {
  is_waiting_ = true;
  ForEachSession(&Session::TellOfWaiting);
  Hold([this] { return !is_waiting_; });
}

void Agent::runMessageLoopOnPause(int /*group*/) {
  is_paused_ = true;
  ForEachSession(&Session::StopSeeking);
  Hold([this] {
    return !is_paused_ ||
           !(Has(Client::kSocket) || Has(Client::kParent) || Has(Client::kOtherThread));
  });
  if (!runtime_.can_call_js()) runtime_.isolate()->TerminateExecution();
}

void Agent::PauseInNextCall(std::string_view reason) {
  ForEachSession([reason](Session& session) {
    session.engine().schedulePauseOnNextStatement(ViewOf(reason), {});
  });
}

void Agent::PauseOutside(const std::vector<std::string>& patterns, std::string_view reason) {
  std::string list;
  for (const std::string& pattern : patterns) list += (list.empty() ? "" : ",") + Quote(pattern);
  ForEachSession([&](Session& session) { session.PauseOutside("[" + list + "]", reason); });
}

void Agent::ReportException(v8::Local<v8::Value> error) {
  const v8::Local<v8::Context> context = runtime_.context();
  const v8::Local<v8::Message> place = v8::Exception::CreateMessage(runtime_.isolate(), error);
  const auto url =
      bind::FromJs<std::string>::Convert(runtime_.isolate(), place->GetScriptResourceName());
  engine_->exceptionThrown(context, ViewOf("Uncaught"), error, {},
                           FromUtf8(url.value_or(""))->string(),
                           place->GetLineNumber(context).FromMaybe(0), place->GetStartColumn() + 1,
                           nullptr, place->GetScriptOrigin().ScriptId());
}

bool Agent::IsContextRetained() const {
  return std::ranges::any_of(sessions_,
                             [](const auto& entry) { return entry.second->retains_context(); });
}

void Agent::WaitForDisconnect() {
  if (!Has(Client::kSocket) && !Has(Client::kParent)) return;
  ForEachSession([](Session& session) {
    if (session.retains_context()) session.Send(Notification("NodeRuntime.waitingForDisconnect"));
  });
  Hold([this] { return !IsContextRetained(); });
  engine_->contextDestroyed(runtime_.context());
  Hold([this] { return !Has(Client::kSocket); });
}

v8::Local<v8::Context> Agent::ensureDefaultContextInGroup(int /*group*/) {
  return runtime_.context();
}

void Agent::installAdditionalCommandLineAPI(v8::Local<v8::Context> context,
                                            v8::Local<v8::Object> api) {
  const v8::Local<v8::Value> require = Library::Of(runtime_).console_require();
  if (require.IsEmpty()) return;
  std::ignore =
      api->CreateDataProperty(context, bind::Intern(runtime_.isolate(), "require"), require);
}

// The real clock, since reading a simulated one would move it.
double Agent::currentTimeMS() { return loop::World().WallTimeMs(); }

// V8 would draw these from the generator that a seed fixes.
int64_t Agent::generateUniqueId() {
  int64_t id = 0;
  loop::World().FillRandom({reinterpret_cast<uint8_t*>(&id), sizeof(id)});
  return id;
}

void Agent::startRepeatingTimer(double interval_s, TimerCallback callback, void* data) {
  const int number = timers_[data] = ++timers_started_;
  auto fire = [this, interval_s, callback, data, number] {
    const auto timer = timers_.find(data);
    if (timer == timers_.end() || timer->second != number) return;
    startRepeatingTimer(interval_s, callback, data);
    const v8::HandleScope scope(runtime_.isolate());
    callback(data);
  };
  runtime_.loop().inbox().Post(fire, interval_s * 1000);
}

void Agent::maxAsyncCallStackDepthChanged(int depth) {
  g_async_stacks.ReportTo(depth > 0 ? engine_.get() : nullptr);
}

std::unique_ptr<v8_inspector::StringBuffer> Agent::resourceNameToUrl(
    const v8_inspector::StringView& name) {
  const std::string path = ToUtf8(name);
  return path.starts_with('/') ? FromUtf8(FileUrl(path)) : nullptr;
}

}  // namespace gyre::inspector
