// The real world, with a cheaper answer to which millisecond it is: every timer asks. The answer is
// always the system clock's. That clock is spared while the processor's cycle counter shows that
// the last millisecond read cannot have ended.

#ifndef GYRE_SRC_LOOP_QUICK_CLOCK_WORLD_H_
#define GYRE_SRC_LOOP_QUICK_CLOCK_WORLD_H_

#include <cstdint>

#include "src/loop/world.h"

namespace gyre::loop {

class QuickClockWorld final : public World {
 public:
  uint64_t MonotonicMs() override {
    const uint64_t cycles = __builtin_ia32_rdtsc();
    // A counter that went back, on another core, gives a huge difference.
    if (cycles - read_at_cycles_ < safe_cycles_) return ms_;
    const uint64_t ns = MonotonicNs();
    read_at_cycles_ = cycles;
    safe_cycles_ = (kNsPerMs - (ns % kNsPerMs)) / kLongestCycleNs;
    return ms_ = ns / kNsPerMs;
  }

 private:
  // The counter runs at the processor's nominal rate, which is above 250 MHz on any x64.
  static constexpr uint64_t kLongestCycleNs = 4;

  uint64_t ms_ = 0;
  uint64_t read_at_cycles_ = 0;
  uint64_t safe_cycles_ = 0;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_QUICK_CLOCK_WORLD_H_
