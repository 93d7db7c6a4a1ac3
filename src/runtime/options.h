// What a runtime is asked to do: the command line, parsed, and what a parent chooses for a worker.

#ifndef GYRE_SRC_RUNTIME_OPTIONS_H_
#define GYRE_SRC_RUNTIME_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/runtime/environment.h"

namespace gyre {

struct Flag {
  std::string name;  // The long spelling, with its dashes.
  std::optional<std::string> value;
};

// In bytes. 0 leaves a limit to V8.
struct MemoryLimits {
  size_t young_generation = 0;
  size_t old_generation = 0;
  size_t code_range = 0;
  uintptr_t stack_address = 0;  // The lowest that JavaScript may use.
};

struct Options {
  // The last flag of that name, or null.
  const Flag* Find(std::string_view name) const {
    const Flag* last = nullptr;
    for (const Flag& flag : flags) {
      if (flag.name == name) last = &flag;
    }
    return last;
  }

  std::string argv0;
  std::vector<std::string> exec_argv;  // The flags as typed.
  std::vector<std::string> arguments;  // The script and what follows it.
  std::vector<Flag> flags;             // Those of NODE_OPTIONS first.
  std::vector<std::string> engine_flags;

  std::shared_ptr<Environment> environment = Environment::OfProcess();
  int thread_id = 0;  // Above 0 for a worker.
  std::string thread_name;
  MemoryLimits limits;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_OPTIONS_H_
