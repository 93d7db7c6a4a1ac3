#include "src/trace/promise_jobs.h"

#include <v8-persistent-handle.h>

#include <utility>

namespace gyre::trace {
namespace {

constexpr char kNoHandler[] = "(passes the result on)";

}  // namespace

// A job is known to V8's hooks by the promise that its result will resolve.
struct PromiseJobs::Record {
  v8::Global<v8::Promise> promise;  // Weak.
  // The last time, since a promise resolved with another is resolved again when that settles.
  std::shared_ptr<Moment> resolved;
  bool resolution_shown = false;
  bool has_derived = false;
  // These two are set from then() or await until the job runs.
  std::shared_ptr<Wait> reaction;
  std::shared_ptr<const Moment> parent_resolved;
  void* spare_field = nullptr;

  Moment& Resolved() {
    return *(resolved != nullptr ? resolved : resolved = std::make_shared<Moment>());
  }
};

void PromiseJobs::OnHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                         v8::Local<v8::Value> parent) {
  switch (type) {
    case v8::PromiseHookType::kInit:
      if (parent->IsPromise()) OnDerived(RecordOf(promise), RecordOf(parent.As<v8::Promise>()));
      return;
    case v8::PromiseHookType::kResolve:
      OnResolved(RecordOf(promise));
      return;
    case v8::PromiseHookType::kBefore:
      OnJob(promise, RecordOf(promise));
      return;
    case v8::PromiseHookType::kAfter:
      recorder_.EndRun();
      return;
  }
}

PromiseJobs::Record& PromiseJobs::RecordOf(v8::Local<v8::Promise> promise) {
  if (void* known = FieldOf(promise)) {
    return *static_cast<Record*>(known);
  }
  auto* record = new Record();
  SetField(promise, record);
  record->promise.Reset(isolate_, promise);
  record->promise.SetWeak(
      record, [](const v8::WeakCallbackInfo<Record>& info) { delete info.GetParameter(); },
      v8::WeakCallbackType::kParameter);
  return *record;
}

void*& PromiseJobs::SpareFieldOf(v8::Local<v8::Promise> promise) {
  return RecordOf(promise).spare_field;
}

bool PromiseJobs::IsShown(const Moment& moment) const {
  if (recorder_.shows_internals()) return true;
  if (!moment.stack->is_between_jobs) return !moment.stack->top->internal;
  // V8 itself is acting, for the job that is running.
  const Run& run = *recorder_.running();
  return (run.kind == Kind::kPromise || run.kind == Kind::kAwait) && run.wait->shown;
}

void PromiseJobs::OnDerived(Record& record, Record& parent) {
  parent.has_derived = true;
  parent.Resolved();
  record.parent_resolved = parent.resolved;
  record.reaction = recorder_.NewWait(Kind::kPromise, "then", recorder_.Here());
  record.reaction->shown = IsShown(record.reaction->scheduled);
  // V8 calls a `finally` handler from a function of its own, which takes the interrupt that would
  // have named it. That function shows itself by waiting for the handler's result.
  Run& run = *recorder_.running();
  if (run.name == kNoHandler) run.name = "(finally handler)";
}

void PromiseJobs::OnResolved(Record& record) {
  if (record.reaction == nullptr) {
    record.Resolved() = recorder_.Here();
  } else {
    // It was no reaction, but the promise in which `await` wraps a value of any other kind.
    const std::shared_ptr<Wait> mistaken = std::exchange(record.reaction, nullptr);
    mistaken->shown = false;
    record.parent_resolved = nullptr;
    record.Resolved() = recorder_.Here(mistaken->scheduled.stack);
  }
  record.resolution_shown = IsShown(*record.resolved);
}

// The promise was resolved with a thenable, and this job calls its then(). Or else the job was
// asked for while the trace was paused.
void PromiseJobs::OnAdoption(Record& record) {
  const bool is_known = record.Resolved().stack != nullptr;
  const Moment resolved = is_known ? *record.resolved : recorder_.Here();
  const std::shared_ptr<Wait> wait =
      recorder_.NewWait(Kind::kPromise, is_known ? "resolve" : "then", resolved);
  wait->shown = record.resolution_shown;
  recorder_.BeginRun(wait, Kind::kPromise, resolved).name = "(follows another promise)";
  recorder_.WatchNextCall();
}

void PromiseJobs::OnJob(v8::Local<v8::Promise> promise, Record& record) {
  if (record.reaction == nullptr) {
    OnAdoption(record);
    return;
  }
  const std::shared_ptr<Wait> wait = std::exchange(record.reaction, nullptr);
  const std::shared_ptr<const Moment> settled = std::exchange(record.parent_resolved, nullptr);
  const Moment& queued = settled->order > wait->scheduled.order ? *settled : wait->scheduled;
  // Only the promise that V8 makes for an `await` is marked as handled with no handler.
  if (promise->HasHandler() && !record.has_derived) {
    const Stack& stack = *wait->scheduled.stack;
    wait->operation = "await";
    if (wait->shown && !stack.frames.empty()) wait->function = stack.frames.front();
    // An await in the runtime's own code is, to the program, just a promise job.
    recorder_.BeginRun(wait, wait->shown ? Kind::kAwait : Kind::kPromise, queued);
    return;
  }
  recorder_.BeginRun(wait, Kind::kPromise, queued).name = kNoHandler;
  recorder_.WatchNextCall();
}

}  // namespace gyre::trace
