#include "src/trace/recorder.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/trace/signals.h"

namespace gyre::trace {
namespace {

using loop::Phase;
using loop::Queue;

// A shorter stay in poll is just the system call.
constexpr double kShortestSleepUs = 300;

Kind KindOf(const loop::CallbackInfo& info) {
  switch (info.queue) {
    case Queue::kTick:
      return Kind::kTick;
    case Queue::kMicrotask:
      return Kind::kMicrotask;
    case Queue::kTimer:
      return Kind::kTimer;
    case Queue::kImmediate:
      return Kind::kImmediate;
    default:
      return info.queue == Queue::kHandle && info.operation.ends_with(".close") ? Kind::kClose
                                                                                : Kind::kIo;
  }
}

bool IsStreamRequest(std::string_view operation) { return operation.starts_with("stream."); }

uint64_t EventCount(loop::Loop& loop) {
  uv_metrics_t metrics;
  uv_metrics_info(loop.uv(), &metrics);
  return metrics.events;
}

// As opposed to a request on a handle, which is answered once.
bool IsHandleEvents(const loop::CallbackInfo& info) {
  return info.queue == Queue::kHandle && !IsStreamRequest(info.operation) &&
         KindOf(info) != Kind::kClose;
}

// Such a run has no event of its own to end it.
bool IsUnqueued(const Run& run) { return run.kind == Kind::kScript || run.kind == Kind::kRuntime; }

bool IsNamed(const Run& run) { return run.function != nullptr && run.function->in_program(); }

}  // namespace

Recorder::Recorder(loop::Loop& loop, Stacks& stacks, Sink& sink, Settings settings)
    : loop_(loop), stacks_(stacks), sink_(&sink), settings_(std::move(settings)) {}

double Recorder::Now() const {
  return static_cast<double>(loop_.world().MonotonicNs() - loop_.start_ns()) / 1000;
}

Moment Recorder::Here() { return Here(settings_.whole_stacks ? stacks_.Whole() : stacks_.Top()); }

Moment Recorder::Here(std::shared_ptr<const Stack> stack) {
  Run& run = Current();
  if (stack->site != nullptr && !IsNamed(run)) NameByStack(run, *stacks_.Whole());
  Moment moment = Stamp();
  moment.cause = run.self;
  moment.site = stack->site;
  if (moment.site == nullptr) moment.site = IsNamed(run) ? run.function : run.site();
  moment.stack = std::move(stack);
  return moment;
}

Run& Recorder::Current() {
  if (!runs_.empty()) return runs_.back();
  Moment after_last = Stamp();
  if (span_.phase != Phase::kBeforeExit && span_.phase != Phase::kExit) {
    after_last.cause = last_cause_;
  }
  return BeginRun(nullptr, Kind::kRuntime, after_last);
}

void Recorder::Show(Run& run) {
  if (std::exchange(run.shown, true)) return;
  *run.self = {.number = ++last_number_};
  span_shown_ = true;
}

void Recorder::Name(Run& run, const Frame* function) {
  run.function = function;
  Show(run);
  if (stacks_.WantsSourceOf(*function)) WatchNextCall();
}

void Recorder::NameByStack(Run& run, const Stack& stack) {
  const auto outward = std::views::reverse(stack.frames);
  const auto outermost = std::ranges::find_if(outward, &Frame::in_program);
  if (outermost == outward.end()) return;
  Name(run, *outermost);
  const Script* scheduler = run.wait != nullptr ? run.wait->scheduled.stack->top : nullptr;
  if (scheduler != nullptr && scheduler->name.starts_with("node:internal/modules/") &&
      run.function->function.empty()) {
    run.name = "(module body)";
    run.wait->operation = "import";
  }
}

// V8 tells nobody which function a promise job calls, but it serves interrupts on entering one.
void Recorder::WatchNextCall() {
  watched_run_ = runs_.back().start.order;
  if (std::exchange(interrupt_requested_, true)) return;
  stacks_.isolate()->RequestInterrupt(
      [](v8::Isolate* /*isolate*/, void* self) { static_cast<Recorder*>(self)->OnNextCall(); },
      this);
}

void Recorder::OnNextCall() {
  const HoldSignals hold;
  if (!runs_.empty() && runs_.back().start.order == watched_run_) {
    Run& run = runs_.back();
    const std::shared_ptr<const Stack> stack = stacks_.Top();
    if (!IsNamed(run)) {
      if (!stack->IsBetweenJobs()) run.name.clear();
      if (stack->site != nullptr) Name(run, stack->site);
    }
  }
  interrupt_requested_ = false;  // Not before: a request made from here would be served at once.
}

std::shared_ptr<Wait> Recorder::NewWait(Kind kind, std::string_view operation, Moment scheduled) {
  PublishNewest();
  const double since = scheduled.time;
  newest_ = std::make_shared<Wait>(Wait{.id = ++last_wait_id_,
                                        .kind = kind,
                                        .operation = std::string(operation),
                                        .scheduled = std::move(scheduled),
                                        .since = since});
  return newest_;
}

void Recorder::Publish(Wait& wait) {
  if (!std::exchange(wait.published, true)) sink_->OnWait(wait);
}

void Recorder::PublishNewest() {
  if (newest_ != nullptr && newest_->shown) Publish(*newest_);
  newest_ = nullptr;
}

Run& Recorder::BeginRun(std::shared_ptr<Wait> wait, Kind kind, const Moment& queued) {
  EndUnqueuedRun();
  NoteSleep();
  Run& run = runs_.emplace_back(Run{.self = std::make_shared<Cause>(),
                                    .kind = kind,
                                    .phase = span_.phase,
                                    .iteration = span_.iteration,
                                    .wait = std::move(wait),
                                    .queued = queued,
                                    .start = Stamp()});
  if (queued.cause != nullptr) {
    *run.self = {.number = queued.cause->number,
                 .inherited_at = queued.cause->inherited_at.value_or(queued.time)};
  }
  if (shows_internals()) Show(run);
  if (run.wait == nullptr) return run;
  run.waited = run.start.time - run.wait->since;
  run.wait->has_run = true;
  if (run.wait->shown) Show(run);
  const Frame* function = run.wait->function;
  if (function == nullptr) return run;
  if (function->in_program()) {
    Name(run, function);
  } else if (shows_internals() || (function->script == nullptr && !function->function.empty())) {
    run.function = function;
  }
  return run;
}

void Recorder::EndRun() {
  if (runs_.empty()) return;
  Run& run = runs_.back();
  run.end = Stamp();
  if (run.wait != nullptr) run.wait->since = run.end.time;
  if (run.shown) {
    if (run.wait != nullptr) Publish(*run.wait);
    sink_->OnRun(run);
  }
  last_cause_ = std::make_shared<Cause>(Cause{
      .number = run.number(), .inherited_at = run.self->inherited_at.value_or(run.start.time)});
  runs_.pop_back();
}

void Recorder::EndUnqueuedRun() {
  if (!runs_.empty() && IsUnqueued(runs_.back())) EndRun();
}

void Recorder::NoteSleep() {
  if (span_.phase != Phase::kPoll) return;
  loop_.NoteAwake();
  const uint64_t before = std::exchange(idle_ns_, loop_.IdleNs());
  const double slept = static_cast<double>(idle_ns_ - before) / 1000;
  if (slept < kShortestSleepUs) return;
  span_shown_ = true;
  PhaseSpan sleep = span_;
  sleep.end = sleep.start + slept;
  sink_->OnSleep(sleep, ++last_order_);
}

void Recorder::EndPhase() {
  while (!runs_.empty()) EndRun();
  NoteSleep();
  span_.end = Now();
  if (std::exchange(span_shown_, false)) sink_->OnPhase(span_);
}

void Recorder::BeginPhase(Phase phase) {
  EndPhase();
  span_.phase = phase;
  span_.start = span_.end;
}

// libuv runs pending callbacks again after poll, with no hook between (S2). But it counts a poll's
// events only once it has served them, so a request answered after that count is a pending one.
void Recorder::NoteRoundAfterPoll(const Wait& wait) {
  if (!events_before_poll_) return;
  const bool pending = IsStreamRequest(wait.operation) && EventCount(loop_) > *events_before_poll_;
  const Phase phase = pending ? Phase::kPending : Phase::kPoll;
  if (phase != span_.phase) BeginPhase(phase);
}

void Recorder::PhaseStarted(Phase phase) {
  const HoldSignals hold;
  BeginPhase(phase);
  events_before_poll_ = phase == Phase::kPoll ? std::optional(EventCount(loop_)) : std::nullopt;
  if (phase == Phase::kPending) ++span_.iteration;
  if (phase != Phase::kEntry) return;
  Run& script = BeginRun(nullptr, Kind::kScript, {});
  script.name = settings_.program;
  Show(script);
}

void Recorder::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  const HoldSignals hold;
  const std::shared_ptr<Wait> wait = NewWait(KindOf(info), info.operation, Here());
  wait->delay_ms = info.delay_ms;
  wait->function = stacks_.Definition(info);
  wait->repeats = IsHandleEvents(info) || info.operation == "setInterval";
  wait->holds_loop =
      wait->kind != Kind::kTick && wait->kind != Kind::kMicrotask && !IsHandleEvents(info);
  // The outside world acts on the program's behalf, whichever code asked it to.
  wait->shown = shows_internals() || wait->kind == Kind::kIo || wait->kind == Kind::kClose ||
                wait->function->in_program() || wait->scheduled.stack->direct;
  waits_[id] = wait;
}

