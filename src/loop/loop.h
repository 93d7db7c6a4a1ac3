// The event loop: the one implementation of the phase order (S1 to S4), and the seam that every
// clock read, pool job and handle passes through. It knows nothing of V8. One thread only.

#ifndef GYRE_SRC_LOOP_LOOP_H_
#define GYRE_SRC_LOOP_LOOP_H_

#include <uv.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "src/base/intrusive_list.h"
#include "src/base/uv_result.h"
#include "src/loop/handle.h"
#include "src/loop/job.h"
#include "src/loop/observer.h"
#include "src/loop/task_inbox.h"
#include "src/loop/world.h"

namespace gyre::loop {

// What the timer lists and the immediate queue need from the loop. lib/prelude/agenda.js writes
// it in place, so that scheduling never has to call into C++.
struct Agenda {
  double timer_wake_ms = INFINITY;  // On the NowMs() clock.
  double ref_timers = 0;
  double has_immediates = 0;
  double ref_immediates = 0;
};

class Loop {
 public:
  // Runs the two phases whose queues live outside libuv.
  class Client {
   public:
    virtual ~Client() = default;
    virtual void RunTimers(double now_ms) = 0;
    virtual void RunImmediates() = 0;
  };

  // Ends the process if the system has no descriptors for it. Make() returns the error.
  explicit Loop(World& world);
  static UvResult<std::unique_ptr<Loop>> Make(World& world);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  // Runs until nothing keeps the loop alive.
  void Run(Client& client);
  // Makes Run() return after this iteration, for good.
  void Stop() { stopped_ = true; }
  bool IsAlive();
  // Closes every handle and waits for every job. The destructor does so if nobody has.
  void Shutdown();

  // Whole milliseconds since the loop was made, read afresh (S13).
  double NowMs() {
    const uint64_t whole_ms = world_.MonotonicMs() - (start_ns_ / kNsPerMs);
    return static_cast<double>(whole_ms);
  }
  uint64_t start_ns() const { return start_ns_; }

  // When Run() was first called, or 0. Any thread.
  uint64_t first_run_ns() const { return first_run_ns_; }
  // How long poll has slept so far. Any thread.
  uint64_t IdleNs() const {
    const int64_t idle_ns = idle_ns_;
    return idle_ns < 0 ? idle_ns + world_.MonotonicNs() : idle_ns;
  }
  // Called before any work that poll finds, so that it does not count as sleep.
  void NoteAwake() {
    if (idle_ns_ < 0) idle_ns_ = static_cast<int64_t>(IdleNs());
  }

  void Submit(std::unique_ptr<Job> job);
  // For the synchronous form of an operation.
  void RunNow(Job& job) { world_.RunNow(*this, job); }
  // For the world, once a submitted job has no steps left.
  void Complete(std::unique_ptr<Job> job);

  Agenda& agenda() { return agenda_; }
  TaskInbox& inbox() { return inbox_; }
  World& world() { return world_; }
  std::vector<Handle*> handles() const { return handles_.ToVector(); }
  std::vector<Job*> jobs() const { return jobs_.ToVector(); }
  Phase phase() const { return phase_; }

  // Observers are added before the program starts, and outlive the loop.
  void AddObserver(Observer& observer) { observers_.push_back(&observer); }
  bool observed() const { return !observers_.empty(); }
  template <typename Method, typename... Args>
  void Notify(Method method, const Args&... args) const {
    for (Observer* observer : observers_) (observer->*method)(args...);
  }
  void StartPhase(Phase phase) {
    phase_ = phase;
    Notify(&Observer::PhaseStarted, phase);
  }
  CallbackId Announce(const CallbackInfo& info);
  void NoteWriting(int fd, std::string_view bytes) const {
    if (fd == 1 || fd == 2) Notify(&Observer::Writing, fd, bytes);
  }

  // How long poll may sleep: from 0 to infinity.
  double PollTimeoutMs();
  // One iteration that never sleeps, for a loop that has handles and jobs but no client.
  void TakeReadyEvents();

  // For handles and worlds. Bindings go through those.
  uv_loop_t* uv() { return &uv_; }
  static Loop& From(uv_loop_t* uv) { return *static_cast<Loop*>(uv->data); }

 private:
  friend class Handle;

  struct Unopened {};
  Loop(World& world, Unopened tag);
  int Open();

  void RunTimersPass();
  void Iterate();
  void PreparePoll();
  void RunCheckPhase();
  bool OnlyImmediatesCanRun();

  World& world_;
  const uint64_t start_ns_;
  Client* client_ = nullptr;
  Agenda agenda_;
  Phase phase_ = Phase::kEntry;
  bool open_ = false;
  bool stopped_ = false;
  bool shut_down_ = false;
  // During a sleep, the time at which it began is subtracted, so that one read tells another
  // thread all that it needs.
  std::atomic<int64_t> idle_ns_ = 0;
  std::atomic<uint64_t> first_run_ns_ = 0;

  uv_loop_t uv_;
  uv_prepare_t before_poll_;
  uv_check_t after_poll_;
  uv_timer_t poll_deadline_;
  TaskInbox inbox_;

  IntrusiveList<Handle> handles_;
  IntrusiveList<Job> jobs_;
  std::vector<Observer*> observers_;
  CallbackId last_callback_id_ = 0;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_LOOP_H_
