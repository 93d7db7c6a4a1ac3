// What the flags ask of the tracer, and what the first process of a tree hands down to the others
// in the environment.

#ifndef GYRE_SRC_TRACE_REQUEST_H_
#define GYRE_SRC_TRACE_REQUEST_H_

#include <cstdint>
#include <optional>
#include <string>

#include "src/base/status.h"
#include "src/runtime/options.h"

namespace gyre::trace {

struct TraceRequest {
  // Also takes over what an ancestor has handed down, unless the flags ask for another file.
  static StatusOr<TraceRequest> Read(const Options& options);
  // What is printed on stderr goes down only if `everything` does, since a child's stderr is
  // usually its parent's data.
  void HandDown(bool everything) const;

  bool IsEmpty() const { return !trace && !why_alive && blocked_ms == 0; }
  bool WantsFile() const { return trace && !trace->empty(); }
  bool WantsPage() const;

  std::optional<std::string> trace;  // A file's name, or empty for stderr.
  bool internals = false;
  bool own_code = false;
  bool on_signal = false;
  bool why_alive = false;
  int blocked_ms = 0;

  // Of the tree's first process. They are unset in that process until it has begun.
  int first_pid = 0;
  uint64_t first_start_ns = 0;
  std::string file_address;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_REQUEST_H_
