// Reads a command line as Node does: flags, then the script, then the script's own arguments.

#ifndef GYRE_SRC_CLI_COMMAND_LINE_H_
#define GYRE_SRC_CLI_COMMAND_LINE_H_

#include <span>
#include <string>
#include <string_view>

#include "src/base/status.h"
#include "src/runtime/options.h"

namespace gyre::cli {

// `argv` starts with the program's name. `node_options` is the NODE_OPTIONS variable.
StatusOr<Options> ParseCommandLine(std::span<const std::string> argv,
                                   std::string_view node_options);

std::string HelpText();
std::string BashCompletion();

}  // namespace gyre::cli

#endif  // GYRE_SRC_CLI_COMMAND_LINE_H_
