#include "src/trace/watchdog.h"

#include <algorithm>
#include <ranges>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/loop/job.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

using loop::Phase;
using loop::Queue;

// JavaScript serves an interrupt at once. Native code does not until it returns.
constexpr std::chrono::milliseconds kInterruptPatience(50);
constexpr int kMostLooks = 100;

std::string Elapsed(Watchdog::Clock::time_point since) {
  return Duration(
      std::chrono::duration<double, std::micro>(Watchdog::Clock::now() - since).count());
}

bool IsCheckpoint(Queue queue) { return queue == Queue::kTick || queue == Queue::kMicrotask; }

const char* SubjectOf(Queue queue) {
  switch (queue) {
    case Queue::kTick:
      return "a tick";
    case Queue::kMicrotask:
      return "a microtask";
    case Queue::kTimer:
      return "a timer";
    case Queue::kImmediate:
      return "an immediate";
    default:
      return "an I/O callback";
  }
}

const char* SubjectOf(Phase phase) {
  switch (phase) {
    case Phase::kEntry:
      return "the main script";
    case Phase::kBeforeExit:
      return "a 'beforeExit' listener";
    case Phase::kExit:
      return "an 'exit' listener";
    default:
      return nullptr;
  }
}

std::string Tally(std::string_view label, const std::map<std::string, int>& counts) {
  std::string lines;
  for (const auto& [what, count] : counts) {
    absl::StrAppend(&lines, "    ", label, ": ", count, " x ", Printable(what), "\n");
  }
  return lines;
}

}  // namespace

Watchdog::Watchdog(Stacks& stacks, std::chrono::milliseconds limit)
    : stacks_(stacks), limit_(limit) {
  std::thread(&Watchdog::Watch, this).detach();
}

// A null subject means that no JavaScript follows.
Watchdog::Clock::time_point Watchdog::NextStretch(const char* subject) {
  const Clock::time_point now = Clock::now();
  const Clock::time_point ended = stretch_start_.exchange(subject != nullptr ? now : kNever);
  if (ended == blocked_stretch_.load()) {
    const std::lock_guard lock(mutex_);
    AnnounceBlocked("");
    Report(absl::StrCat("gyre: the loop was blocked for ", Elapsed(ended), " in all\n"));
    chain_ = {};
    crowd_ = {.phase = crowd_.phase};
  }
  if (subject != nullptr) subject_.store(subject, std::memory_order_relaxed);
  return now;
}

void Watchdog::PhaseStarted(Phase phase) {
  depth_ = 0;
  NextStretch(SubjectOf(phase));
  chain_ = {};
  if (crowd_.reported) {
    Report(absl::StrCat("gyre: the ", PhaseName(crowd_.phase), " phase ran ", crowd_.size,
                        " callbacks for ", Elapsed(crowd_.start), " in all\n"));
  }
  crowd_ = {.phase = phase};
}

void Watchdog::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  Scheduling& scheduling = scheduled_[id] = {.queue = info.queue};
  if (!IsCheckpoint(info.queue)) {
    scheduling.function = stacks_.Definition(info);
    if (!scheduling.function->in_program()) scheduling.function = stacks_.Current()->site;
  }
  ReportIfStarved();
}

void Watchdog::Dropped(loop::CallbackId id) { scheduled_.erase(id); }

void Watchdog::Entered(loop::CallbackId id, std::string_view /*event*/) {
  const auto found = scheduled_.find(id);
  const Scheduling scheduling = found != scheduled_.end() ? found->second : Scheduling();
  Enter(scheduling.queue);
  if (!IsCheckpoint(scheduling.queue)) JoinCrowd(scheduling.function);
}

void Watchdog::JoinCrowd(const Frame* function) {
  const Clock::time_point now = stretch_start_;
  if (crowd_.size == 0) crowd_.start = now;
  if (now - crowd_.start >= limit_ && crowd_.size > 1 && !std::exchange(crowd_.reported, true)) {
    const auto [commonest, count] = *std::ranges::max_element(
        crowd_.counts, {}, [](const auto& entry) { return entry.second; });
    const std::string name =
        commonest == nullptr ? "gyre's own"
                             : absl::StrCat(FunctionName(commonest), " (", Place(commonest), ")");
    Report(absl::StrCat("gyre: ", crowd_.size, " callbacks in a row have kept the ",
                        PhaseName(crowd_.phase), " phase from ending for ", Elapsed(crowd_.start),
                        "\n", Tally("most", {{name, count}})));
  }
  ++crowd_.size;
  ++crowd_.counts[function];
}

void Watchdog::PromiseJobStarted() { Enter(Queue::kMicrotask); }

