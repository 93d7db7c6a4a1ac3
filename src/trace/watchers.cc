#include "src/trace/watchers.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "src/trace/signals.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

thread_local Watchers* current = nullptr;  // V8's promise hook takes no argument of ours.

std::string SubjectOf(const LoopName& name) {
  if (name.worker != 0) return absl::StrCat("worker ", name.worker);
  if (name.is_first_process) return absl::StrCat("process ", name.pid);
  return absl::StrCat("process ", name.pid, " (", Printable(name.program), ")");
}

}  // namespace

Watchers::Watchers(Runtime& runtime, const TraceRequest& request, const LoopName& name,
                   std::unique_ptr<Sink> sink, const std::atomic<bool>& is_paused)
    : subject_(SubjectOf(name)),
      is_paused_(is_paused),
      stacks_(runtime.isolate(), {.internals = request.internals,
                                  .packages = !request.own_code,
                                  .sources = request.WantsPage()}),
      sink_(std::move(sink)) {
  current = this;
  loop::Loop& loop = runtime.loop();
  loop.AddObserver(stacks_);
  if (sink_ != nullptr) {
    if (request.on_signal) loop.AddObserver(*this);
    loop.AddObserver(recorder_.emplace(loop, stacks_, *sink_, name.program));
    promise_jobs_.emplace(runtime.isolate(), *recorder_);
    if (is_paused_) recorder_->SetPaused(true);
  }
  if (request.why_alive) {
    loop.AddObserver(why_alive_.emplace(loop, stacks_, promise_jobs_ ? &*promise_jobs_ : nullptr));
  }
  // A worker that is busy blocks nobody.
  if (request.blocked_ms > 0 && name.worker == 0) {
    loop.AddObserver(watchdog_.emplace(stacks_, std::chrono::milliseconds(request.blocked_ms)));
  }
  SetPromiseHook();
}

void Watchers::SetPromiseHook() {
  const bool is_needed = why_alive_ || watchdog_ || (recorder_ && !recorder_->paused());
  stacks_.isolate()->SetPromiseHook(is_needed ? OnPromiseHook : nullptr);
}

void Watchers::OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                             v8::Local<v8::Value> parent) {
  Watchers& self = *current;
  {
    const HoldSignals hold;
    if (self.recorder_ && !self.recorder_->paused())
      self.promise_jobs_->OnHook(type, promise, parent);
    if (self.why_alive_) self.why_alive_->OnPromiseHook(type, promise, parent);
  }
  if (!self.watchdog_) return;
  if (type == v8::PromiseHookType::kInit) self.watchdog_->ReportIfStarved();
  if (type == v8::PromiseHookType::kBefore) self.watchdog_->PromiseJobStarted();
  if (type == v8::PromiseHookType::kAfter) self.watchdog_->Left();
}

void Watchers::FollowPause() {
  if (recorder_->paused() == is_paused_) return;
  recorder_->SetPaused(!recorder_->paused());
  SetPromiseHook();
}

void Watchers::PhaseStarted(loop::Phase /*phase*/) { FollowPause(); }

// What wakes a sleeping loop comes before any new phase. Only a handle's callback has an event.
void Watchers::Entered(loop::CallbackId /*id*/, std::string_view event) {
  if (!event.empty() && event != "read" && event != "message") FollowPause();
}

void Watchers::Receiving(const loop::Transfer& /*transfer*/) { FollowPause(); }

std::string Watchers::WhyItIsAlive() const {
  return why_alive_ ? why_alive_->Describe(subject_) : "";
}

void Watchers::Flush() {
  if (sink_ != nullptr) sink_->Flush();
}

void Watchers::Finish(std::string_view how) {
  if (recorder_) recorder_->Finish(how);
}

}  // namespace gyre::trace
