// What the prelude's queues need of the loop and of V8.

#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>

#include <string>

#include "src/bind/bind.h"
#include "src/runtime/microtask_counters.h"
#include "src/runtime/runtime.h"
#include "src/runtime/throw_location.h"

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

bool AreFunctionsWanted(Runtime& runtime) {
  bool wanted = false;
  runtime.loop().Notify(&loop::Observer::AskForFunctions, &wanted);
  return wanted;
}

loop::CallbackId ScheduledUnnamed(Runtime& runtime, uint8_t queue) {
  return runtime.loop().Announce({.queue = static_cast<loop::Queue>(queue)});
}

loop::CallbackId Scheduled(Runtime& runtime, uint8_t queue, const std::string& operation,
                           v8::Local<v8::Function> function, double delay_ms) {
  return runtime.Announce(
      {.queue = static_cast<loop::Queue>(queue), .operation = operation, .delay_ms = delay_ms},
      function);
}

void Entered(Runtime& runtime, loop::CallbackId id, bool is_last_time) {
  runtime.NoteEntered(id, "");
  if (is_last_time) runtime.loop().Notify(&loop::Observer::Dropped, id);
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

template <void (loop::Observer::*kEvent)(std::string_view)>
void NoteRequest(Runtime& runtime, const std::string& request) {
  runtime.loop().Notify(kEvent, request);
}

void Threw(Runtime& runtime, v8::Local<v8::Value> error) {
  NoteThrow(runtime.loop(), runtime.isolate(),
            v8::Exception::CreateMessage(runtime.isolate(), error));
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
    Bind<&AreFunctionsWanted>("areFunctionsWanted"),
    Bind<&Scheduled>("scheduled"),
    Bind<&ScheduledUnnamed>("scheduledUnnamed"),
    Bind<&Entered>("entered"),
    Bind<&Left>("left"),
    Bind<&Dropped>("dropped"),
    Bind<&Referenced>("referenced"),
    Bind<&Calling>("calling"),
    Bind<&NoteRequest<&loop::Observer::Serving>>("serving"),
    Bind<&NoteRequest<&loop::Observer::Asking>>("asking"),
    Bind<&Threw>("threw"),
};
const Facility kScheduler("scheduler", kFunctions);

}  // namespace
}  // namespace gyre
