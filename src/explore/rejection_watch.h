// Tells whether any promise was rejected over a stretch of the program. That is what gives away a
// timeout which nobody clears: it fires as a sleep does, long after it has lost its race.
// It takes the isolate's one promise hook, so there is one at a time, and never with the tracer.

#ifndef GYRE_SRC_EXPLORE_REJECTION_WATCH_H_
#define GYRE_SRC_EXPLORE_REJECTION_WATCH_H_

namespace gyre::explore {

void StartWatchingRejections();
// Returns whether there was one.
bool StopWatchingRejections();

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_REJECTION_WATCH_H_
