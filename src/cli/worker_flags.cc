// binding('workerFlags'): reads a Worker's execArgv and NODE_OPTIONS as the process's own are read.

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/cli/command_line.h"

namespace gyre::cli {
namespace {

using Strings = std::vector<std::string>;
using Flags = std::vector<std::pair<std::string, std::optional<std::string>>>;

// The flags and the words that are not gyre's own, or a complaint.
std::variant<std::string, std::pair<Flags, Strings>> Parse(Strings words,
                                                           const std::string& node_options) {
  words.insert(words.begin(), "gyre");
  const StatusOr<Options> options = ParseCommandLine(words, node_options);
  if (!options.ok()) return std::string(options.status().message());
  Flags flags;
  for (const Flag& flag : options->flags) flags.emplace_back(flag.name, flag.value);
  return std::pair(flags, options->engine_flags);
}

constexpr Binding kFunctions[] = {Bind<&Parse>("parse")};
const Facility kWorkerFlags("workerFlags", kFunctions);

}  // namespace
}  // namespace gyre::cli
