// In a world whose time is not the system's, this puts the times of files on that world's clock.
// The real world has none.

#ifndef GYRE_SRC_LOOP_FILE_CLOCK_H_
#define GYRE_SRC_LOOP_FILE_CLOCK_H_

#include <uv.h>

namespace gyre::loop {

class FileClock {
 public:
  // Call at once on what the system has said of a file, in the same step of the job.
  virtual uv_stat_t Translate(uv_stat_t info) = 0;

 protected:
  ~FileClock() = default;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_FILE_CLOCK_H_
