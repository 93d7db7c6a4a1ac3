// binding('inspector'): sessions, the server, and what a thread does for a debugger as it starts
// and ends.

#include <v8-function.h>

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/loop/devices.h"
#include "src/modules/inspector/agent.h"
#include "src/modules/inspector/library.h"
#include "src/modules/inspector/server.h"
#include "src/modules/inspector/workers.h"
#include "src/runtime/debugger_hooks.h"

namespace gyre::inspector {
namespace {

struct Connections {
  std::unique_ptr<Server> server;
  std::map<SessionId, std::unique_ptr<Link>> links;
  bool has_profiles = false;
};

// The workers that have profiles to write, also those that debuggers are not shown.
struct ProfiledWorkers {
  // Never destroyed, as workers may still run while the process ends.
  static ProfiledWorkers& Get() {
    static auto* const instance = new ProfiledWorkers();
    return *instance;
  }

  std::mutex mutex;
  // A simulated loop does not wake for its mailroom, so each has a bell too.
  std::map<std::shared_ptr<Mailroom>, std::shared_ptr<loop::Mailbox::Bell>> mailrooms;
};

// The main thread of the process, once it has started.
std::shared_ptr<Mailroom>& MainMailroom() {
  static auto* const mailroom = new std::shared_ptr<Mailroom>();
  return *mailroom;
}

void WriteProfiles(Runtime& runtime) {
  if (!std::exchange(runtime.State<Connections>().has_profiles, false)) return;
  runtime.isolate()->CancelTerminateExecution();
  Library::Of(runtime).Call("writeProfiles");
  ProfiledWorkers& workers = ProfiledWorkers::Get();
  {
    const std::scoped_lock lock(workers.mutex);
    workers.mailrooms.erase(Mailroom::Of(runtime));
  }
  loop::World::WakeBlocked();
}

// The process ends without stopping its workers.
void WriteAllProfiles(Runtime& runtime) {
  constexpr double kPatienceMs = 5000;  // One may be blocked in a system call.
  WriteProfiles(runtime);
  if (runtime.options().thread_id != 0) return;
  ProfiledWorkers& workers = ProfiledWorkers::Get();
  {
    const std::scoped_lock lock(workers.mutex);
    if (workers.mailrooms.empty()) return;
    for (const auto& [mailroom, bell] : workers.mailrooms) {
      mailroom->Post(WriteProfiles);
      bell->SetBacklog(1);
    }
  }
  const auto are_written = [&workers] {
    const std::scoped_lock lock(workers.mutex);
    return workers.mailrooms.empty();
  };
  // A simulated world gives them their turns, but a long wait on its clock would fire timeouts.
  loop::World& world = runtime.loop().world();
  if (!world.Block(are_written, 1)) world.World::Block(are_written, kPatienceMs);
}

void Finish(Runtime& runtime) {
  const v8::HandleScope scope(runtime.isolate());
  WriteAllProfiles(runtime);
  if (Agent* agent = Agent::IfAny(runtime)) {
    if (agent->Has(Client::kSocket)) Library::Of(runtime).Call("announceEnd");
    agent->WaitForDisconnect();
  }
  if (runtime.options().thread_id > 0) DelistWorker(runtime.options().thread_id);
}

void Attach(Runtime& runtime, v8::Local<v8::Function> library) {
  Library::Of(runtime).Attach(runtime.isolate(), library);
  runtime.State<DebuggerHooks>().before_exit = [&runtime] { Finish(runtime); };
  if (runtime.options().thread_id == 0) MainMailroom() = Mailroom::Of(runtime);
}

void ExpectProfiles(Runtime& runtime) {
  if (std::exchange(runtime.State<Connections>().has_profiles, true)) return;
  if (runtime.options().thread_id == 0) return;
  loop::Mailbox& alarm = runtime.loop().world().devices().NewMailbox(runtime.loop(), [] {});
  ProfiledWorkers& workers = ProfiledWorkers::Get();
  const std::scoped_lock lock(workers.mutex);
  workers.mailrooms[Mailroom::Of(runtime)] = alarm.bell();
}

// Returns whether it waited for a debugger.
bool Enlist(Runtime& runtime, std::string title, const std::string& script) {
  const bool waits = EnlistWorker({.thread_id = runtime.options().thread_id,
                                   .title = std::move(title),
                                   .url = script.starts_with('/') ? FileUrl(script) : script,
                                   .mailroom = Mailroom::Of(runtime)});
  if (waits) Agent::Of(runtime).WaitForDebugger();
  return waits;
}

// Sessions. The library hears of their messages by id.

void Deliver(Runtime& runtime, SessionId id, const std::string& message) {
  const v8::HandleScope scope(runtime.isolate());
  Library::Of(runtime).Call("receive", id, message);
}

SessionId Connect(Runtime& runtime) {
  const SessionId id = Session::NewId();
  Agent::Of(runtime).Connect(id, Client::kSameThread, [&runtime, id](const std::string& message) {
    Deliver(runtime, id, message);
  });
  return id;
}

// From the server to the thread that it serves, or from a worker to the main thread.
SessionId ConnectAcross(Runtime& runtime) {
  const SessionId id = Session::NewId();
  auto sink = [home = Mailroom::Of(runtime), id](std::string message) {
    home->Post([id, message = std::move(message)](Runtime& own) { Deliver(own, id, message); });
  };
  const std::shared_ptr<Mailroom>& served = runtime.State<ServerBrief>().target;
  runtime.State<Connections>().links[id] =
      served != nullptr ? std::make_unique<Link>(served, Client::kSocket, sink)
                        : std::make_unique<Link>(MainMailroom(), Client::kOtherThread, sink);
  return id;
}

void Send(Runtime& runtime, SessionId id, std::string message) {
  auto& links = runtime.State<Connections>().links;
  if (links.contains(id)) return links[id]->Send(std::move(message));
  if (Session* session = Agent::Of(runtime).Find(id)) session->Dispatch(message);
}

void Disconnect(Runtime& runtime, SessionId id) {
  if (runtime.State<Connections>().links.erase(id) == 0) Agent::Of(runtime).Disconnect(id);
}

// For the domains that the library answers. False once the session has ended.
bool Notify(Runtime& runtime, SessionId id, std::string message) {
  Session* session = Agent::Of(runtime).Find(id);
  if (session != nullptr) session->Send(std::move(message));
  return session != nullptr;
}

// The server.

std::string StartServer(Runtime& runtime, const std::string& settings) {
  Agent::Of(runtime);  // The console keeps its messages from now on.
  auto server = std::make_unique<Server>(runtime, settings);
  std::string url = server->url();
  if (!url.empty()) runtime.State<Connections>().server = std::move(server);
  return url;
}

void StopServer(Runtime& runtime) { runtime.State<Connections>().server = nullptr; }

void ReportListening(Runtime& runtime, const std::string& url) {
  auto& brief = runtime.State<ServerBrief>();
  if (!std::exchange(brief.is_listening, true)) brief.url.set_value(url);
}

// The inspected thread.

void WaitForDebugger(Runtime& runtime) { Agent::Of(runtime).WaitForDebugger(); }

void PauseOnStart(Runtime& runtime) { Agent::Of(runtime).PauseInNextCall("Break on start"); }

void PauseOutside(Runtime& runtime, const std::vector<std::string>& patterns,
                  const std::string& reason) {
  Agent::Of(runtime).PauseOutside(patterns, reason);
}

void ReportException(Runtime& runtime, v8::Local<v8::Value> error) {
  if (Agent* agent = Agent::IfAny(runtime)) agent->ReportException(error);
}

void SetConsoleRequire(Runtime& runtime, v8::Local<v8::Function> require) {
  Library::Of(runtime).set_console_require(require);
}

void CallBoth(const v8::FunctionCallbackInfo<v8::Value>& info) {
  const v8::Local<v8::Context> context = info.GetIsolate()->GetCurrentContext();
  v8::LocalVector<v8::Value> arguments(info.GetIsolate());
  for (int i = 0; i < info.Length(); ++i) arguments.push_back(info[i]);
  for (uint32_t i = 0; i < 2; ++i) {
    v8::Local<v8::Value> function;
    if (!info.Data().As<v8::Array>()->Get(context, i).ToLocal(&function) ||
        function.As<v8::Function>()
            ->Call(context, info.This(), info.Length(), arguments.data())
            .IsEmpty()) {
      return;
    }
  }
}

// A function that calls two others. It is native, so that a debugger blames its caller.
v8::MaybeLocal<v8::Function> Join(v8::Isolate* isolate, v8::Local<v8::Function> first,
                                  v8::Local<v8::Function> second) {
  std::array<v8::Local<v8::Value>, 2> both = {first, second};
  return v8::Function::New(isolate->GetCurrentContext(), CallBoth,
                           v8::Array::New(isolate, both.data(), both.size()), 0,
                           v8::ConstructorBehavior::kThrow);
}

constexpr Binding kFunctions[] = {
    Bind<&Agent::NumberMainContext>("numberMainContext"),
    Bind<&Attach>("attach"),
    Bind<&ListenOnSignal>("listenOnSignal"),
    Bind<&ExpectProfiles>("expectProfiles"),
    Bind<&WriteAllProfiles>("writeProfiles"),
    Bind<&Enlist>("enlist"),
    Bind<&Connect>("connect"),
    Bind<&ConnectAcross>("connectAcross"),
    Bind<&Send>("send"),
    Bind<&Disconnect>("disconnect"),
    Bind<&Notify>("notify"),
    Bind<&StartServer>("startServer"),
    Bind<&StopServer>("stopServer"),
    Bind<&ReportListening>("reportListening"),
    Bind<&WaitForDebugger>("waitForDebugger"),
    Bind<&PauseOnStart>("pauseOnStart"),
    Bind<&PauseOutside>("pauseOutside"),
    Bind<&ReportException>("reportException"),
    Bind<&SetConsoleRequire>("setConsoleRequire"),
    Bind<&Join>("join"),
};
const Facility kInspector("inspector", kFunctions);

}  // namespace
}  // namespace gyre::inspector
