// A view of how full V8's microtask queue is. V8 has no API for it, and knowing it saves a call for
// each empty checkpoint and lets neighbouring queueMicrotask callbacks share one entry.

#ifndef GYRE_SRC_RUNTIME_MICROTASK_COUNTERS_H_
#define GYRE_SRC_RUNTIME_MICROTASK_COUNTERS_H_

#include <v8-isolate.h>
#include <v8-microtask-queue.h>

#include <array>
#include <cstdint>

namespace gyre {

// The first fields of the queue in the pinned V8. lib/prelude/microtask-queue.js reads them.
struct MicrotaskCounters {
  int64_t waiting;
  std::array<int64_t, 3> ring_buffer;
  int64_t finished;

  static MicrotaskCounters& Of(v8::MicrotaskQueue& queue);

  // Tries them on a queue of its own. The build stops unless they count as described.
  static bool MatchEngine(v8::Isolate* isolate);
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_MICROTASK_COUNTERS_H_
