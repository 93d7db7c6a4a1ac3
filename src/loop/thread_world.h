// What a world prepares for a worker's thread: the world that the new loop lives in, and the
// moments at which it may take a hand. This class gives the real world. It is made on the parent's
// thread; its methods run on the new one, in the order below, and it is destroyed there.

#ifndef GYRE_SRC_LOOP_THREAD_WORLD_H_
#define GYRE_SRC_LOOP_THREAD_WORLD_H_

#include "src/loop/quick_clock_world.h"

namespace gyre::loop {

class ThreadWorld {
 public:
  virtual ~ThreadWorld() = default;

  // The thread's first act. The result must last until End().
  virtual World& Begin() { return real_world_; }
  // The runtime exists, as Runtime::Current(), and has run no JavaScript. Observers are added here.
  virtual void Attach(Loop& /*loop*/) {}
  // The thread's last act: its loop is gone, and its parent's mailbox has been rung.
  virtual void End() {}

 private:
  QuickClockWorld real_world_;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_THREAD_WORLD_H_
