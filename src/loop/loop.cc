#include "src/loop/loop.h"

#include <algorithm>
#include <utility>

#include "src/loop/require.h"

namespace gyre::loop {
namespace {

template <typename UvType>
uv_handle_t* AsHandle(UvType& handle) {
  return reinterpret_cast<uv_handle_t*>(&handle);
}

}  // namespace

Loop::Loop(World& world, Unopened /*tag*/) : world_(world), start_ns_(world.MonotonicNs()) {}

Loop::Loop(World& world) : Loop(world, Unopened()) { Require(Open(), "make the event loop"); }

UvResult<std::unique_ptr<Loop>> Loop::Make(World& world) {
  std::unique_ptr<Loop> loop(new Loop(world, Unopened()));
  if (const int status = loop->Open(); status != 0) return UvError{status};
  return loop;
}

int Loop::Open() {
  if (const int status = uv_loop_init(&uv_); status != 0) return status;
  open_ = true;
  uv_.data = this;
  uv_prepare_init(&uv_, &before_poll_);
  uv_check_init(&uv_, &after_poll_);
  uv_timer_init(&uv_, &poll_deadline_);
  uv_unref(AsHandle(before_poll_));
  uv_unref(AsHandle(after_poll_));
  uv_unref(AsHandle(poll_deadline_));
  uv_prepare_start(&before_poll_, [](uv_prepare_t* hook) { From(hook->loop).PreparePoll(); });
  uv_check_start(&after_poll_, [](uv_check_t* hook) { From(hook->loop).RunCheckPhase(); });
  inbox_.Open(*this);
  return 0;
}

Loop::~Loop() {
  if (!open_) return;
  Shutdown();
  Require(uv_loop_close(&uv_), "close the event loop");
}

void Loop::Run(Client& client) {
  client_ = &client;
  if (first_run_ns_ == 0) first_run_ns_ = world_.MonotonicNs();
  if (!IsAlive()) return;
  RunTimersPass();
  do {
    Iterate();
    RunTimersPass();
  } while (IsAlive());
}

bool Loop::IsAlive() {
  return !stopped_ && (agenda_.ref_immediates > 0 || agenda_.ref_timers > 0 ||
                       uv_loop_alive(&uv_) != 0 || world_.HasPendingWork());
}

// Timers are ours rather than libuv's, so that they follow the world's clock.
void Loop::RunTimersPass() {
  StartPhase(Phase::kTimers);
  if (agenda_.timer_wake_ms == INFINITY) return;
  const double now_ms = NowMs();
  if (now_ms >= agenda_.timer_wake_ms) client_->RunTimers(now_ms);
}

// Pending callbacks, poll, check and close callbacks. libuv would skip them all if it thought the
// loop dead, so it is given a reason to go on.
void Loop::Iterate() {
  StartPhase(Phase::kPending);
  world_.RunPending();
  uv_ref(AsHandle(after_poll_));
  uv_run(&uv_, UV_RUN_ONCE);
}

void Loop::TakeReadyEvents() {
  uv_ref(AsHandle(after_poll_));
  uv_run(&uv_, UV_RUN_NOWAIT);
}

void Loop::PreparePoll() {
  uv_unref(AsHandle(after_poll_));
  StartPhase(Phase::kPoll);
  const double wanted_ms = PollTimeoutMs();
  if (wanted_ms > 0 && idle_ns_ >= 0) idle_ns_ -= static_cast<int64_t>(world_.MonotonicNs());
  const double timeout_ms = world_.BeforePoll(*this, wanted_ms);
  if (timeout_ms <= 0) {
    uv_stop(&uv_);  // Polls without sleeping. The iteration still runs to its end.
    return;
  }
  uv_ref(AsHandle(after_poll_));
  if (timeout_ms != INFINITY) {
    uv_update_time(&uv_);
    uv_timer_start(&poll_deadline_, [](uv_timer_t*) {}, static_cast<uint64_t>(timeout_ms), 0);
  }
}

// libuv adds its own reasons not to sleep: pending callbacks and closing handles.
double Loop::PollTimeoutMs() {
  const double until_task_ms = inbox_.PrepareForPoll();
  if (agenda_.ref_immediates > 0 || !IsAlive()) return 0;
  if (agenda_.timer_wake_ms == INFINITY) return until_task_ms;
  return std::clamp(agenda_.timer_wake_ms - NowMs(), 0.0, until_task_ms);
}

void Loop::RunCheckPhase() {
  uv_unref(AsHandle(after_poll_));
  uv_timer_stop(&poll_deadline_);
  NoteAwake();
  StartPhase(Phase::kCheck);
  if (agenda_.has_immediates != 0) client_->RunImmediates();
  while (OnlyImmediatesCanRun()) client_->RunImmediates();
  StartPhase(Phase::kClose);
}

// Whether every phase before the next check would be empty, so that its system call can be saved.
bool Loop::OnlyImmediatesCanRun() {
  if (agenda_.ref_immediates == 0 || stopped_ || observed()) return false;
  if (uv_loop_alive(&uv_) != 0 || world_.HasPendingWork() || !inbox_.IsQuiet()) return false;
  if (handles_.AnyOf([](const Handle& handle) { return handle.IsActive(); })) return false;
  return agenda_.timer_wake_ms == INFINITY || NowMs() < agenda_.timer_wake_ms;
}

void Loop::Shutdown() {
  if (std::exchange(shut_down_, true)) return;
  inbox_.Close();
  uv_close(AsHandle(before_poll_), nullptr);
  uv_close(AsHandle(after_poll_), nullptr);
  uv_close(AsHandle(poll_deadline_), nullptr);
  for (Handle* handle : handles()) handle->Close();
  uv_run(&uv_, UV_RUN_DEFAULT);
}

void Loop::Submit(std::unique_ptr<Job> job) {
  jobs_.Append(*job);
  Notify(&Observer::JobSubmitted, *job);
  world_.Submit(*this, std::move(job));
}

void Loop::Complete(std::unique_ptr<Job> job) {
  job->Unlink();
  if (!shut_down_) job->Complete();
}

CallbackId Loop::Announce(const CallbackInfo& info) {
  Notify(&Observer::Scheduled, ++last_callback_id_, info);
  return last_callback_id_;
}

}  // namespace gyre::loop
