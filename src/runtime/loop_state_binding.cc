// binding('loopState'): what the loop holds and how it has spent its time.

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"
#include "src/runtime/milestones.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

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

// Nanoseconds until each milestone, with the loop's start in its place.
std::vector<std::optional<uint64_t>> MilestoneTimes(Runtime& runtime) {
  const Milestones& reached = runtime.State<Milestones>();
  const uint64_t first_run = runtime.loop().first_run_ns();
  std::vector times = {reached.runtime_begun,
                       reached.isolate_allocated,
                       reached.isolate_made,
                       reached.entry_started,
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
    Bind<&IdleAndActive>("idleAndActive"),
    Bind<&MilestoneTimes>("milestones"),
    Bind<&LoopCounts>("loopCounts"),
    Bind<&Handles>("handles"),
    Bind<&Jobs>("jobs"),
};
const Facility kLoopState("loopState", kFunctions);

}  // namespace
}  // namespace gyre
