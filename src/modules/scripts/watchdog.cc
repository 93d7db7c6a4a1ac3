// Stops running JavaScript after a time limit or on SIGINT. The loop cannot help here, as it does
// not turn while a script runs, so the watchdog has a thread and a real clock of its own.

#include <semaphore.h>
#include <signal.h>
#include <uv.h>
#include <v8-function.h>

#include <atomic>
#include <cerrno>
#include <ctime>

#include "src/bind/bind.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

constexpr int64_t kNsPerMs = 1'000'000;
constexpr int64_t kNsPerSecond = 1'000'000'000;

// Watches from Start() to Stop(). Watchdogs nest as the calls that they guard do.
class Watchdog {
 public:
  enum Verdict : uint8_t { kNone, kTimedOut, kInterrupted };

  Watchdog(v8::Isolate* isolate, std::optional<uint32_t> timeout_ms, bool break_on_sigint)
      : isolate_(isolate), timeout_ms_(timeout_ms), break_on_sigint_(break_on_sigint) {}

  bool Start() {
    sem_init(&wake_, 0, 0);
    auto watch = [](void* self) { static_cast<Watchdog*>(self)->Watch(); };
    if (uv_thread_create(&thread_, watch, this) != 0) return false;
    outer_ = std::exchange(innermost, this);
    if (break_on_sigint_) {
      outer_sigint_target_ = sigint_target.exchange(this);
      struct sigaction action{};
      action.sa_handler = &OnSigint;
      sigaction(SIGINT, &action, &outer_action_);
    }
    return true;
  }

  Verdict Stop() {
    if (break_on_sigint_) {
      sigaction(SIGINT, &outer_action_, nullptr);
      sigint_target = outer_sigint_target_;
    }
    innermost = outer_;
    sem_post(&wake_);
    uv_thread_join(&thread_);
    sem_destroy(&wake_);
    return verdict_;
  }

  static bool AnyHasFired() {
    for (const Watchdog* watchdog = innermost; watchdog != nullptr; watchdog = watchdog->outer_) {
      if (watchdog->verdict_ != kNone) return true;
    }
    return false;
  }

 private:
  static void OnSigint(int /*signal*/) {
    Watchdog* target = sigint_target;
    if (target == nullptr) return;
    target->verdict_ = kInterrupted;
    sem_post(&target->wake_);
  }

  void Watch() {
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    const int64_t ns = deadline.tv_nsec + (int64_t{timeout_ms_.value_or(0)} * kNsPerMs);
    deadline = {.tv_sec = deadline.tv_sec + (ns / kNsPerSecond), .tv_nsec = ns % kNsPerSecond};
    while ((timeout_ms_ ? sem_timedwait(&wake_, &deadline) : sem_wait(&wake_)) != 0) {
      if (errno == EINTR) continue;
      verdict_ = kTimedOut;
      break;
    }
    if (verdict_ != kNone) isolate_->TerminateExecution();
  }

  static inline thread_local Watchdog* innermost = nullptr;
  static inline std::atomic<Watchdog*> sigint_target = nullptr;

  v8::Isolate* isolate_;
  std::optional<uint32_t> timeout_ms_;
  bool break_on_sigint_;
  std::atomic<Verdict> verdict_ = kNone;
  // A semaphore, because a signal handler may post to one.
  sem_t wake_{};
  uv_thread_t thread_{};
  Watchdog* outer_ = nullptr;
  Watchdog* outer_sigint_target_ = nullptr;
  struct sigaction outer_action_{};
};

// Calls `task`, and says why it was stopped if it was. Its exceptions pass through.
std::optional<const char*> Guard(Runtime& runtime, v8::Local<v8::Function> task,
                                 std::optional<uint32_t> timeout_ms, bool break_on_sigint) {
  v8::Isolate* isolate = runtime.isolate();
  Watchdog watchdog(isolate, timeout_ms, break_on_sigint);
  if (!watchdog.Start()) {
    bind::ThrowError(isolate, "Could not start a thread to watch the script");
    return std::nullopt;
  }
  std::ignore = task->Call(isolate->GetCurrentContext(), v8::Undefined(isolate), 0, nullptr);
  const Watchdog::Verdict verdict = watchdog.Stop();
  if (verdict == Watchdog::kNone) return std::nullopt;

  isolate->CancelTerminateExecution();
  // There is only one termination flag, and it may have been raised for someone else as well.
  if (Watchdog::AnyHasFired() || !runtime.can_call_js()) isolate->TerminateExecution();
  return verdict == Watchdog::kTimedOut ? "timeout" : "interrupt";
}

constexpr Binding kFunctions[] = {Bind<&Guard>("guard")};
const Facility kWatchdog("watchdog", kFunctions);

}  // namespace
}  // namespace gyre
