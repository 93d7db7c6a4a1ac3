#include "src/explore/director.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/explore/call_site.h"
#include "src/explore/rejection_watch.h"

namespace gyre::explore {
namespace {

// Lets a program that spins on setImmediate reach its timers.
constexpr Micros kIterationTime = 10;

// In one callback. Reading the stack costs more than a tick does.
constexpr int kMostTicksTraced = 32;

// Schedule files hold these labels, and replays compare them.
std::string Label(const Task& task, std::string_view event) {
  constexpr std::pair<std::string_view, std::string_view> kPlainNames[] = {
      {"TCPSocketWrap", "socket"},   {"PipeWrap", "pipe"},
      {"TTYWrap", "terminal"},       {"ProcessWrap", "child"},
      {"SignalWrap", "process"},     {"server.listen", "server"},
      {"MessagePort", "port"},       {"timeout.refresh", "setTimeout"},
      {"stream.connect", "connect"},
  };
  std::string_view name = task.operation;
  for (const auto& [internal, plain] : kPlainNames) {
    if (name == internal) name = plain;
  }
  if (task.delay_ms > 0) return absl::StrCat(name, " ", std::llround(task.delay_ms), " ms");
  if (event.empty() || name.ends_with(event)) return std::string(name);
  return absl::StrCat(name, " ", event == "read" ? "data" : event);
}

// Unlike the standard distributions, this is the same in every C++ library.
double Fraction(std::mt19937_64& random) {
  return std::ldexp(static_cast<double>(random() >> 11), -53);
}

}  // namespace

Micros Director::Choose(const Point& point, Key subject) {
  if (!plan_.chance) return 0;
  const Key key = Derive(subject, point.name, point_counts_[Derive(subject, point.name)]++);
  const auto planned = plan_.deviations.extract(key);
  const Micros delay = planned ? planned.mapped() : Wander(point);
  journal_.Write("point", stage_.now(), key, point.name, subject, delay);
  return delay;
}

Micros Director::Wander(const Point& point) {
  if (!plan_.wander || Fraction(*plan_.wander) >= plan_.wander_rate) return 0;
  if (!point.takes_time) return 1;
  // Short delays reorder neighbours and long ones cross timers, so all scales must be likely.
  const double fraction = Fraction(*plan_.wander);
  const double share = fraction * fraction * fraction * fraction;
  const Micros longest = point.name == kCallPoint.name ? wander_budget_ / 2 : wander_budget_;
  const auto delay = static_cast<Micros>(share * static_cast<double>(longest));
  wander_budget_ -= delay;
  return delay;
}

void Director::Stall(const Point& point, Key subject) {
  if (const Micros delay = Choose(point, subject); delay > 0) {
    stage_.Spend(delay);
    stage_.CatchUp();
  }
}

void Director::EndCallback() {
  if (std::exchange(watches_rejections_, false) && StopWatchingRejections()) {
    journal_.Write("rejected", stage_.now());
  }
  if (std::exchange(in_callback_, false)) Stall(kBusyPoint, current_);
}

Task Director::NewTask(std::string_view operation, double delay_ms) {
  Task task = {.operation = std::string(operation), .site = Site(), .delay_ms = delay_ms};
  task.key = newest_task_ = Derive(current_, operation, siblings_[task.operation]++);
  journal_.Write("task", stage_.now(), task.key, Label(task, ""), task.site,
                 std::llround(delay_ms));
  return task;
}

void Director::BeginCallback(Task& task, std::string_view event) {
  EndCallback();
  in_callback_ = true;
  current_ = Derive(task.key, event, task.runs++);
  current_site_ = task.site;
  wants_listener_ = task.is_handle;
  siblings_.clear();
  ticks_traced_ = 0;
  if (!plan_.chance) return;
  const std::string label = Label(task, event);
  journal_.Write("run", stage_.now(), current_, label, task.key, std::exchange(sender_, 0));
  if (plan_.replays) replay_check_.Saw({.label = label, .site = task.site});
  CheckLimits(label, task.site);
  watches_rejections_ = journal_.is_open() && task.delay_ms >= kGenerousTimeoutMs;
  if (watches_rejections_) StartWatchingRejections();
}

void Director::CheckLimits(const std::string& label, const std::string& site) {
  if (!plan_.limits) return;
  const Limits& limits = *plan_.limits;
  ++events_;
  if (events_ > limits.most_events || (events_ > limits.events && stage_.now() > limits.time)) {
    on_halt_(Halt::kHang, absl::StrCat("it was still running ", WithSite(label, site), " after ",
                                       events_, " callbacks"));
  }
}

Key Director::KeyOf(loop::CallbackId id) const {
  const auto task = tasks_.find(id);
  return task != tasks_.end() ? task->second.key : current_;
}

Micros Director::ExactDeadline(Micros whole_ms) const {
  const auto exact = exact_deadlines_.find(whole_ms);
  return exact != exact_deadlines_.end() ? exact->second : whole_ms * kMillisecond;
}

void Director::Note(std::string_view what) {
  if (!plan_.chance) return;
  const std::string site = Site();
  const auto [note, is_new] = notes_.insert(WithSite(what, site));
  if (!is_new) return;
  journal_.Write("note", stage_.now(), what, site);
  if (plan_.prints_notes) Tell("the seed does not control " + *note);
}

void Director::Stop(Halt halt, std::string_view reason) {
  const std::string site = halt == Halt::kRefusal ? Site() : "";
  on_halt_(halt, site.empty() ? std::string(reason) : absl::StrCat(ShortSite(site), ": ", reason));
}

// Work that the library starts in a callback of its own belongs to whoever began the chain.
std::string Director::Site() const {
  if (!plan_.chance) return "";
  std::string site = CallSite();
  return site.empty() ? current_site_ : site;
}

void Director::PhaseStarted(loop::Phase phase) {
  EndCallback();
  if (phase == loop::Phase::kPending) stage_.Spend(kIterationTime);
  if (phase != loop::Phase::kEntry && phase != loop::Phase::kBeforeExit) return;
  in_callback_ = true;
  current_ = phase == loop::Phase::kEntry ? 0 : Derive(0, "beforeExit", exit_rounds_++);
  current_site_.clear();
  wants_listener_ = false;
  siblings_.clear();
  ticks_traced_ = 0;
}

void Director::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  if (info.queue == loop::Queue::kTick || info.queue == loop::Queue::kMicrotask) {
    // The library opens, listens and connects from ticks of its own, with the caller out of sight.
    if (info.script.starts_with("node:") && ticks_traced_++ < kMostTicksTraced) {
      tick_sites_[id] = Site();
    }
    return;
  }
  Task& task = tasks_[id] = NewTask(info.operation, info.delay_ms);
  task.is_handle = info.queue == loop::Queue::kHandle;
  if (info.queue != loop::Queue::kTimer) return;
  const Micros deadline = stage_.now() + (static_cast<Micros>(info.delay_ms) * kMillisecond);
  exact_deadlines_.erase(exact_deadlines_.begin(),
                         exact_deadlines_.lower_bound(stage_.now() / kMillisecond));
  exact_deadlines_[deadline / kMillisecond] =
      std::max(deadline, ExactDeadline(deadline / kMillisecond));
  Stall(kCallPoint, task.key);
}

void Director::Entered(loop::CallbackId id, std::string_view event) {
  if (const auto task = tasks_.find(id); task != tasks_.end()) BeginCallback(task->second, event);
  if (auto tick = tick_sites_.extract(id)) current_site_ = std::move(tick.mapped());
}

// Where a socket was made says less about an event than the listener that it reaches.
void Director::Calling(const loop::CallbackInfo& info) {
  if (!wants_listener_ || !in_callback_ || !IsProgramsOwn(info.script)) return;
  wants_listener_ = false;
  journal_.Write("listener", stage_.now(), absl::StrCat(info.script, ":", info.line));
}

void Director::Dropped(loop::CallbackId id) {
  const auto task = tasks_.extract(id);
  if (task && task.mapped().delay_ms > 0) journal_.Write("drop", stage_.now(), task.mapped().key);
}

}  // namespace gyre::explore
