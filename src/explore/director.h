// Gives every callback of the loop a causal name, and answers each choice point from the plan.
// A point's default is "on time". Any other answer is a pause that the system could impose on a
// pool thread, a peer or the main thread, so every schedule has a physical explanation.
// Loop thread only.

#ifndef GYRE_SRC_EXPLORE_DIRECTOR_H_
#define GYRE_SRC_EXPLORE_DIRECTOR_H_

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "src/explore/call_site.h"
#include "src/explore/journal.h"
#include "src/explore/plan.h"
#include "src/explore/replay_check.h"
#include "src/explore/stage.h"
#include "src/explore/tree.h"
#include "src/explore/turns.h"
#include "src/loop/observer.h"

namespace gyre::explore {

// A kind of choice point. docs/exploring.md explains each; schedule files hold the names.
struct Point {
  std::string_view name;
  bool takes_time = true;  // Otherwise any answer but 0 means "yes".
  bool wanders = true;     // Whether --seed draws for it. A new kind must not, or all seeds change.
};

constexpr Point kEffectPoint = {.name = "effect"};
constexpr Point kHalfDonePoint = {.name = "half-done"};
constexpr Point kCompletionPoint = {.name = "completion"};
constexpr Point kArrivalPoint = {.name = "arrival"};
constexpr Point kTransitPoint = {.name = "transit"};
constexpr Point kBusyPoint = {.name = "busy"};
constexpr Point kCallPoint = {.name = "call"};
constexpr Point kWakePoint = {.name = "wake"};
constexpr Point kReapPoint = {.name = "reap"};
constexpr Point kStartPoint = {.name = "start"};
constexpr Point kPreemptPoint = {.name = "preempt"};
constexpr Point kOrderPoint = {.name = "order", .takes_time = false};
constexpr Point kCutPoint = {.name = "cut", .takes_time = false};
constexpr Point kTickPoint = {.name = "tick", .wanders = false};
constexpr Point kEarlyPoint = {.name = "early", .takes_time = false, .wanders = false};
constexpr Point kStampPoint = {.name = "stamp", .takes_time = false, .wanders = false};
constexpr Point kCollectPoint = {.name = "collect", .takes_time = false, .wanders = false};
constexpr Point kPortReusedPoint = {.name = "port-reused", .takes_time = false, .wanders = false};
constexpr Point kPortTakenPoint = {.name = "port-taken", .takes_time = false, .wanders = false};

// Something that waits for the loop: a timer, a request, a handle.
struct Task {
  Key key = 0;
  std::string operation;
  std::string site;
  double delay_ms = 0;
  bool is_handle = false;
  uint64_t runs = 0;
  Owner owner = Owner::kUser;
};

// The tree's counter of the gyre processes that have joined from that spawn.
constexpr Key JoinersOf(Key birth) { return Derive(birth, "joiners"); }

// How many tasks of each operation a callback has made.
using Siblings = std::map<std::string, uint64_t>;

// The answer of an outside service to one request. All its pieces count as one callback, so that
// what follows has the same name however the bytes were cut.
struct Reply {
  Task task;
  Siblings siblings;
};

class Director final : public loop::Observer {
 public:
  enum class Halt : bool { kHang, kRefusal };
  // Ends the process.
  using OnHalt = absl::AnyInvocable<void(Halt, const std::string& reason)>;

  Director(Stage& stage, Tree& tree, Birth birth, OnHalt on_halt);

  // Once the plan is known, and before any of the program's code.
  void BeginActor();
  // A shell may start several gyre processes, or none.
  void NumberAmongJoiners();
  Key actor() const { return birth_.key; }
  const std::string& program() const { return birth_.program; }
  // For a child or a worker that the running callback starts.
  Birth NameChild();

  Tree& tree() { return tree_; }
  Turns& turns() { return turns_; }
  CallSites& call_sites() { return call_sites_; }
  Plan& plan() { return plan_; }
  Stage& stage() { return stage_; }
  Journal& journal() { return journal_; }
  ReplayCheck& replay_check() { return replay_check_; }

  // How long `subject`, which is a task or a callback's run, is held back at this point.
  Micros Choose(const Point& point, Key subject, const std::string& site = "");
  // For a call that makes no task. A line that makes it again and again is soon no longer asked.
  Micros ChooseAt(const Point& point, const CallSite& site);
  // Whether anything can come of the points that --seed leaves alone.
  bool MayDeviate() const { return journal_.is_open() || plan_.replays; }
  // Lets the main thread pause here.
  void Stall(const Point& point, Key subject);
  // Lets other actors go on before this one does what the user's code is asking for.
  void Preempt(std::string_view operation);
  // Lets any of the things that are ready together go behind the others.
  template <typename Item, typename KeyOfItem>
  void Reorder(std::vector<Item>& items, KeyOfItem key_of) {
    std::vector<Item> behind;
    std::vector<Item> ahead;
    for (Item& item : items) {
      const bool yields = &item != &items.back() && Choose(kOrderPoint, key_of(item)) > 0;
      (yields ? behind : ahead).push_back(std::move(item));
    }
    std::ranges::move(behind.rbegin(), behind.rend(), std::back_inserter(ahead));
    items = std::move(ahead);
  }
  // The running callback and its checkpoint are over. Harmless if that is known already.
  void EndCallback();

