#include "src/trace/session.h"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "src/runtime/engine.h"
#include "src/trace/chrome_sink.h"
#include "src/trace/page.h"
#include "src/trace/request.h"
#include "src/trace/roll_call.h"
#include "src/trace/signals.h"
#include "src/trace/text_sink.h"
#include "src/trace/watchers.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

std::string ProgramName(const Options& options) {
  if (options.thread_id != 0) return absl::StrCat("worker ", options.thread_id);
  if (options.Find("--exec") != nullptr) return absl::StrJoin(options.arguments, " ");
  if (options.Find("--eval") != nullptr) return "[eval]";
  if (options.Find("--test") != nullptr) return "--test";
  if (options.arguments.empty() || options.arguments.front() == "-") return "[stdin]";
  std::error_code ignored;
  const std::string directory = std::filesystem::current_path(ignored) / "";
  return std::string(absl::StripPrefix(PathOf(options.arguments.front()), directory));
}

bool SharesStderrWith(int pid) {
  struct stat ours = {};
  struct stat theirs = {};
  return fstat(STDERR_FILENO, &ours) == 0 &&
         stat(absl::StrCat("/proc/", pid, "/fd/2").c_str(), &theirs) == 0 &&
         ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

// The process's part in the tracing. It observes the main loop for its signals and its end.
class Session final : public loop::Observer {
 public:
  explicit Session(TraceRequest request)
      : request_(std::move(request)),
        is_first_(request_.first_pid == 0),
        is_paused_(request_.on_signal) {}

  Status Start(Runtime& runtime);

  void AskForFunctions(bool* /*wanted*/) const override {}
  void SignalCaught(int signal) override { Answer(signal); }
  void Exiting(int /*status*/) override { FinishWorkers(); }

 private:
  // Others may read it from its loop's start until its exit, with its lock.
  struct Worker final : loop::Observer {
    void AskForFunctions(bool* /*wanted*/) const override {}
    void PhaseStarted(loop::Phase phase) override {
      if (phase != loop::Phase::kEntry) return;
      const std::scoped_lock all(session->workers_mutex_);
      session->workers_[id] = this;
    }
    void Exiting(int /*status*/) override {
      const std::scoped_lock all(session->workers_mutex_);
      session->workers_.erase(id);
    }

    Session* session = nullptr;
    int id = 0;
    std::recursive_timed_mutex lock;
    std::optional<Watchers> watchers;
  };

  LoopName NameOf(Runtime& runtime) const;
  std::string_view closing() const { return request_.WantsPage() ? "" : kChromeClosing; }
  Status BeginTree(Runtime& runtime);
  std::unique_ptr<Sink> OpenSink(const LoopName& name) const;
  void WatchWorker(Runtime& runtime);
  void ForEachWorker(absl::FunctionRef<void(Watchers&)> action);
  void FinishWorkers();
  void TellWhyAlive(int signal);
  void Answer(int signal);
  void OnUnheardSignal(int signal);

  TraceRequest request_;
  const bool is_first_;
  std::atomic<bool> is_paused_;
  std::unique_ptr<TraceFile> file_;  // In the first process. Every loop opens it anew.
  RollCall roll_call_;
  std::optional<Watchers> main_;  // Empty under --exec, where the command's loops are the news.
  std::timed_mutex workers_mutex_;
  std::map<int, Worker*> workers_;
};

LoopName Session::NameOf(Runtime& runtime) const {
  const auto later_ns = static_cast<int64_t>(runtime.loop().start_ns() - request_.first_start_ns);
  return {.program = ProgramName(runtime.options()),
          .pid = getpid(),
          .worker = runtime.options().thread_id,
          .is_first_process = is_first_,
          .later_by = static_cast<double>(std::max<int64_t>(later_ns / 1000, 0))};
}

Status Session::BeginTree(Runtime& runtime) {
  request_.first_pid = getpid();
  request_.first_start_ns = runtime.loop().start_ns();
  if (request_.WantsFile()) {
    const std::string opening =
        request_.WantsPage() ? PageOpening(runtime.image()) : ChromeOpening(NameOf(runtime));
    auto file = TraceFile::Create(*request_.trace, opening, closing());
    if (!file.ok()) return file.status();
    file_ = *std::move(file);
    request_.file_address = file_->address();
  }
  if (request_.why_alive) roll_call_.Open();
  request_.HandDown(/*everything=*/runtime.options().Find("--exec") != nullptr);
  return {};
}

std::unique_ptr<Sink> Session::OpenSink(const LoopName& name) const {
  if (!request_.trace) return nullptr;
  if (!request_.WantsFile()) return std::make_unique<TextSink>(name);
  auto file = TraceFile::Join(request_.file_address, *request_.trace, closing());
  if (!file.ok()) {
    Report(absl::StrCat("gyre: ", file.status().message(), "; ", Printable(name.program),
                        " is not traced\n"));
    return nullptr;
  }
  return (request_.WantsPage() ? MakePageSink : MakeChromeSink)(*std::move(file), name);
}

Status Session::Start(Runtime& runtime) {
  if (Status begun = is_first_ ? BeginTree(runtime) : Status(); !begun.ok()) return begun;
  runtime.loop().AddObserver(*this);
  if (runtime.options().Find("--exec") == nullptr) {
    const LoopName name = NameOf(runtime);
    main_.emplace(runtime, request_, name, OpenSink(name), is_paused_);
  }
  if (!request_.trace && !request_.why_alive) return {};
  std::vector<int> fatal = {SIGHUP, SIGINT, SIGTERM};
  std::vector<int> harmless;
  (request_.why_alive || request_.on_signal ? harmless : fatal).push_back(SIGUSR2);
  const bool is_called = request_.why_alive && !is_first_;
  if (is_called) harmless.push_back(RollCall::Signal());
  AnswerSignals(fatal, harmless, [this](int signal) { OnUnheardSignal(signal); });
  if (is_called) roll_call_.Join(request_.first_pid);
  runtime.engine().OnWorker([this](Runtime& worker) { WatchWorker(worker); });
  return {};
}

// It lasts until its thread ends, and so outlives its loop.
void Session::WatchWorker(Runtime& runtime) {
  thread_local Worker worker;
  worker.session = this;
  worker.id = runtime.options().thread_id;
  HoldSignalsWith(worker.lock);
  runtime.loop().AddObserver(worker);
  const LoopName name = NameOf(runtime);
  worker.watchers.emplace(runtime, request_, name, OpenSink(name), is_paused_);
}

// Skips a worker that is stuck on a full stderr, or on something that the stopped main thread
// holds.
void Session::ForEachWorker(absl::FunctionRef<void(Watchers&)> action) {
  constexpr std::chrono::milliseconds kPatience(500);
  const std::unique_lock all(workers_mutex_, kPatience);
  if (!all) return;
  for (const auto& [id, worker] : workers_) {
    if (const std::unique_lock one(worker->lock, kPatience); one) action(*worker->watchers);
  }
}

void Session::FinishWorkers() {
  ForEachWorker([](Watchers& worker) { worker.Finish("ended with the process"); });
}

// A parent often ends a child with SIGTERM, and nobody has asked why it was alive.
void Session::TellWhyAlive(int signal) {
  std::string report = main_ ? main_->WhyItIsAlive() : "";
  ForEachWorker([&report](Watchers& worker) { report += worker.WhyItIsAlive(); });
  if (is_first_) {
    Report(report);
    Report(roll_call_.Collect());
  } else if (signal == SIGUSR2 || (signal == SIGINT && SharesStderrWith(request_.first_pid))) {
    Report(report);
  } else {
    roll_call_.Send(report);
  }
}

void Session::Answer(int signal) {
  const bool asks =
      signal == SIGINT || signal == SIGTERM || signal == SIGUSR2 || signal == RollCall::Signal();
  if (request_.why_alive && asks) TellWhyAlive(signal);
  if (!request_.on_signal || signal != SIGUSR2) return;
  is_paused_ = !is_paused_;
  if (main_) main_->Flush();
  ForEachWorker([](Watchers& worker) { worker.Flush(); });
  if (main_) Report(absl::StrCat("gyre: the trace has ", is_paused_ ? "stopped" : "started", "\n"));
}

void Session::OnUnheardSignal(int signal) {
  Answer(signal);
  if (signal == SIGUSR2 && (request_.why_alive || request_.on_signal)) return;
  constexpr std::pair<int, const char*> kNames[] = {
      {SIGHUP, "SIGHUP"}, {SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGUSR2, "SIGUSR2"}};
  for (const auto& [number, name] : kNames) {
    if (number != signal) continue;
    FinishWorkers();
    if (main_) main_->Finish(name);
  }
}

}  // namespace

Status StartTracing(Runtime& runtime) {
  // A search's runs are not traced, whoever started it.
  if (runtime.options().Find("--explore") != nullptr) return {};
  StatusOr<TraceRequest> request = TraceRequest::Read(runtime.options());
  if (!request.ok() || request->IsEmpty()) return request.status();
  static Session* session = nullptr;
  session = new Session(*std::move(request));
  return session->Start(runtime);
}

}  // namespace gyre::trace
