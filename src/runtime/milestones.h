// When a runtime reached each stage of its life, in nanoseconds on the loop's clock. It is kept as
// Runtime::State, for performance.nodeTiming.

#ifndef GYRE_SRC_RUNTIME_MILESTONES_H_
#define GYRE_SRC_RUNTIME_MILESTONES_H_

#include <cstdint>
#include <optional>

namespace gyre {

struct Milestones {
  std::optional<uint64_t> runtime_begun;
  std::optional<uint64_t> isolate_allocated;
  std::optional<uint64_t> isolate_made;
  std::optional<uint64_t> entry_started;
  std::optional<uint64_t> loop_ended;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_MILESTONES_H_
