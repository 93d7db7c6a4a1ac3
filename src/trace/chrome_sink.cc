#include "src/trace/chrome_sink.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kLoopTrack = 1;  // The pool's threads follow.
constexpr int64_t kTracksPerLoop = 10'000;

// Both ends are rounded as they will be written, so that slices still nest.
std::string Length(double start, double end) {
  return JsonTime((std::round(end * 10) - std::round(start * 10)) / 10);
}

std::string ProcessName(const LoopName& loop) {
  return absl::StrCat(R"({"ph":"M","name":"process_name","args":{"name":)", Quoted(loop.program),
                      R"(},"pid":)", loop.pid, "}");
}

std::string HexId(uint64_t number) { return absl::StrCat("\"0x", absl::Hex(number), "\""); }

class ChromeSink final : public Sink {
 public:
  ChromeSink(std::unique_ptr<TraceFile> file, LoopName loop)
      : file_(std::move(file)), loop_(std::move(loop)) {
    if (!loop_.is_first_process && loop_.worker == 0) file_->Append(",\n" + ProcessName(loop_));
    NameTrack(kLoopTrack, "event loop");
  }

  void OnRun(const Run& run) override {
    const std::string request = Request(run);
    // Anonymous functions are best told apart by what asked for them.
    const bool unnamed = run.name.empty() && run.listens_for.empty() && !run.begins_work &&
                         run.wait != nullptr &&
                         (run.function == nullptr || run.function->function.empty());
    BeginSlice(kLoopTrack, KindName(run.kind), unnamed ? request : RunName(run), run.start,
               run.end);
    AddArguments(run, request);
    End("}}");
    if (run.pool) PoolSlice(run, request);
    if (run.received != 0) Flow(R"("f","bp":"e")", "message", HexId(run.received), run.start);
    if (run.queued.cause_number() == 0) return;
    const std::string id = NextFlowId();
    Flow(R"("s")", "cause", id, run.queued.cause_time());
    if (run.pool) Flow(R"("t")", "cause", id, run.pool->start, kLoopTrack + run.pool->thread);
    Flow(R"("f","bp":"e")", "cause", id, run.start);
  }

  void OnSend(const Moment& when, Mark mark) override {
    Flow(R"("s")", "message", HexId(mark), when.cause_time());
  }

  void OnThrow(const Run& run, const Moment& when, std::string_view error) override {
    Begin(kLoopTrack, R"("i","s":"t")", "throw", error, when.time);
    absl::StrAppend(&event_, R"(,"args":{"callback":)", run.number());
    AddText("thrownAt", Place(when.origin.site));
    End("}}");
  }

  void OnSleep(const PhaseSpan& sleep, uint64_t /*order*/) override {
    BeginSlice(kLoopTrack, "sleep", "asleep", sleep.start, sleep.end);
    End("}}");
  }

  void OnPhase(const PhaseSpan& span) override {
    BeginSlice(kLoopTrack, "phase", PhaseName(span.phase), span.start, span.end);
    absl::StrAppend(&event_, R"("iteration":)", span.iteration);
    End("}}");
  }

  void Flush() override { file_->Flush(); }

  void OnEnd(const Moment& when, std::string_view how) override {
    Begin(kLoopTrack, loop_.worker == 0 ? R"("i","s":"p")" : R"("i","s":"t")", "end", how,
          when.time);
    End("}");
    Flush();
  }

 private:
  void Begin(int track, std::string_view phase, std::string_view category, std::string_view name,
             double time) {
    event_.clear();
    absl::StrAppend(&event_, ",\n{\"ph\":", phase, R"(,"cat":")", category, R"(","pid":)",
                    loop_.pid, R"(,"tid":)", (loop_.worker * kTracksPerLoop) + track, R"(,"ts":)",
                    JsonTime(loop_.later_by + time), R"(,"name":)");
    AppendQuoted(event_, name);
  }

  // Its arguments are left open.
  void BeginSlice(int track, std::string_view category, std::string_view name, double start,
                  double end) {
    Begin(track, R"("X")", category, name, start);
    absl::StrAppend(&event_, R"(,"dur":)", Length(start, end), R"(,"args":{)");
  }

  void End(std::string_view brackets) { file_->Append(event_ += brackets); }

  void AddText(std::string_view key, std::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&event_, ",\"", key, "\":");
    AppendQuoted(event_, value);
  }

  void AddArguments(const Run& run, std::string_view request) {
    absl::StrAppend(&event_, R"("id":)", run.number(), R"(,"iteration":)", run.iteration);
    AddText("phase", PhaseName(run.phase));
    if (run.kind != Kind::kScript) AddText("definedAt", Place(run.function));
    if (run.work != nullptr) AddText("work", *run.work);
    if (const uint64_t cause = run.queued.cause_number(); cause != 0) {
      absl::StrAppend(&event_, R"(,"cause":)", cause);
    }
    if (run.wait == nullptr) return;
    AddText("request", request);
    AddText("scheduledAt", Place(run.site()));
    absl::StrAppend(&event_, R"(,"scheduledBy":)", run.scheduled()->cause_number(), R"(,"waited":)",
                    JsonTime(run.waited));
  }

  void NameTrack(int track, std::string_view name) {
    const std::string owner = loop_.worker == 0 ? "" : absl::StrCat("worker ", loop_.worker, ": ");
    Begin(track, R"("M")", "__metadata", "thread_name", 0);
    End(absl::StrCat(R"(,"args":{"name":")", owner, name, R"("}})"));
  }

  void PoolSlice(const Run& run, std::string_view request) {
    const PoolWork& work = *run.pool;
    while (named_threads_ < work.thread) {
      ++named_threads_;
      NameTrack(kLoopTrack + named_threads_, absl::StrCat("pool thread ", named_threads_));
    }
    BeginSlice(kLoopTrack + work.thread, "pool", request, work.start, work.end);
    absl::StrAppend(&event_, R"("callback":)", run.number(), R"(,"waited":)",
                    JsonTime(work.start - run.queued.time));
    End("}}");
  }

  // All the loops of a trace draw on one set of ids.
  std::string NextFlowId() {
    ++flows_;
    if (loop_.is_first_process && loop_.worker == 0) return absl::StrCat(flows_);
    return HexId(std::hash<std::string>()(absl::StrCat(loop_.pid, " ", loop_.worker, " ", flows_)));
  }

  void Flow(std::string_view step, std::string_view category, std::string_view id, double time,
            int track = kLoopTrack) {
    Begin(track, step, category, category, time);
    absl::StrAppend(&event_, R"(,"id":)", id);
    End("}");
  }

  const std::unique_ptr<TraceFile> file_;
  const LoopName loop_;
  std::string event_;
  uint64_t flows_ = 0;
  int named_threads_ = 0;
};

}  // namespace

std::string ChromeOpening(const LoopName& first) {
  return absl::StrCat(R"({"format":"gyre-trace","version":)", kFormatVersion, R"(,"traceEvents":[)",
                      "\n", ProcessName(first));
}

std::unique_ptr<Sink> MakeChromeSink(std::unique_ptr<TraceFile> file, const LoopName& loop) {
  return std::make_unique<ChromeSink>(std::move(file), loop);
}

}  // namespace gyre::trace