void Watchdog::Enter(Queue queue) {
  ++depth_;
  const Clock::time_point now = NextStretch(SubjectOf(queue));
  if (!IsCheckpoint(queue)) {
    chain_ = {};
    return;
  }
  if (chain_.ticks + chain_.microtasks == 0) chain_.start = now;
  ++(queue == Queue::kTick ? chain_.ticks : chain_.microtasks);
  if (chain_.reported || now - chain_.start < limit_) return;
  chain_.overdue = true;
  // This is served inside the callback, unless that is resumed or inlined. Those show themselves
  // when they queue the next.
  stacks_.isolate()->RequestInterrupt(
      [](v8::Isolate* /*isolate*/, void* self) { static_cast<Watchdog*>(self)->ReportIfStarved(); },
      this);
}

void Watchdog::Left() {
  depth_ = std::max(depth_ - 1, 0);
  NextStretch(depth_ > 0 ? subject_.load() : nullptr);
}

void Watchdog::Exiting(int /*status*/) { NextStretch(nullptr); }

void Watchdog::ReportIfStarved() {
  if (chain_.reported || !chain_.overdue) return;
  const std::shared_ptr<const Stack> stack = stacks_.Current();
  if (stack->site == nullptr && ++chain_.looks < kMostLooks) return;
  chain_.reported = true;
  crowd_ = {.phase = crowd_.phase};
  Report(absl::StrCat("gyre: ", chain_.ticks, " ticks and ", chain_.microtasks,
                      " microtasks in a row have starved the loop for ", Elapsed(chain_.start),
                      "\n", StackLines(*stack)));
}

void Watchdog::ReportBlockedStack() {
  if (stretch_start_.load() != blocked_stretch_.load()) return;
  const std::string stack = StackLines(*stacks_.Current());
  const std::lock_guard lock(mutex_);
  AnnounceBlocked("");
  Report(stack);
}

void Watchdog::AnnounceBlocked(std::string_view ending) {
  if (std::exchange(announced_, true)) return;
  Report(absl::StrCat("gyre: ", subject_.load(), " has blocked the loop for ",
                      Elapsed(blocked_stretch_), ending, "\n"));
}

void Watchdog::Watch() {
  while (true) {
    const Clock::time_point now = Clock::now();
    std::this_thread::sleep_until(std::min(CheckLoop(now), CheckPool(now)));
  }
}

Watchdog::Clock::time_point Watchdog::CheckLoop(Clock::time_point now) {
  const Clock::time_point start = stretch_start_;
  if (start == kNever || start == blocked_stretch_.load()) return now + limit_;
  if (now - start < limit_) return start + limit_;
  {
    const std::lock_guard lock(mutex_);
    announced_ = false;
    blocked_stretch_ = start;
  }
  stacks_.isolate()->RequestInterrupt(
      [](v8::Isolate* /*isolate*/, void* self) {
        static_cast<Watchdog*>(self)->ReportBlockedStack();
      },
      this);
  std::this_thread::sleep_for(std::min(kInterruptPatience, limit_));
  const std::lock_guard lock(mutex_);
  if (stretch_start_.load() == start) {
    AnnounceBlocked(", in native code; its stack follows when that returns");
  }
  return now;
}

// Jobs that join a backlog are reported with it, at most once for each span of the limit.
Watchdog::Clock::time_point Watchdog::CheckPool(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  std::map<std::string, int> late;
  int count = 0;
  Clock::time_point next = now + limit_;
  for (PoolJob& job : std::views::values(waiting_)) {
    if (now - job.submitted < limit_) {
      if (count == 0) next = job.submitted + limit_;
      break;
    }
    if (std::exchange(job.reported, true)) continue;
    ++late[job.what];
    ++count;
  }
  if (count == 0) return next;
  std::map<std::string, int> busy;
  for (const PoolJob& job : std::views::values(working_)) ++busy[job.what];
  Report(absl::StrCat("gyre: ", count, count == 1 ? " job has" : " jobs have", " waited ",
                      limit_.count(), " ms for a pool thread (see UV_THREADPOOL_SIZE)\n",
                      Tally("waiting", late), Tally("running", busy)));
  return next;
}

void Watchdog::JobSubmitted(const loop::Job& job) {
  const Frame* site = stacks_.Current()->site;
  std::string what = absl::StrCat(job.operation().name, site != nullptr ? " at " : "", Place(site));
  const std::lock_guard lock(mutex_);
  waiting_[job.callback_id()] = {.what = std::move(what), .submitted = Clock::now()};
}

void Watchdog::JobStarted(const loop::Job& job) {
  const std::lock_guard lock(mutex_);
  working_.insert(waiting_.extract(job.callback_id()));
}

void Watchdog::JobFinished(const loop::Job& job) {
  const std::lock_guard lock(mutex_);
  working_.erase(job.callback_id());
}

}  // namespace gyre::trace
