// Catches one signal for as long as it is open. It never keeps the loop alive (S4).
// Loop thread only.

#ifndef GYRE_SRC_LOOP_SIGNAL_H_
#define GYRE_SRC_LOOP_SIGNAL_H_

#include "src/loop/handle.h"

namespace gyre::loop {

class Signal : public Handle {
 public:
  class Listener {
   public:
    // In a poll phase, after its other events (S42).
    virtual void OnSignal() = 0;

   protected:
    ~Listener() = default;
  };

 protected:
  using Handle::Handle;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_SIGNAL_H_
