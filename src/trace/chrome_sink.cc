#include "src/trace/chrome_sink.h"

#include <unistd.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/trace/trace_file.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kLoopTrack = 1;  // The pool's threads follow.
constexpr int64_t kTracksPerLoop = 10'000;

// Both ends are rounded as they will be written, so that slices still nest.
std::string Length(double start, double end) {
  return JsonTime((std::floor(end * 10) - std::floor(start * 10) + 0.5) / 10);
}

void AddText(std::string& args, std::string_view key, std::string_view value) {
  if (!value.empty()) absl::StrAppend(&args, ",\"", key, "\":", Quoted(value));
}

std::string Arguments(const Run& run) {
  std::string args = absl::StrCat(R"("id":)", run.number(), R"(,"iteration":)", run.iteration);
  AddText(args, "phase", PhaseName(run.phase));
  if (run.kind != Kind::kScript) AddText(args, "definedAt", Place(run.function));
  if (const uint64_t cause = run.queued.cause_number(); cause != 0) {
    absl::StrAppend(&args, R"(,"cause":)", cause);
  }
  if (run.wait == nullptr) return args;
  AddText(args, "request", Request(run));
  AddText(args, "scheduledAt", Place(run.site()));
  absl::StrAppend(&args, R"(,"scheduledBy":)", run.wait->scheduled.cause_number(), R"(,"waited":)",
                  JsonTime(run.waited));
  return args;
}

// All the loops of a process write to it.
struct SharedFile {
  std::mutex mutex;
  std::unique_ptr<TraceFile> file;
  uint64_t flows = 0;
};

class ChromeSink final : public Sink {
 public:
  // The main loop is worker 0.
  ChromeSink(std::shared_ptr<SharedFile> shared, int worker, double later_by)
      : shared_(std::move(shared)), worker_(worker), later_by_(std::floor(later_by)) {
    NameTrack(kLoopTrack, "event loop");
  }

  std::unique_ptr<Sink> ForWorker(int id, double later_by) override {
    return std::make_unique<ChromeSink>(shared_, id, later_by);
  }

  void OnRun(const Run& run) override {
    // Anonymous functions are best told apart by what asked for them.
    const bool unnamed = run.name.empty() && run.listens_for.empty() && run.wait != nullptr &&
                         (run.function == nullptr || run.function->function.empty());
    Slice(kLoopTrack, KindName(run.kind), unnamed ? Request(run) : RunName(run), run.start.time,
          run.end.time, Arguments(run));
    if (run.pool) PoolSlice(run);
    if (run.queued.cause_number() == 0) return;
    NextFlow();
    Flow(R"("s")", kLoopTrack, run.queued.cause->inherited_at.value_or(run.queued.time));
    if (run.pool) Flow(R"("t")", kLoopTrack + run.pool->thread, run.pool->start);
    Flow(R"("f","bp":"e")", kLoopTrack, run.start.time);
  }

  void OnSleep(const PhaseSpan& sleep, uint64_t /*order*/) override {
    Slice(kLoopTrack, "sleep", "asleep", sleep.start, sleep.end, "");
  }

  void OnPhase(const PhaseSpan& span) override {
    Slice(kLoopTrack, "phase", PhaseName(span.phase), span.start, span.end,
          absl::StrCat(R"("iteration":)", span.iteration));
  }

  void OnEnd(const Moment& when, std::string_view how) override {
    Event(kLoopTrack, absl::StrCat(R"("ph":"i","s":)", worker_ == 0 ? R"("p")" : R"("t")",
                                   R"(,"cat":"end","name":)", Quoted(how), R"(,"ts":)",
                                   JsonTime(later_by_ + when.time)));
    const std::scoped_lock lock(shared_->mutex);
    shared_->file->Flush();
  }

 private:
  void Event(int track, std::string_view fields) {
    const std::string event = absl::StrCat(",\n{", fields, R"(,"pid":)", pid_, R"(,"tid":)",
                                           (worker_ * kTracksPerLoop) + track, "}");
    const std::scoped_lock lock(shared_->mutex);
    shared_->file->Append(event);
  }

  void NextFlow() {
    const std::scoped_lock lock(shared_->mutex);
    flow_ = ++shared_->flows;
  }

  void NameTrack(int track, std::string_view name) {
    const std::string owner = worker_ == 0 ? "" : absl::StrCat("worker ", worker_, ": ");
    Event(track,
          absl::StrCat(R"("ph":"M","name":"thread_name","args":{"name":")", owner, name, R"("})"));
  }

  void Slice(int track, std::string_view category, std::string_view name, double start, double end,
             std::string_view args) {
    Event(track, absl::StrCat(R"("ph":"X","cat":")", category, R"(","name":)", Quoted(name),
                              R"(,"ts":)", JsonTime(later_by_ + start), R"(,"dur":)",
                              Length(start, end), R"(,"args":{)", args, "}"));
  }

  void PoolSlice(const Run& run) {
    const PoolWork& work = *run.pool;
    while (named_threads_ < work.thread) {
      ++named_threads_;
      NameTrack(kLoopTrack + named_threads_, absl::StrCat("pool thread ", named_threads_));
    }
    Slice(kLoopTrack + work.thread, "pool", Request(run), work.start, work.end,
          absl::StrCat(R"("callback":)", run.number(), R"(,"waited":)",
                       JsonTime(work.start - run.queued.time)));
  }

  void Flow(std::string_view step, int track, double time) {
    Event(track, absl::StrCat(R"("ph":)", step, R"(,"cat":"cause","name":"cause","id":)", flow_,
                              R"(,"ts":)", JsonTime(later_by_ + time)));
  }

  const std::shared_ptr<SharedFile> shared_;
  const int worker_;
  const double later_by_;  // Whole, so that times round as they would without it.
  const int pid_ = getpid();
  uint64_t flow_ = 0;
  int named_threads_ = 0;
};

}  // namespace

StatusOr<std::unique_ptr<Sink>> OpenChromeSink(const std::string& path, std::string_view program) {
  const std::string opening =
      absl::StrCat(R"({"format":"gyre-trace","version":)", kFormatVersion, R"(,"traceEvents":[)",
                   "\n", R"({"ph":"M","name":"process_name","args":{"name":)", Quoted(program),
                   R"(},"pid":)", getpid(), "}");
  auto file = TraceFile::Create(path, opening, "\n]}\n");
  if (!file.ok()) return file.status();
  auto shared = std::make_shared<SharedFile>();
  shared->file = *std::move(file);
  return std::make_unique<ChromeSink>(std::move(shared), 0, 0);
}

}  // namespace gyre::trace
