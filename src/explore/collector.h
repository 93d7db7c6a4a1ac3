// Collects garbage where the plan says, for a program that could tell: one that reads a WeakRef, or
// has a FinalizationRegistry. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_COLLECTOR_H_
#define GYRE_SRC_EXPLORE_COLLECTOR_H_

#include <cstdint>
#include <optional>

#include "src/explore/director.h"

namespace gyre::explore {

class Collector {
 public:
  explicit Collector(Director& director) : director_(director) {}

  void BeforeDeref();
  void NoteFinalizer();
  // Between callbacks, when some have run.
  void BeforePoll();

 private:
  Director& director_;
  std::optional<uint64_t> polls_since_finalizer_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_COLLECTOR_H_
