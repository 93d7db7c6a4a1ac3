#include "src/trace/session.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "src/base/status.h"
#include "src/runtime/engine.h"
#include "src/trace/chrome_sink.h"
#include "src/trace/page.h"
#include "src/trace/promise_jobs.h"
#include "src/trace/recorder.h"
#include "src/trace/signals.h"
#include "src/trace/stacks.h"
#include "src/trace/text_sink.h"
#include "src/trace/watchdog.h"
#include "src/trace/why_alive.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr int kDefaultBlockedMs = 100;

// What watches one loop.
struct Session {
  std::string subject;  // "process 7" or "worker 1".
  std::optional<Stacks> stacks;
  std::unique_ptr<Sink> sink;
  std::optional<Recorder> recorder;
  std::optional<PromiseJobs> promise_jobs;
  std::optional<WhyAlive> why_alive;
  std::optional<Watchdog> watchdog;
  std::recursive_timed_mutex lock;  // A worker's: see HoldSignalsWith().
};

Session* main_session = nullptr;
thread_local Session* session = nullptr;  // V8's promise hook takes no argument of ours.

// The sessions of the workers that are running, by thread id.
std::timed_mutex workers_mutex;
std::map<int, Session*>& Workers() {
  static auto* const workers = new std::map<int, Session*>();
  return *workers;
}

// Skips a worker that is stuck on a full stderr, or on something that the stopped main thread
// holds.
void ForEachWorker(absl::FunctionRef<void(Session&)> action) {
  constexpr std::chrono::milliseconds kPatience(500);
  const std::unique_lock all(workers_mutex, kPatience);
  if (!all) return;
  for (const auto& [id, worker] : Workers()) {
    if (const std::unique_lock one(worker->lock, kPatience); one) action(*worker);
  }
}

void PrintWhyAlive(int signal) {
  if (!main_session->why_alive || !WhyAlive::Answers(signal)) return;
  main_session->why_alive->Print(main_session->subject);
  ForEachWorker([](Session& worker) { worker.why_alive->Print(worker.subject); });
}

void FinishWorkers() {
  ForEachWorker([](Session& worker) { worker.recorder->Finish("ended with the process"); });
}

// Ties the workers' traces to the main loop's signals and end.
struct MainLoopWatch final : loop::Observer {
  void SignalCaught(int signal) override { PrintWhyAlive(signal); }
  void Exiting(int /*status*/) override { FinishWorkers(); }
};

// A worker's session may be read from outside from its start until its exit.
struct WorkerLoopWatch final : loop::Observer {
  explicit WorkerLoopWatch(int thread_id) : id(thread_id) {}

  void PhaseStarted(loop::Phase phase) override {
    if (phase != loop::Phase::kEntry) return;
    const std::scoped_lock lock(workers_mutex);
    Workers()[id] = session;
  }
  void Exiting(int /*status*/) override {
    const std::scoped_lock lock(workers_mutex);
    Workers().erase(id);
  }

  const int id;
};

void OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                   v8::Local<v8::Value> parent) {
  if (session->promise_jobs) session->promise_jobs->OnHook(type, promise, parent);
  if (!session->watchdog) return;
  if (type == v8::PromiseHookType::kInit) session->watchdog->ReportIfStarved();
  if (type == v8::PromiseHookType::kBefore) session->watchdog->PromiseJobStarted();
  if (type == v8::PromiseHookType::kAfter) session->watchdog->Left();
}

void OnSignal(int signal) {
  PrintWhyAlive(signal);
  if (main_session->why_alive && signal == SIGUSR2) return;
  FinishWorkers();
  constexpr std::pair<int, const char*> kNames[] = {
      {SIGHUP, "SIGHUP"}, {SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGUSR2, "SIGUSR2"}};
  for (const auto& [number, name] : kNames) {
    if (number == signal) main_session->recorder->Finish(name);
  }
}

bool WantsPage(const Flag* trace) {
  return trace != nullptr && absl::EndsWithIgnoreCase(trace->value.value_or(""), ".html");
}

std::string ProgramName(const Options& options) {
  if (options.thread_id != 0) return session->subject;
  if (options.Find("--eval") != nullptr) return "[eval]";
  if (options.Find("--test") != nullptr) return "--test";
  if (options.arguments.empty() || options.arguments.front() == "-") return "[stdin]";
  return session->stacks->DisplayName(options.arguments.front());
}

