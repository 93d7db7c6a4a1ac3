// Puts to work the observers that --trace-loop, --why-alive and --warn-blocked ask for.

#ifndef GYRE_SRC_TRACE_SESSION_H_
#define GYRE_SRC_TRACE_SESSION_H_

#include "src/runtime/runtime.h"

#include "src/base/status.h"

namespace gyre::trace {

// Call it once, before Run(). With none of those flags it does nothing. What it starts has threads
// and signal handlers, and so lasts until the process ends. An error says what to tell the user.
Status StartTracing(Runtime& runtime);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_SESSION_H_
