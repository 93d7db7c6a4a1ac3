// Makes a worker an actor of its parent's simulation, with a world of its own.

#ifndef GYRE_SRC_EXPLORE_SIMULATED_THREAD_H_
#define GYRE_SRC_EXPLORE_SIMULATED_THREAD_H_

#include <memory>
#include <utility>

#include "src/explore/simulated_world.h"
#include "src/loop/thread_world.h"

namespace gyre::explore {

class SimulatedThread final : public loop::ThreadWorld {
 public:
  SimulatedThread(Tree& tree, Birth birth, Seat& seat)
      : world_(tree, std::move(birth), /*on_exit=*/nullptr), unused_seat_(&seat) {}
  ~SimulatedThread() override {
    if (unused_seat_ != nullptr) unused_seat_->state = Seat::State::kFree;
  }

  loop::World& Begin() override {
    world_.Join(*std::exchange(unused_seat_, nullptr));
    return world_;
  }
  void Attach(loop::Loop& /*loop*/) override { world_.Attach(*Runtime::Current()); }
  void End() override { world_.Leave(/*whole_process=*/false); }

 private:
  SimulatedWorld world_;
  Seat* unused_seat_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIMULATED_THREAD_H_
