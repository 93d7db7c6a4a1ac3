// A child process, and how to describe one. Loop thread only.

#ifndef GYRE_SRC_LOOP_CHILD_H_
#define GYRE_SRC_LOOP_CHILD_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "src/loop/handle.h"
#include "src/loop/stream.h"

namespace gyre::loop {

struct Command {
  std::string file;
  std::vector<std::string> arguments;    // From argv[0].
  std::vector<std::string> environment;  // "NAME=value"
  std::string directory;                 // Empty for the parent's.
  std::optional<uint32_t> uid;
  std::optional<uint32_t> gid;
  bool detached = false;
};

// What one of a child's descriptors is: /dev/null, a descriptor of the parent's, or a `Pipe`.
template <typename Pipe>
using ChildDescriptor = std::variant<std::monostate, int, Pipe>;

struct ExitStatus {
  int code = 0;
  int signal = 0;  // If not 0, the code means nothing.
};

class Child : public Handle {
 public:
  class Listener {
   public:
    // Once, in a poll phase, unless the handle was closed first.
    virtual void OnExit(ExitStatus status) = 0;

   protected:
    ~Listener() = default;
  };

  // Each stream is a new pipe, which spawning connects.
  using Descriptor = ChildDescriptor<Stream*>;

  virtual int pid() const = 0;
  virtual int Kill(int signal) = 0;

 protected:
  using Handle::Handle;
};

// A child that is waited for, with the loop standing still.
struct ChildRun {
  // The bytes are the input of descriptor 0. The other pipes collect output.
  using Descriptor = ChildDescriptor<std::span<const uint8_t>>;

  struct Result {
    int error = 0;
    int pid = 0;  // 0 if it never started.
    ExitStatus exit;
    std::vector<std::optional<std::string>> output;  // By descriptor.
  };

  // For a world in which the wait does not follow the system's clock.
  class Waiting {
   public:
    // False if the time ran out first. It may be infinite.
    virtual bool Until(absl::FunctionRef<bool()> is_over, double timeout_ms) = 0;
    // Bytes have been read or written.
    virtual void NoteProgress() = 0;

   protected:
    ~Waiting() = default;
  };

  Command command;
  std::vector<Descriptor> descriptors;
  Waiting* waiting = nullptr;
  uint64_t timeout_ms = 0;  // 0 for none.
  double max_output = 0;    // Of all pipes together.
  int kill_signal = 0;      // Sent when either limit is passed.
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_CHILD_H_
