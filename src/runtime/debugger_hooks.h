// What the layers below and beside the inspector do for it. It is a runtime's State.

#ifndef GYRE_SRC_RUNTIME_DEBUGGER_HOOKS_H_
#define GYRE_SRC_RUNTIME_DEBUGGER_HOOKS_H_

#include "absl/functional/any_invocable.h"

namespace gyre {

struct DebuggerHooks {
  // The runtime catches every exception in order to report it. While this is set, V8 does not count
  // that as catching, so that a debugger can pause on those that the program leaves uncaught.
  static inline thread_local bool shows_uncaught = false;

  // Called once as the program ends, while JavaScript can still run.
  absl::AnyInvocable<void()> before_exit;
  // Told when a debugger starts and stops holding the thread, which may nest.
  absl::AnyInvocable<void(bool)> on_hold;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_DEBUGGER_HOOKS_H_