void Recorder::Entered(loop::CallbackId id, std::string_view event) {
  const HoldSignals hold;
  const auto found = waits_.find(id);
  const std::shared_ptr<Wait> wait = found != waits_.end() ? found->second : nullptr;
  Kind kind = wait != nullptr ? wait->kind : Kind::kIo;
  if (kind == Kind::kIo && wait != nullptr) NoteRoundAfterPoll(*wait);
  if (kind == Kind::kIo && span_.phase == Phase::kPending) kind = Kind::kPending;
  if (kind == Kind::kIo && span_.phase == Phase::kClose) kind = Kind::kClose;
  Run& run = BeginRun(wait, kind, wait != nullptr ? wait->scheduled : Moment());
  run.event = event;
  const std::lock_guard lock(pool_mutex_);
  if (auto work = pool_work_.extract(id)) run.pool = work.mapped();
}

void Recorder::Left() {
  const HoldSignals hold;
  EndRun();
}

// This can come from the garbage collector, but only for a handle's callback.
void Recorder::Dropped(loop::CallbackId id) {
  const HoldSignals hold;
  const auto node = waits_.extract(id);
  if (!node) return;
  Wait& wait = *node.mapped();
  if ((wait.has_run && !wait.repeats) || !(wait.shown || wait.published)) return;
  Publish(wait);
  const bool cleared = wait.kind == Kind::kTimer || wait.kind == Kind::kImmediate;
  sink_->OnWaitEnded(wait, cleared ? Here() : Stamp());
}

