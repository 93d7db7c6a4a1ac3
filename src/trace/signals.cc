#include "src/trace/signals.h"

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <thread>
#include <utility>

#include "src/loop/stdio.h"

namespace gyre::trace {
namespace {

// The stopped thread may hold a lock that the answer needs, such as malloc's.
constexpr time_t kPatienceSeconds = 3;

pthread_t loop_thread;
sigset_t harmless_signals;
sem_t asked;
sem_t answered;
std::atomic<int> asked_signal = 0;
std::atomic<int> held_signal = 0;
// Only the loop's thread and its handlers use it, so it needs no costlier atomicity.
volatile std::sig_atomic_t holds = 0;
thread_local std::recursive_timed_mutex* worker_lock = nullptr;

bool IsHarmless(int signal) { return sigismember(&harmless_signals, signal) == 1; }

void CountHolds(int change) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  holds = holds + change;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

void StopAndAnswer(int signal) {
  const HoldSignals hold;
  asked_signal = signal;
  sem_post(&asked);
  timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += kPatienceSeconds;
  while (sem_timedwait(&answered, &deadline) != 0 && errno == EINTR) {
  }
  if (!IsHarmless(signal)) loop::DieOfSignal(signal);
}

void OnSignal(int signal) {
  const int saved_errno = errno;
  if (pthread_equal(pthread_self(), loop_thread) == 0) {
    pthread_kill(loop_thread, signal);
  } else if (holds == 0) {
    StopAndAnswer(signal);
  } else if (held_signal == 0 || IsHarmless(held_signal)) {
    held_signal = signal;
  } else if (!IsHarmless(signal)) {
    // The hold may be stuck on a full stderr. A second Ctrl-C must still work.
    loop::DieOfSignal(signal);
  }
  errno = saved_errno;
}

}  // namespace

void AnswerSignals(const std::vector<int>& fatal, const std::vector<int>& harmless,
                   absl::AnyInvocable<void(int)> answer) {
  loop_thread = pthread_self();
  sigemptyset(&harmless_signals);
  for (const int signal : harmless) sigaddset(&harmless_signals, signal);
  sem_init(&asked, 0, 0);
  sem_init(&answered, 0, 0);
  std::thread([answer = std::move(answer)]() mutable {
    while (true) {
      if (sem_wait(&asked) != 0) continue;
      answer(asked_signal);
      sem_post(&answered);
    }
  }).detach();
  for (const int signal : fatal) loop::InterceptSignal(signal, OnSignal);
  for (const int signal : harmless) loop::InterceptSignal(signal, OnSignal);
}

void HoldSignalsWith(std::recursive_timed_mutex& lock) { worker_lock = &lock; }

HoldSignals::HoldSignals() {
  if (worker_lock != nullptr) {
    worker_lock->lock();
  } else {
    CountHolds(1);
  }
}

HoldSignals::~HoldSignals() {
  if (worker_lock != nullptr) {
    worker_lock->unlock();
    return;
  }
  CountHolds(-1);
  if (holds > 0 || held_signal == 0) return;
  if (const int signal = held_signal.exchange(0); signal != 0) StopAndAnswer(signal);
}

}  // namespace gyre::trace
