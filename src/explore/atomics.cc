#include "src/explore/atomics.h"

#include <atomic>
#include <list>
#include <mutex>

namespace gyre::explore {
namespace {

struct Waiter {
  const void* cell;
  std::atomic<bool> is_notified = false;
};

// An actor that has lost its turn runs beside the others.
std::mutex mutex;
std::list<Waiter*> waiters;

}  // namespace

bool WaitOnCell(Runtime& runtime, const void* cell, double timeout_ms) {
  Waiter waiter = {.cell = cell};
  {
    const std::scoped_lock lock(mutex);
    waiters.push_back(&waiter);
  }
  runtime.loop().world().Block([&] { return waiter.is_notified || !runtime.can_call_js(); },
                               timeout_ms);
  const std::scoped_lock lock(mutex);
  waiters.remove(&waiter);
  return waiter.is_notified;
}

int NotifyCell(const void* cell, double most) {
  const std::scoped_lock lock(mutex);
  int woken = 0;
  for (Waiter* waiter : waiters) {
    if (woken < most && waiter->cell == cell && !waiter->is_notified.exchange(true)) ++woken;
  }
  return woken;
}

}  // namespace gyre::explore
