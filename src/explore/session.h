// What --virtual-time, --seed, --replay and --explore make of a process, or of the one that started
// it. The rest of each mode is in lib/tools/explore. There is at most one session, and it lasts as
// long as the process.

#ifndef GYRE_SRC_EXPLORE_SESSION_H_
#define GYRE_SRC_EXPLORE_SESSION_H_

#include <cstdint>
#include <optional>
#include <string>

#include "src/base/status.h"
#include "src/explore/lanes.h"
#include "src/explore/simulated_world.h"
#include "src/runtime/engine.h"
#include "src/runtime/runtime.h"

namespace gyre::explore {

class Session {
 public:
  explicit Session(Engine& engine) : engine_(engine) {}

  // Call it before any thread or isolate exists. Under --explore it returns in the search and in
  // the first lane. Takes from `options` what that process must not act on.
  Status Start(Options& options);

  // Null if this process lives in the real world.
  SimulatedWorld* world() { return world_ ? &*world_ : nullptr; }
  Lanes& lanes() { return lanes_; }

  // Before the runtime runs anything.
  void Attach(Runtime& runtime);
  static Session& Of(Runtime& runtime) { return *runtime.State<Session*>(); }

  // As Lanes::ForkRuns().
  std::optional<std::string> ForkRuns();

  // Cleans up, and returns the status that the process should really end with.
  int Finish(int status);

 private:
  void JoinTree(const Options& options);
  void EndOtherActors();

  Engine& engine_;
  Lanes lanes_;
  Tree tree_;
  std::optional<SimulatedWorld> world_;
  Runtime* runtime_ = nullptr;
  std::string private_folder_;  // Of a replay.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SESSION_H_
