// Every flag that gyre itself knows. Any other is offered to V8.

#ifndef GYRE_SRC_CLI_FLAG_TABLE_H_
#define GYRE_SRC_CLI_FLAG_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace gyre::cli {

struct FlagSpec {
  // "--no-warnings" takes no value, "--title=NAME" needs one, "--explore[=RUNS]" may have one.
  std::string_view usage;
  std::string_view help = {};  // Empty for a flag that --help leaves out.
  std::string_view alias = {};

  std::string_view name() const { return usage.substr(0, usage.find_first_of("[=")); }
  bool takes_value() const { return name() != usage; }
  bool needs_value() const { return takes_value() && !usage.ends_with(']'); }
};

struct FlagGroup {
  std::string_view title;
  std::span<const FlagSpec> flags;
  bool allowed_in_environment = true;  // In NODE_OPTIONS.
};

std::span<const FlagGroup> FlagGroups();

// For a flag of Node's that is in no group.
std::optional<std::string_view> WhyRefused(std::string_view name);

}  // namespace gyre::cli

#endif  // GYRE_SRC_CLI_FLAG_TABLE_H_
