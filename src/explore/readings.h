// What the program sees when it reads a clock. By default both clocks show the stage's time. On a
// real machine the millisecond may turn between any two readings, and a timer, which counts whole
// milliseconds of its own, may fire up to one early by either clock. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_READINGS_H_
#define GYRE_SRC_EXPLORE_READINGS_H_

#include "src/explore/director.h"

namespace gyre::explore {

class Readings {
 public:
  enum class Clock : bool { kDate, kPrecise };

  explicit Readings(Director& director) : director_(director) {}

  // Makes the choices that come before a reading.
  void Prepare(Clock clock);
  // The time that it shows. Neither clock ever goes back.
  Micros Show(Clock clock);

 private:
  Director& director_;
  Key callback_ = 0;
  int readings_ = 0;  // In that callback.
  bool has_offered_early_ = false;
  bool is_early_ = false;
  Micros latest_date_ = 0;
  Micros latest_precise_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_READINGS_H_
