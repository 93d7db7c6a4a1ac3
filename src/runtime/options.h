// What a runtime is asked to do: the command line, parsed.

#ifndef GYRE_SRC_RUNTIME_OPTIONS_H_
#define GYRE_SRC_RUNTIME_OPTIONS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gyre {

struct Flag {
  std::string name;  // The long spelling, with its dashes.
  std::optional<std::string> value;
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
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_OPTIONS_H_
