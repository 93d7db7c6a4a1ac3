#include "src/explore/director.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/explore/rejection_watch.h"

namespace gyre::explore {
namespace {

// Under a runner, the tests start at a multiple of this.
constexpr Micros kRunnersStep = 50 * kMillisecond;

// Lets a program that spins on setImmediate reach its timers.
constexpr Micros kIterationTime = 10;

// In one callback. Reading the stack costs more than a tick does.
constexpr int kMostTicksTraced = 32;

// How often one line's calls are choice points, in one callback and in the whole run.
constexpr uint64_t kMostChoicesInCallback = 3;
constexpr uint64_t kMostChoicesInRun = 512;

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

Director::Director(Stage& stage, Tree& tree, Birth birth, OnHalt on_halt)
    : stage_(stage), tree_(tree), birth_(std::move(birth)), on_halt_(std::move(on_halt)) {
  if (!birth_.is_own) call_sites_.Focus();
}

void Director::NumberAmongJoiners() {
  const Key spawn = birth_.key;
  const Key program = Derive(spawn, birth_.program);
  ++tree_.Counter(JoinersOf(spawn));
  birth_.key = Derive(program, "", tree_.Counter(program)++);
  journal_.set_actor(birth_.key);
  current_ = birth_.key;  // Its channel to the parent is opened before its start is announced.
}

void Director::BeginActor() {
  has_started_ = birth_.key == 0;
  if (birth_.key == 0 && !call_sites_.focuses()) return;
  Task start = {.key = birth_.key == 0 ? Derive(0, "start") : birth_.key,
                .operation = "start",
                .site = birth_.site,
                .owner = call_sites_.focuses() ? Owner::kRunner : Owner::kUser};
  journal_.Write("task", stage_.now(), start.key, start.operation, start.site, 0,
                 static_cast<int>(start.owner));
  sender_ = birth_.cause;
  Become(start, "");
}

// What a runner does before it starts a child depends on its caches, and must not rename the child.
Birth Director::NameChild() {
  const CallSite site = Locate();
  const bool is_own = site.owner != Owner::kRunner;
  const std::string name = Claim("actor", site);
  const Key key =
      is_own ? Derive(current_, name, siblings_[name]++) : Derive(birth_.key, name, children_++);
  return {.key = key, .cause = current_, .is_own = is_own, .site = SiteOf(site)};
}

Micros Director::Choose(const Point& point, Key subject, const std::string& site) {
  if (!plan_.chance || IsRunners(subject)) return 0;
  if (!RunsOwnCode()) return 0;
  const Key key = Derive(subject, point.name, point_counts_[Derive(subject, point.name)]++);
  auto planned = plan_.deviations.extract(key);
  // A search may name a point by its line too: see lib/tools/explore/pack.js.
  Key alias = 0;
  if (journal_.is_open()) {
    const Key line = Derive(site.empty() ? lines_[subject] : Derive(0, site), point.name, actor());
    alias = Derive(line, "alias", point_counts_[line]++);
    if (!planned) planned = plan_.deviations.extract(alias);
  }
  if (planned) replay_check_.NoteDeviation();
  const Micros delay = planned ? planned.mapped() : Wander(point);
  journal_.Write("point", stage_.now(), key, point.name, subject, delay, alias, site);
  return delay;
}

Micros Director::ChooseAt(const Point& point, const CallSite& site) {
  if (site.owner == Owner::kRunner || site.is_machinery) return 0;
  const std::string& place = site.own_place.empty() ? site.package_place : site.own_place;
  if (place.empty()) return 0;
  const Key line = Derive(Derive(0, point.name), place, actor());
  if (++point_counts_[Derive(line, "in", current_)] > kMostChoicesInCallback ||
      ++point_counts_[Derive(line, "in all")] > kMostChoicesInRun) {
    return 0;
  }
  if (IsRunners(current_)) Claim(point.name, site);
  return Choose(point, current_, place);
}

void Director::NoteLine(Key subject, Key line) {
  if (journal_.is_open() && !IsRunners(subject)) lines_[subject] = line;
}

Micros Director::Wander(const Point& point) {
  if (!plan_.wander || !point.wanders || Fraction(*plan_.wander) >= plan_.wander_rate) return 0;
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

void Director::Preempt(std::string_view operation) {
  if (!turns_.is_seated() || !plan_.chance) return;
  const CallSite site = Locate();
  if (site.owner == Owner::kRunner || site.is_machinery) return;
  const Key newest = newest_task_;
  Stall(kPreemptPoint, NewTask(operation, site).key);
  newest_task_ = newest;
}

void Director::EndCallback() {
  if (std::exchange(watches_rejections_, false) && StopWatchingRejections()) {
    journal_.Write("rejected", stage_.now());
  }
  if (std::exchange(in_callback_, false)) Stall(kBusyPoint, current_);
}

CallSite Director::Locate() const {
  CallSite site = plan_.chance || !RunsOwnCode() ? call_sites_.Locate() : CallSite();
  // With only the library on the stack, it is going on with what this callback is for.
  const bool is_library = site.owner == Owner::kCalledByUser && site.package_place.empty();
  if (is_library && IsRunners(current_)) site.owner = Owner::kRunner;
  return site;
}

// Work that a package or the library goes on with belongs to the user's line that began it.
std::string Director::SiteOf(const CallSite& site) const {
  if (!site.own_place.empty()) return site.own_place;
  if (site.owner == Owner::kRunner) return "";
  if (site.package_place.empty()) return current_site_;
  if (!latest_own_site_.empty()) return latest_own_site_;
  return IsProgramsOwn(current_site_) ? current_site_ : site.package_place;
}

// Returns the name under which the callback counts such tasks.
std::string Director::Claim(std::string_view operation, const CallSite& site) {
  if (site.owner == Owner::kRunner) return absl::StrCat("the runner's ", operation);
  if (IsRunners(current_)) {
    const bool is_direct = site.owner == Owner::kUser;
    EnterUsersCode(is_direct ? site.outermost_script : call_sites_.first_own_script(),
                   is_direct ? "test code" : "package code");
  }
  if (!site.own_place.empty()) latest_own_site_ = site.own_place;
  return std::string(operation);
}

// The rest of the runner's callback is named after the user's script. A schedule then holds
// whichever process runs that script, and whatever the runner did before.
void Director::EnterUsersCode(const std::string& script, std::string_view operation) {
  std::string_view name = script;
  absl::ConsumePrefix(&name, "file://");
  absl::ConsumePrefix(&name, plan_.project_folder);
  const Key root = Derive(Derive(0, name.substr(0, name.find('?'))), operation);
  Task task = {.key = Derive(root, "", tree_.Counter(root)++),
               .operation = std::string(operation),
               .site = call_sites_.Place(script, 1, 1),
               .owner = Owner::kCalledByUser};
  journal_.Write("task", stage_.now(), task.key, task.operation, task.site, 0,
                 static_cast<int>(task.owner));
  Become(task, "");
  current_site_.clear();
}

Key Director::NextKey(const std::string& operation) {
  const CallSite site = call_sites_.focuses() ? Locate() : CallSite();
  const std::string name = Claim(operation, site);
  const Key key = Derive(current_, name, siblings_[name]);
  if (site.owner == Owner::kRunner) runners_keys_.insert(key);
  return key;
}

Task Director::NewTask(std::string_view operation, double delay_ms) {
  return NewTask(operation, Locate(), delay_ms);
}

Task Director::NewTask(std::string_view operation, const CallSite& site, double delay_ms) {
  newest_name_ = Claim(operation, site);
  newest_task_ = Derive(current_, newest_name_, siblings_[newest_name_]++);
  Task task = {.key = newest_task_,
               .operation = std::string(operation),
               .site = SiteOf(site),
               .delay_ms = delay_ms,
               .owner = site.owner};
  if (task.owner == Owner::kRunner) runners_keys_.insert(task.key);
  NoteLine(task.key, Derive(Derive(0, operation), task.site));
  journal_.Write("task", stage_.now(), task.key, Label(task, ""), task.site, std::llround(delay_ms),
                 static_cast<int>(task.owner));
  return task;
}

// Drops what was known of the callback before.
void Director::Forget() {
  if (current_reply_ != nullptr) std::exchange(current_reply_, nullptr)->siblings = siblings_;
  siblings_.clear();
  latest_own_site_.clear();
  wants_listener_ = false;
  current_timer_ = 0;
  ticks_traced_ = 0;
  in_callback_ = has_run_code_ = true;
}

void Director::Become(Task& task, std::string_view event) {
  Forget();
  current_ = Derive(task.key, event, task.runs++);
  current_site_ = task.site;
  wants_listener_ = task.is_handle;
  if (task.delay_ms > 0) current_timer_ = task.key;
  if (!plan_.chance) return;
  const std::string label = Label(task, event);
  journal_.Write("run", stage_.now(), current_, label, task.key, std::exchange(sender_, 0));
  if (task.owner == Owner::kRunner) {
    runners_keys_.insert(current_);
  } else if (plan_.replays) {
    replay_check_.Saw({.label = label, .site = task.site});
  }
  NoteLine(current_, Derive(Derive(0, label), task.site));
  CheckLimits(label, task.site);
}

void Director::BeginCallback(Task& task, std::string_view event) {
  EndCallback();
  Become(task, event);
  watches_rejections_ = plan_.chance && journal_.is_open() && task.delay_ms >= kGenerousTimeoutMs;
  if (watches_rejections_) StartWatchingRejections();
}

void Director::ResumeReply(std::shared_ptr<Reply> reply) {
  if (reply->task.runs == 0) {
    BeginCallback(reply->task, "");
  } else {
    EndCallback();
    Forget();
    current_ = Derive(reply->task.key, "", 0);
    current_site_ = reply->task.site;
    siblings_ = reply->siblings;
    journal_.Write("resume", stage_.now(), current_);
  }
  current_reply_ = std::move(reply);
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
  if (const CallSite site = Locate(); site.owner != Owner::kRunner) NoteAt(what, SiteOf(site));
}

void Director::NoteAt(std::string_view what, const std::string& site) {
  if (!plan_.chance) return;
  const auto [note, is_new] = notes_.insert(WithSite(what, site));
  if (!is_new) return;
  journal_.Write("note", stage_.now(), what, site);
  if (plan_.prints_notes) tree_.Tell("the seed does not control " + *note);
}

void Director::Stop(Halt halt, std::string_view reason) {
  const std::string site = halt == Halt::kRefusal ? Site() : "";
  on_halt_(halt, site.empty() ? std::string(reason) : absl::StrCat(ShortSite(site), ": ", reason));
}

void Director::PhaseStarted(loop::Phase phase) {
  EndCallback();
  if (phase == loop::Phase::kPending) stage_.Spend(kIterationTime);
  if (phase != loop::Phase::kEntry && phase != loop::Phase::kBeforeExit) return;
  Forget();
  current_ = phase == loop::Phase::kEntry ? actor() : Derive(actor(), "beforeExit", exit_rounds_++);
  current_site_.clear();
  if (call_sites_.focuses() && current_ != 0) runners_keys_.insert(current_);
}

void Director::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  if (info.queue == loop::Queue::kTick || info.queue == loop::Queue::kMicrotask) {
    // The library and packages connect and write from ticks, with the caller out of sight.
    if (!info.script.empty() && !IsProgramsOwn(info.script) && ticks_traced_++ < kMostTicksTraced) {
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
  if (next_reply_ != nullptr) {
    ResumeReply(std::exchange(next_reply_, nullptr));
  } else if (const auto task = tasks_.find(id); task != tasks_.end()) {
    BeginCallback(task->second, event);
  } else if (auto tick = tick_sites_.extract(id); tick && !tick.mapped().empty()) {
    current_site_ = std::move(tick.mapped());
    latest_own_site_.clear();
  }
  if (request_site_.empty()) return;
  current_site_ = std::exchange(request_site_, {});
  journal_.Write("listener", stage_.now(), current_site_);
}

// Where a socket was made says less about an event than the listener that it reaches.
void Director::Calling(const loop::CallbackInfo& info) {
  if (!wants_listener_ || !in_callback_ || !IsProgramsOwn(info.script)) return;
  wants_listener_ = false;
  journal_.Write("listener", stage_.now(), call_sites_.Place(info.script, info.line, info.column));
}

void Director::ScriptCompiled(std::string_view script, std::string_view source_map_url) {
  const bool had_own_code = call_sites_.has_own_code();
  call_sites_.NoteScript(script, !source_map_url.empty());
  if (RunsOwnCode()) turns_.NoteOwnCode();
  const bool is_first_own = !had_own_code && call_sites_.has_own_code();
  if (call_sites_.focuses() && call_sites_.has_own_code() && IsProgramsOwn(script)) {
    // The time that a runner takes varies with its caches and with how its helpers' output is cut.
    // That must not decide on which side of a millisecond the tests' timers fall.
    const Micros step = is_first_own ? kRunnersStep : kMillisecond;
    stage_.Spend((step - (stage_.now() % step)) % step);
    stage_.CatchUp();
  }
  if (!plan_.chance) return;
  if (!source_map_url.empty() && IsProgramsOwn(script) && journal_.is_open() &&
      tree_.Counter(Derive(Derive(0, script), source_map_url))++ == 0) {
    journal_.Write("map", stage_.now(), script, source_map_url);
  }
  if (is_first_own) journal_.Write("own", stage_.now(), script);
  if (has_started_ || (call_sites_.focuses() && !is_first_own)) return;
  has_started_ = true;
  if (call_sites_.focuses()) EnterUsersCode(std::string(script), "start");
  Stall(kStartPoint, current_);
}

void Director::Dropped(loop::CallbackId id) {
  const auto task = tasks_.extract(id);
  if (task && task.mapped().delay_ms > 0) journal_.Write("drop", stage_.now(), task.mapped().key);
}

}  // namespace gyre::explore
