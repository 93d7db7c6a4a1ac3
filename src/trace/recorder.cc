#include "src/trace/recorder.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/loop/child.h"
#include "src/trace/signals.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

using loop::Phase;

// A shorter stay in poll is just the system call.
constexpr double kShortestSleepUs = 300;
// Files give times in tenths of a microsecond.
constexpr double kTimeStep = 0.1;

uint64_t EventCount(loop::Loop& loop) {
  uv_metrics_t metrics;
  uv_metrics_info(loop.uv(), &metrics);
  return metrics.events;
}

// Such a run has no event of its own to end it.
bool IsUnqueued(const Run& run) { return run.kind == Kind::kScript || run.kind == Kind::kRuntime; }

// The user's function is a better name than a package's.
bool IsBetterName(const Frame* function, const Run& run) {
  if (function == nullptr || !function->in_program()) return false;
  return run.function == nullptr || !run.function->in_program() ||
         (function->is_users() && !run.function->is_users());
}

}  // namespace

Recorder::Recorder(loop::Loop& loop, Stacks& stacks, Sink& sink, std::string program)
    : loop_(loop), stacks_(stacks), sink_(&sink), program_(std::move(program)) {}

double Recorder::Now() const {
  const uint64_t steps = (loop_.world().MonotonicNs() - loop_.start_ns()) / 100;
  return static_cast<double>(steps) * kTimeStep;
}

// A virtual clock stands still while code runs, but a viewer tells what is inside what by time.
double Recorder::NextTime() { return last_time_ = std::max(Now(), last_time_ + kTimeStep); }

Moment Recorder::Here(std::shared_ptr<const Stack> stack) {
  Moment moment;
  if (paused_) {
    moment = Stamp();
    moment.origin = Behalf().At(stack);
  } else {
    OpenRun& run = Current();
    if (IsBetterName(stack->site, run)) NameByStack(run, *stack);
    if (run.begins_work) NameHandler(run, *stack);
    moment = Stamp();
    moment.cause = run.self;
    moment.origin = run.behalf.At(stack);
    if (stack->test != nullptr && run.work == nullptr) run.work = stack->test;
  }
  moment.stack = std::move(stack);
  return moment;
}

Recorder::OpenRun& Recorder::Current() {
  if (runs_.empty()) {
    Moment after_last = Stamp();
    if (span_.phase != Phase::kBeforeExit && span_.phase != Phase::kExit) {
      after_last.cause = std::make_shared<Cause>(last_cause_);
    }
    BeginRun(nullptr, Kind::kRuntime, after_last);
  }
  return runs_.back();
}

void Recorder::Show(Run& run) {
  if (std::exchange(run.shown, true)) return;
  *run.self = {.number = ++last_number_};
  span_shown_ = true;
}

void Recorder::Name(OpenRun& run, const Frame* function) {
  if (run.kind != Kind::kScript) run.name.clear();
  run.listens_for.clear();
  run.function = function;
  run.behalf.Become(*function);
  if (function->test != nullptr && run.work == nullptr) run.work = function->test;
  Show(run);
  if (stacks_.WantsSourceOf(*function)) WatchNextCall();
}

void Recorder::NameByStack(OpenRun& run, const Stack& stack) {
  const auto outward = std::views::reverse(stack.frames);
  const auto is_wanted = stack.site->is_users() ? &Frame::is_users : &Frame::in_program;
  Name(run, *std::ranges::find_if(outward, is_wanted));
  const Script* scheduler = run.wait != nullptr ? run.wait->scheduled.stack->top : nullptr;
  if (scheduler != nullptr && scheduler->name.starts_with("node:internal/modules/") &&
      run.function->function.empty()) {
    run.name = "(module body)";
    run.wait->operation = "import";
  }
}

// A framework calls middleware and then the route's handler from one script, each inside the last.
void Recorder::NameHandler(OpenRun& run, const Stack& stack) {
  const std::vector<const Frame*>& frames = stack.frames;
  const Script* caller = nullptr;
  for (size_t depth = 1; depth < frames.size(); ++depth) {
    const Frame& outer = *frames[frames.size() - depth];
    const Frame* inner = frames[frames.size() - depth - 1];
    if (!inner->is_users() || outer.script->owner != Script::Owner::kPackage) continue;
    if (caller == nullptr) caller = outer.script;
    if (outer.script != caller || depth <= run.handler_depth) continue;
    run.handler_depth = depth;
    Name(run, inner);
  }
}