void Recorder::Referenced(loop::CallbackId id, bool referenced) {
  const HoldSignals hold;
  if (const auto found = waits_.find(id); found != waits_.end()) {
    found->second->holds_loop = referenced;
  }
}

void Recorder::Calling(const loop::CallbackInfo& info) {
  if (info.script_id <= 0 || info.script.starts_with("node:")) return;
  const HoldSignals hold;
  Run& run = Current();
  if (IsNamed(run) || run.kind == Kind::kScript) return;
  run.name.clear();
  run.listens_for = info.operation;
  Name(run, stacks_.Definition(info));
}

void Recorder::Writing(int fd, std::string_view bytes) {
  const HoldSignals hold;
  const Moment moment = Here();
  Show(Current());
  sink_->OnOutput(Current(), moment, fd, bytes);
}

void Recorder::JobSubmitted(const loop::Job& job) {
  const HoldSignals hold;
  if (const auto found = waits_.find(job.callback_id()); found != waits_.end()) {
    found->second->path = stacks_.DisplayName(job.operation().path);
  }
}

void Recorder::JobStarted(const loop::Job& job) {
  const std::lock_guard lock(pool_mutex_);
  // The threads are all alike, so a job goes by the lowest number that is free.
  int thread = 1;
  while (!busy_threads_.insert(thread).second) ++thread;
  pool_work_[job.callback_id()] = {.thread = thread, .start = Now()};
}

void Recorder::JobFinished(const loop::Job& job) {
  const std::lock_guard lock(pool_mutex_);
  PoolWork& work = pool_work_[job.callback_id()];
  work.end = Now();
  busy_threads_.erase(work.thread);
}

void Recorder::Exiting(int status) {
  const HoldSignals hold;
  Finish(absl::StrCat("exit code ", status & 0xff));
}

void Recorder::Finish(std::string_view how) {
  static Sink nowhere;
  PublishNewest();
  EndPhase();
  std::exchange(sink_, &nowhere)->OnEnd(Stamp(), how);
}

}  // namespace gyre::trace