  // For work that no binding announces.
  Task NewTask(std::string_view operation, double delay_ms = 0);
  Task NewTask(std::string_view operation, const CallSite& site, double delay_ms = 0);
  CallSite Locate() const;
  // Where in the user's code the running callback's work comes from.
  std::string Site() const { return SiteOf(Locate()); }
  bool RunsOwnCode() const { return !call_sites_.focuses() || call_sites_.has_own_code(); }
  bool IsRunners(Key subject) const { return runners_keys_.contains(subject); }
  void BeginCallback(Task& task, std::string_view event);

  // Says that the next callback receives what that earlier one sent.
  void set_sender(Key callback) { sender_ = callback; }
  // Says that it receives the answer to a request, which was made there.
  void set_reply(std::shared_ptr<Reply> reply) { next_reply_ = std::move(reply); }
  void set_request_site(std::string site) { request_site_ = std::move(site); }

  Key KeyOf(loop::CallbackId id) const;
  // What the next task of that operation will be called. A handle is made before it is announced.
  Key NextKey(const std::string& operation);
  // Gives the newest key back, for the next task of its operation to have.
  void ReturnKey() { --siblings_[newest_name_]; }
  // The task that the running callback announced last.
  Key newest_task() const { return newest_task_; }
  // The callback that is running, or that ran last.
  Key current() const { return current_; }
  // Its task, if that is a timer.
  Key current_timer() const { return current_timer_; }

  // Whether any callback has begun since the last call.
  bool HasRunCode() { return std::exchange(has_run_code_, false); }

  // When the timers of that millisecond have all had their full delay.
  Micros ExactDeadline(Micros whole_ms) const;

  // Names a source of nondeterminism, with the place in the program that brought it in.
  void Note(std::string_view what);
  void NoteAt(std::string_view what, const std::string& site);
  void Stop(Halt halt, std::string_view reason);

 private:
  void PhaseStarted(loop::Phase phase) override;
  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Dropped(loop::CallbackId id) override;
  void Calling(const loop::CallbackInfo& info) override;
  void ScriptCompiled(std::string_view script, std::string_view source_map_url) override;

  Micros Wander(const Point& point);
  void NoteLine(Key subject, Key line);
  std::string SiteOf(const CallSite& site) const;
  std::string Claim(std::string_view operation, const CallSite& site);
  void EnterUsersCode(const std::string& script, std::string_view operation);
  void Become(Task& task, std::string_view event);
  void Forget();
  void ResumeReply(std::shared_ptr<Reply> reply);
  void CheckLimits(const std::string& label, const std::string& site);

  // As in lib/tools/explore/timeouts.js. Random delays add up to less than half of it.
  static constexpr int kGenerousTimeoutMs = 100;
  static constexpr Micros kWanderBudget = (kGenerousTimeoutMs / 2 - 1) * kMillisecond;

  Stage& stage_;
  Tree& tree_;
  Birth birth_;
  OnHalt on_halt_;
  Plan plan_;
  Journal journal_{tree_, birth_.key};
  Turns turns_{tree_, journal_};
  ReplayCheck replay_check_{plan_, tree_};
  CallSites call_sites_;

  std::unordered_map<loop::CallbackId, Task> tasks_;
  std::unordered_map<loop::CallbackId, std::string> tick_sites_;
  std::unordered_map<Key, uint64_t> point_counts_;
  // Equal for the tasks that one line of code makes, and for their callbacks.
  std::unordered_map<Key, Key> lines_;
  // The runner's tasks and callbacks. Their choice points always take the default.
  std::unordered_set<Key> runners_keys_;
  Siblings siblings_;
  std::string newest_name_;
  std::map<Micros, Micros> exact_deadlines_;
  std::set<std::string> notes_;

  Key current_ = 0;
  Key current_timer_ = 0;
  Key newest_task_ = 0;
  Key sender_ = 0;
  std::string current_site_;
  std::string latest_own_site_;  // In this callback.
  std::string request_site_;
  std::shared_ptr<Reply> next_reply_;
  std::shared_ptr<Reply> current_reply_;
  uint64_t children_ = 0;
  bool has_run_code_ = false;
  bool has_started_ = false;
  bool in_callback_ = false;
  bool wants_listener_ = false;
  bool watches_rejections_ = false;
  int64_t ticks_traced_ = 0;
  int64_t events_ = 0;
  uint64_t exit_rounds_ = 0;
  Micros wander_budget_ = kWanderBudget;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_DIRECTOR_H_
