// binding('replayDebugger'): tells lib/tools/explore/debugging.js when an actor reaches the places
// that a debugger should see, and keeps the whole tree still while one holds it.

#include <v8-function.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/explore/simulated_world.h"
#include "src/runtime/debugger_hooks.h"

namespace gyre::explore {
namespace {

// It is added after the Director, which has therefore named each callback already.
class Lookout final : public loop::Observer {
 public:
  void Start(Runtime& runtime, const std::vector<Key>& events, v8::Local<v8::Function> on_reached) {
    runtime_ = &runtime;
    world_ = SimulatedWorld::Of(runtime);
    events_ = {events.begin(), events.end()};
    runtime.State<Listener>().function.Reset(runtime.isolate(), on_reached);
    runtime.State<DebuggerHooks>().on_hold = [this](bool holds) { Hold(holds); };
    runtime.loop().AddObserver(*this);
    Reach(0);
  }

 private:
  struct Listener {
    v8::Global<v8::Function> function;
  };

  void ScriptCompiled(std::string_view script, std::string_view /*source_map_url*/) override {
    const bool is_own = IsProgramsOwn(script) && world_->director().call_sites().has_own_code();
    if (is_own && !std::exchange(has_own_code_, true)) Reach(std::nullopt);
    Look();
  }
  void Entered(loop::CallbackId /*id*/, std::string_view /*event*/) override { Look(); }
  // A runner's callback becomes the test's own when the test schedules something.
  void Scheduled(loop::CallbackId /*id*/, const loop::CallbackInfo& /*info*/) override { Look(); }

  void Look() {
    const Key event = world_->director().current();
    if (events_.erase(event) > 0) Reach(event);
  }

  void Reach(std::optional<Key> event) {
    v8::Isolate* isolate = runtime_->isolate();
    const v8::HandleScope scope(isolate);
    const v8::Context::Scope context_scope(runtime_->context());
    v8::Local<v8::Value> argument = bind::ToValue(isolate, event).ToLocalChecked();
    const auto function = runtime_->State<Listener>().function.Get(isolate);
    Hold(true);
    std::ignore = function->Call(runtime_->context(), function, 1, &argument);
    Hold(false);
  }

  void Hold(bool holds) {
    holds_ += holds ? 1 : -1;
    if (holds_ != (holds ? 1 : 0)) return;
    Outside& outside = world_->outside();
    if (Board* board = world_->director().tree().board()) board->is_paused = holds;
    if (holds) {
      held_since_ = outside.RealNow();
    } else {
      outside.Excuse(outside.RealNow() - held_since_);
    }
  }

  Runtime* runtime_ = nullptr;
  SimulatedWorld* world_ = nullptr;
  std::set<Key> events_;
  bool has_own_code_ = false;
  int holds_ = 0;
  Micros held_since_ = 0;
};

// `on_reached` gets the key of one of the events, 0 at once, and nothing for the program's first
// own script.
void Watch(Runtime& runtime, const std::vector<Key>& events, v8::Local<v8::Function> on_reached) {
  // A loop's observers must outlive it.
  thread_local Lookout lookout;
  lookout.Start(runtime, events, on_reached);
}

Key Actor(Runtime& runtime) { return SimulatedWorld::Of(runtime)->director().actor(); }

// How many actors of the tree have asked before.
int64_t TakeNumber(Runtime& runtime, const std::string& purpose) {
  return SimulatedWorld::Of(runtime)->director().tree().Counter("debugger " + purpose)++;
}

// A child's own stderr is a pipe that the program reads.
void Say(Runtime& runtime, const std::string& line) {
  SimulatedWorld::Of(runtime)->director().tree().Tell(line);
}

constexpr Binding kFunctions[] = {Bind<&Watch>("watch"), Bind<&Actor>("actor"),
                                  Bind<&TakeNumber>("takeNumber"), Bind<&Say>("say")};
const Facility kReplayDebugger("replayDebugger", kFunctions);

}  // namespace
}  // namespace gyre::explore
