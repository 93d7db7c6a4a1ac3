// What the prelude's queues need of the loop and of V8.

#include <v8-context.h>
#include <v8-function.h>

#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"
#include "src/runtime/microtask_counters.h"
#include "src/runtime/milestones.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

template <typename T>
v8::Local<v8::ArrayBuffer> Share(Runtime& runtime, T& memory) {
  return v8::ArrayBuffer::New(
      runtime.isolate(), v8::ArrayBuffer::NewBackingStore(&memory, sizeof(T),
                                                          v8::BackingStore::EmptyDeleter, nullptr));
}

v8::Local<v8::ArrayBuffer> ShareAgenda(Runtime& runtime) {
  return Share(runtime, runtime.loop().agenda());
}

v8::Local<v8::ArrayBuffer> ShareMicrotaskCounters(Runtime& runtime) {
  return Share(runtime, MicrotaskCounters::Of(*runtime.context()->GetMicrotaskQueue()));
}

void RunMicrotasks(v8::Isolate* isolate) { isolate->PerformMicrotaskCheckpoint(); }

// Holds V8's accessors for continuation data.
v8::Local<v8::Object> Extras(v8::Isolate* isolate) {
  return isolate->GetCurrentContext()->GetExtrasBindingObject();
}

// An integer is returned without a call into V8.
int64_t LoopTime(Runtime& runtime) { return static_cast<int64_t>(runtime.loop().NowMs()); }

double ElapsedNs(Runtime& runtime) {
  return static_cast<double>(runtime.loop().world().ReadClockNs() - runtime.loop().start_ns());
}

v8::Local<v8::BigInt> MonotonicNs(Runtime& runtime) {
  return v8::BigInt::NewFromUnsigned(runtime.isolate(), runtime.loop().world().ReadClockNs());
}

double WallTime(Runtime& runtime) { return runtime.loop().world().WallTimeMs(); }

bool IsObserved(Runtime& runtime) { return runtime.loop().observed(); }

loop::CallbackId Scheduled(Runtime& runtime, uint8_t queue, const std::string& operation,
                           v8::Local<v8::Function> function, double delay_ms) {
  return runtime.Announce(
      {.queue = static_cast<loop::Queue>(queue), .operation = operation, .delay_ms = delay_ms},
      function);
}

void Entered(Runtime& runtime, loop::CallbackId id, const std::string& event) {
  runtime.NoteEntered(id, event);
}

void Left(Runtime& runtime) { runtime.NoteLeft(); }

void Dropped(Runtime& runtime, loop::CallbackId id) {
  runtime.loop().Notify(&loop::Observer::Dropped, id);
}

void Referenced(Runtime& runtime, loop::CallbackId id, bool referenced) {
  runtime.loop().Notify(&loop::Observer::Referenced, id, referenced);
}

void Calling(Runtime& runtime, v8::Local<v8::Value> callee, const std::string& event) {
  if (callee->IsFunction()) runtime.NoteCalling(event, callee.As<v8::Function>());
}

// Nanoseconds that the loop has spent asleep and awake since it started.
std::tuple<uint64_t, uint64_t> IdleAndActive(Runtime& runtime) {
  loop::Loop& loop = runtime.loop();
  if (loop.first_run_ns() == 0) return {0, 0};
  const uint64_t idle = loop.IdleNs();
  return {idle, loop.world().MonotonicNs() - loop.first_run_ns() - idle};
}

// Type, and whether it is referenced, active and closing.
std::vector<std::tuple<const char*, bool, bool, bool>> Handles(Runtime& runtime) {
  std::vector<std::tuple<const char*, bool, bool, bool>> rows;
  for (const loop::Handle* handle : runtime.loop().handles()) {
    rows.emplace_back(handle->type(), handle->HasRef(), handle->IsActive(), handle->closing());
  }
  return rows;
}

// Operation and path.
std::vector<std::tuple<const char*, std::string>> Jobs(Runtime& runtime) {
  std::vector<std::tuple<const char*, std::string>> rows;
  for (const loop::Job* job : runtime.loop().jobs()) {
    rows.emplace_back(job->operation().name, job->operation().path);
  }
  return rows;
}

// Nanoseconds until the isolate was made, the entry started, the loop started, and it ended.
std::vector<std::optional<uint64_t>> MilestoneTimes(Runtime& runtime) {
  const Milestones& reached = runtime.State<Milestones>();
  const uint64_t first_run = runtime.loop().first_run_ns();
  std::vector times = {reached.isolate_made, reached.entry_started,
                       first_run != 0 ? std::optional(first_run) : std::nullopt,
                       reached.loop_ended};
  for (std::optional<uint64_t>& time : times) {
    if (time) *time -= runtime.loop().start_ns();
  }
  return times;
}

// Iterations, events handled, and events that were already waiting when poll began.
std::tuple<uint64_t, uint64_t, uint64_t> LoopCounts(Runtime& runtime) {
  uv_metrics_t metrics;
  uv_metrics_info(runtime.loop().uv(), &metrics);
  return {metrics.loop_count, metrics.events, metrics.events_waiting};
}

constexpr Binding kFunctions[] = {
    Bind<&ShareAgenda>("shareAgenda"),
    Bind<&ShareMicrotaskCounters>("shareMicrotaskCounters"),
    Bind<&RunMicrotasks>("runMicrotasks"),
    Bind<&Extras>("extras"),
    Bind<&LoopTime>("loopTime"),
    Bind<&ElapsedNs>("elapsedNs"),
    Bind<&MonotonicNs>("monotonicNs"),
    Bind<&WallTime>("wallTime"),
    Bind<&IsObserved>("isObserved"),
    Bind<&Scheduled>("scheduled"),
    Bind<&Entered>("entered"),
    Bind<&Left>("left"),
    Bind<&Dropped>("dropped"),
    Bind<&Referenced>("referenced"),
    Bind<&Calling>("calling"),
    Bind<&IdleAndActive>("idleAndActive"),
    Bind<&MilestoneTimes>("milestones"),
    Bind<&LoopCounts>("loopCounts"),
    Bind<&Handles>("handles"),
    Bind<&Jobs>("jobs"),
};
const Facility kScheduler("scheduler", kFunctions);

}  // namespace
}  // namespace gyre
