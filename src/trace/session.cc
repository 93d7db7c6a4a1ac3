#include "src/trace/session.h"

#include <csignal>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "src/base/status.h"
#include "src/trace/chrome_sink.h"
#include "src/trace/page.h"
#include "src/trace/promise_jobs.h"
#include "src/trace/recorder.h"
#include "src/trace/signals.h"
#include "src/trace/stacks.h"
#include "src/trace/text_sink.h"
#include "src/trace/watchdog.h"
#include "src/trace/why_alive.h"

namespace gyre::trace {
namespace {

constexpr int kDefaultBlockedMs = 100;

struct Session {
  std::optional<Stacks> stacks;
  std::unique_ptr<Sink> sink;
  std::optional<Recorder> recorder;
  std::optional<PromiseJobs> promise_jobs;
  std::optional<WhyAlive> why_alive;
  std::optional<Watchdog> watchdog;
};

Session* session = nullptr;  // V8's promise hook takes no argument of ours.

void OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                   v8::Local<v8::Value> parent) {
  if (session->promise_jobs) session->promise_jobs->OnHook(type, promise, parent);
  if (!session->watchdog) return;
  if (type == v8::PromiseHookType::kInit) session->watchdog->ReportIfStarved();
  if (type == v8::PromiseHookType::kBefore) session->watchdog->PromiseJobStarted();
  if (type == v8::PromiseHookType::kAfter) session->watchdog->Left();
}

void OnSignal(int signal) {
  if (session->why_alive && WhyAlive::Answers(signal)) session->why_alive->Print();
  if (session->why_alive && signal == SIGUSR2) return;
  constexpr std::pair<int, const char*> kNames[] = {
      {SIGHUP, "SIGHUP"}, {SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGUSR2, "SIGUSR2"}};
  for (const auto& [number, name] : kNames) {
    if (number == signal) session->recorder->Finish(name);
  }
}

bool WantsPage(const Flag* trace) {
  return trace != nullptr && absl::EndsWithIgnoreCase(trace->value.value_or(""), ".html");
}

std::string ProgramName(const Options& options) {
  if (options.Find("--eval") != nullptr) return "[eval]";
  if (options.Find("--test") != nullptr) return "--test";
  if (options.arguments.empty() || options.arguments.front() == "-") return "[stdin]";
  return session->stacks->DisplayName(options.arguments.front());
}

StatusOr<std::unique_ptr<Sink>> OpenSink(const Runtime& runtime, const Flag* trace) {
  if (trace == nullptr) return std::make_unique<Sink>();
  if (!trace->value) return std::make_unique<TextSink>();
  const std::string& path = *trace->value;
  const std::string program = ProgramName(runtime.options());
  if (WantsPage(trace)) return OpenPageSink(runtime.image(), path, program);
  if (absl::EndsWithIgnoreCase(path, ".json")) return OpenChromeSink(path, program);
  return Status::Error(
      absl::StrCat("--trace-loop needs a file name that ends in .json or .html, not ", path));
}

Status StartRecorder(Runtime& runtime, const Flag* trace, bool why_alive) {
  StatusOr<std::unique_ptr<Sink>> sink = OpenSink(runtime, trace);
  if (!sink.ok()) return sink.status();
  session->sink = *std::move(sink);
  Recorder& recorder =
      session->recorder.emplace(runtime.loop(), *session->stacks, *session->sink,
                                Recorder::Settings{.program = ProgramName(runtime.options()),
                                                   .whole_stacks = why_alive || WantsPage(trace)});
  runtime.loop().AddObserver(recorder);
  session->promise_jobs.emplace(runtime.isolate(), recorder);
  if (why_alive) runtime.loop().AddObserver(session->why_alive.emplace(recorder));
  AnswerSignals({SIGHUP, SIGINT, SIGTERM, SIGUSR2}, why_alive ? SIGUSR2 : 0, OnSignal);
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

  session = new Session();
  Stacks& stacks = session->stacks.emplace(
      runtime.isolate(), Stacks::Settings{.internals = internals, .sources = WantsPage(trace)});
  if (trace != nullptr || why_alive) {
    if (Status status = StartRecorder(runtime, trace, why_alive); !status.ok()) return status;
  }
  if (blocked != nullptr) {
    const std::chrono::milliseconds limit(limit_ms);
    runtime.loop().AddObserver(session->watchdog.emplace(stacks, limit));
  }
  runtime.isolate()->SetPromiseHook(OnPromiseHook);
  return {};
}

}  // namespace gyre::trace
