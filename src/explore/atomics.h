// Atomics.wait() and Atomics.notify() on the virtual clock. V8's own would block the thread, and
// with it every other actor.

#ifndef GYRE_SRC_EXPLORE_ATOMICS_H_
#define GYRE_SRC_EXPLORE_ATOMICS_H_

#include "src/runtime/runtime.h"

namespace gyre::explore {

// False if the time ran out, or the runtime was terminated.
bool WaitOnCell(Runtime& runtime, const void* cell, double timeout_ms);
// Wakes those who have waited longest, and returns how many.
int NotifyCell(const void* cell, double most);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_ATOMICS_H_
