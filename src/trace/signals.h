// Lets ordinary code answer a signal, whatever the program is doing. The loop's thread stops in the
// signal handler while another thread does the work, so the program neither goes on after a fatal
// signal nor has to be responsive. There is one of these for the process.

#ifndef GYRE_SRC_TRACE_SIGNALS_H_
#define GYRE_SRC_TRACE_SIGNALS_H_

#include <mutex>
#include <vector>

#include "absl/functional/any_invocable.h"

namespace gyre::trace {

// Calls `answer` for each of the signals that the program has no listener for. One of `fatal` then
// kills the process. Call it once, on the loop's thread.
void AnswerSignals(const std::vector<int>& fatal, const std::vector<int>& harmless,
                   absl::AnyInvocable<void(int)> answer);

// A worker does not stop for a signal. Call this on its thread, and its holds take `lock` instead,
// which the answer must then take too.
void HoldSignalsWith(std::recursive_timed_mutex& lock);

// Puts off the answer while a loop's thread changes something that it reads.
class HoldSignals {
 public:
  HoldSignals();
  HoldSignals(const HoldSignals&) = delete;
  HoldSignals& operator=(const HoldSignals&) = delete;
  ~HoldSignals();
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_SIGNALS_H_