StatusOr<std::unique_ptr<Sink>> OpenSink(const Runtime& runtime, const Flag* trace) {
  if (trace == nullptr) return std::make_unique<Sink>();
  if (!trace->value) return std::make_unique<TextSink>();
  std::string path = *trace->value;
  if (const int id = runtime.options().thread_id; id != 0) {
    path.insert(path.rfind('.'), absl::StrCat(".worker-", id));
  }
  const std::string program = ProgramName(runtime.options());
  if (WantsPage(trace)) return OpenPageSink(runtime.image(), path, program);
  if (absl::EndsWithIgnoreCase(path, ".json")) return OpenChromeSink(path, program);
  return Status::Error(
      absl::StrCat("--trace-loop needs a file name that ends in .json or .html, not ", path));
}

void StartRecorder(Runtime& runtime, std::unique_ptr<Sink> sink, bool page, bool why_alive) {
  session->sink = std::move(sink);
  Recorder& recorder =
      session->recorder.emplace(runtime.loop(), *session->stacks, *session->sink,
                                Recorder::Settings{.program = ProgramName(runtime.options()),
                                                   .whole_stacks = why_alive || page});
  runtime.loop().AddObserver(recorder);
  session->promise_jobs.emplace(runtime.isolate(), recorder);
  if (why_alive) runtime.loop().AddObserver(session->why_alive.emplace(recorder));
}

// A worker joins the main loop's trace where the format has room for it, and otherwise gets a file
// of its own. Its session lasts until its thread ends, and so outlives its loop.
void TraceWorker(Runtime& runtime, const Flag* trace, uint64_t main_start_ns) {
  const int id = runtime.options().thread_id;
  thread_local Session own;
  thread_local WorkerLoopWatch watch(id);
  session = &own;
  own.subject = absl::StrCat("worker ", id);
  HoldSignalsWith(own.lock);
  own.stacks.emplace(runtime.isolate(),
                     Stacks::Settings{.internals = main_session->stacks->shows_internals(),
                                      .sources = WantsPage(trace)});
  const double later_by = static_cast<double>(runtime.loop().start_ns() - main_start_ns) / 1000;
  StatusOr<std::unique_ptr<Sink>> sink = main_session->sink->ForWorker(id, later_by);
  if (*sink == nullptr) sink = OpenSink(runtime, trace);
  if (!sink.ok()) {
    Report(absl::StrCat("gyre: ", sink.status().message(), "; ", own.subject, " is not traced\n"));
    return;
  }
  runtime.loop().AddObserver(watch);
  StartRecorder(runtime, *std::move(sink), WantsPage(trace), main_session->why_alive.has_value());
  runtime.isolate()->SetPromiseHook(OnPromiseHook);
}

Status TraceMainLoop(Runtime& runtime, const Flag* trace, bool why_alive) {
  StatusOr<std::unique_ptr<Sink>> sink = OpenSink(runtime, trace);
  if (!sink.ok()) return sink.status();
  static MainLoopWatch watch;
  runtime.loop().AddObserver(watch);
  StartRecorder(runtime, *std::move(sink), WantsPage(trace), why_alive);
  AnswerSignals({SIGHUP, SIGINT, SIGTERM, SIGUSR2}, why_alive ? SIGUSR2 : 0, OnSignal);
  runtime.engine().OnWorker([trace, start_ns = runtime.loop().start_ns()](Runtime& worker) {
    TraceWorker(worker, trace, start_ns);
  });
  return {};
}

}  // namespace

Status StartTracing(Runtime& runtime) {
  const Options& options = runtime.options();
  const Flag* trace = options.Find("--trace-loop");
  const Flag* blocked = options.Find("--warn-blocked");
  const bool why_alive = options.Find("--why-alive") != nullptr;
  const bool internals = options.Find("--trace-internals") != nullptr;
  if (trace == nullptr && blocked == nullptr && !why_alive) {
    if (!internals) return {};
    return Status::Error("--trace-internals needs --trace-loop, --why-alive or --warn-blocked");
  }
  int limit_ms = kDefaultBlockedMs;
  if (blocked != nullptr && blocked->value &&
      (!absl::SimpleAtoi(*blocked->value, &limit_ms) || limit_ms < 1)) {
    return Status::Error(absl::StrCat(
        "--warn-blocked needs a whole number of milliseconds above 0, not ", *blocked->value));
  }

  session = main_session = new Session();
  session->subject = absl::StrCat("process ", getpid());
  Stacks& stacks = session->stacks.emplace(
      runtime.isolate(), Stacks::Settings{.internals = internals, .sources = WantsPage(trace)});
  if (trace != nullptr || why_alive) {
    if (Status status = TraceMainLoop(runtime, trace, why_alive); !status.ok()) return status;
  }
  if (blocked != nullptr) {
    const std::chrono::milliseconds limit(limit_ms);
    runtime.loop().AddObserver(session->watchdog.emplace(stacks, limit));
  }
  runtime.isolate()->SetPromiseHook(OnPromiseHook);
  return {};
}

}  // namespace gyre::trace