// V8 tells nobody which function a promise job calls, but it serves interrupts on entering one.
void Recorder::WatchNextCall() {
  watched_run_ = runs_.back().start_order;
  if (std::exchange(interrupt_requested_, true)) return;
  stacks_.isolate()->RequestInterrupt(
      [](v8::Isolate* /*isolate*/, void* self) { static_cast<Recorder*>(self)->OnNextCall(); },
      this);
}

void Recorder::OnNextCall() {
  const HoldSignals hold;
  if (!runs_.empty() && runs_.back().start_order == watched_run_) {
    OpenRun& run = runs_.back();
    const std::shared_ptr<const Stack> stack = stacks_.Current();
    if (IsBetterName(stack->site, run)) {
      Name(run, stack->site);
    } else if (run.function == nullptr && run.kind != Kind::kScript && !stack->is_between_jobs) {
      run.name.clear();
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
  OpenRun& run = runs_.emplace_back();
  run.self = std::make_shared<Cause>();
  run.kind = kind;
  run.phase = span_.phase;
  run.iteration = span_.iteration;
  run.wait = std::move(wait);
  run.queued = queued;
  run.start = NextTime();
  run.start_order = ++last_order_;
  if (queued.cause != nullptr) {
    *run.self = {.number = queued.cause->number, .inherited_at = queued.cause_time()};
  }
  if (shows_internals()) Show(run);
  if (run.wait == nullptr) return run;
  run.asked = std::move(arrival_.asked);
  Origin origin = run.scheduled()->origin;
  if (std::exchange(arrival_.is_request, false)) origin.work = nullptr;
  run.work = origin.work;
  run.behalf = Behalf(std::move(origin));
  run.waited = run.start - std::max(run.wait->since, run.scheduled()->time);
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
  run.end = NextTime();
  run.end_order = ++last_order_;
  if (run.wait != nullptr) run.wait->since = run.end;
  if (run.shown) {
    if (run.wait != nullptr) Publish(*run.wait);
    sink_->OnRun(run);
  }
  last_cause_ = {.number = run.number(),
                 .inherited_at = run.self->inherited_at.value_or(run.start)};
  runs_.pop_back();
}

void Recorder::EndUnqueuedRun() {
  if (!runs_.empty() && IsUnqueued(runs_.back())) EndRun();
}

void Recorder::NoteSleep() {
  if (span_.phase != Phase::kPoll || !runs_.empty()) return;
  loop_.NoteAwake();
  const uint64_t before = std::exchange(idle_ns_, loop_.IdleNs());
  const double slept = static_cast<double>(idle_ns_ - before) / 1000;
  if (slept < kShortestSleepUs || paused_) return;
  span_shown_ = true;
  PhaseSpan sleep = span_;
  sleep.end = std::min(sleep.start + slept, NextTime());
  sink_->OnSleep(sleep, ++last_order_);
}

void Recorder::EndPhase() {
  while (!runs_.empty()) EndRun();
  NoteSleep();
  span_.end = NextTime();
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
  if (phase != Phase::kEntry || paused_) return;
  Run& script = BeginRun(nullptr, Kind::kScript, {});
  script.name = program_;
  Show(script);
}

void Recorder::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  const Kind kind = KindOf(info);
  if (paused_ && (kind == Kind::kTick || kind == Kind::kMicrotask)) return;
  const HoldSignals hold;
  const std::shared_ptr<Wait> wait = NewWait(kind, info.operation, Here());
  wait->delay_ms = info.delay_ms;
  wait->function = stacks_.Definition(info);
  wait->repeats = IsHandleEvents(info) || info.operation == "setInterval";
  wait->holds_loop = kind != Kind::kTick && kind != Kind::kMicrotask && !IsHandleEvents(info);
  // The outside world acts on the program's behalf, whichever code asked it to.
  const bool is_outside = (kind == Kind::kIo || kind == Kind::kClose) &&
                          (stacks_.settings().packages || wait->scheduled.origin.site != nullptr);
  wait->shown = shows_internals() || is_outside || wait->function->in_program() ||
                wait->scheduled.stack->direct;
  if (paused_) newest_ = nullptr;
  if (IsHandleEvents(info) && std::exchange(is_accepting_, false)) conversations_.NoteAccepted(id);
  waits_[id] = wait;
}

void Recorder::Entered(loop::CallbackId id, std::string_view event) {
  const HoldSignals hold;
  is_accepting_ = event == "connection";
  const auto found = waits_.find(id);
  const std::shared_ptr<Wait> wait = found != waits_.end() ? found->second : nullptr;
  Kind kind = wait != nullptr ? wait->kind : Kind::kIo;
  const bool is_io = kind == Kind::kIo && wait != nullptr;
  if (is_io) NoteRoundAfterPoll(*wait);
  const std::optional<PoolWork> pool = is_io ? TakePoolWork(id, wait->scheduled) : std::nullopt;
  if (paused_) return;
  if (kind == Kind::kIo && span_.phase == Phase::kPending) kind = Kind::kPending;
  if (kind == Kind::kIo && span_.phase == Phase::kClose) kind = Kind::kClose;
  const std::shared_ptr<const Moment> sender =
      arrival_.sent != nullptr ? arrival_.sent : arrival_.asked;
  const Mark received = arrival_.sent != nullptr ? 0 : arrival_.mark;
  Run& run = wait == nullptr ? BeginRun(nullptr, kind, {})
                             : BeginRun(wait, kind, sender != nullptr ? *sender : wait->scheduled);
  arrival_ = {};
  run.event = event;
  run.pool = pool;
  run.received = received;
}

// Its times were read on another thread, and must still fall between the loop's.
std::optional<PoolWork> Recorder::TakePoolWork(loop::CallbackId id, const Moment& submitted) {
  const std::lock_guard lock(pool_mutex_);
  auto node = pool_work_.extract(id);
  if (!node) return std::nullopt;
  PoolWork& work = node.mapped();
  work.start = std::max(work.start, submitted.time + kTimeStep);
  work.end = std::max(work.end, work.start + kTimeStep);
  last_time_ = std::max(last_time_, work.end);
  return work;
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
  if (wait.repeats) conversations_.Forget(id);
  if ((wait.has_run && !wait.repeats) || !((wait.shown && !paused_) || wait.published)) return;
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
  if (paused_ || info.script_id <= 0 || info.script.starts_with("node:")) return;
  const HoldSignals hold;
  OpenRun& run = Current();
  const Frame* function = stacks_.Definition(info);
  if (!IsBetterName(function, run) || run.kind == Kind::kScript) return;
  Name(run, function);
  run.listens_for = info.operation;
}

void Recorder::Serving(std::string_view request) {
  if (paused_) return;
  const HoldSignals hold;
  OpenRun& run = Current();
  auto work = std::make_shared<const std::string>(request);
  if (!std::exchange(run.begins_work, true)) run.work = work;
  run.behalf.Serve(std::move(work));
  Show(run);
}

void Recorder::Asking(std::string_view request) {
  if (paused_) return;
  const HoldSignals hold;
  Current().behalf.Ask(stacks_.Current(), request);
}

void Recorder::Threw(const loop::CallbackInfo& info) {
  if (paused_) return;
  const HoldSignals hold;
  Moment moment = Here();
  if (const Frame* place = stacks_.Definition(info); place->is_users()) moment.origin.site = place;
  Show(Current());
  sink_->OnThrow(Current(), moment, absl::StripPrefix(info.operation, "Uncaught "));
}

void Recorder::HandleClosing(const loop::Handle& handle) { conversations_.Forget(handle); }

void Recorder::ChildStarted(const loop::Handle& child, std::string_view /*command*/,
                            std::span<const loop::Handle* const> pipes) {
  conversations_.NoteChild(static_cast<const loop::Child&>(child).pid(), pipes);
}

void Recorder::Sending(const loop::Transfer& transfer) {
  if (paused_) return;
  const HoldSignals hold;
  const Moment moment = Here();
  const Mark mark = conversations_.Send(transfer, moment);
  if (mark != 0 && moment.cause_number() != 0) sink_->OnSend(moment, mark);
}

void Recorder::Receiving(const loop::Transfer& transfer) {
  if (!paused_) arrival_ = conversations_.Receive(transfer);
}

void Recorder::Writing(int fd, std::string_view bytes) {
  if (paused_) return;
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

void Recorder::SetPaused(bool paused) {
  const HoldSignals hold;
  PublishNewest();
  BeginPhase(span_.phase);
  paused_ = paused;
  sink_->Flush();
}

void Recorder::Finish(std::string_view how) {
  static Sink nowhere;
  PublishNewest();
  EndPhase();
  std::exchange(sink_, &nowhere)->OnEnd(Stamp(), how);
}

}  // namespace gyre::trace
