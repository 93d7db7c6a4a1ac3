#include "src/cli/command_line.h"

#include <uv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/base/status.h"
#include "src/base/version.h"
#include "src/bind/bind.h"
#include "src/cli/flag_table.h"

namespace gyre::cli {
namespace {

using Words = std::span<const std::string>;

Status Refuse(const std::string& message) { return Status::Error(message); }

bool IsFlag(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

std::pair<const FlagSpec*, const FlagGroup*> FindSpec(std::string_view name) {
  for (const FlagGroup& group : FlagGroups()) {
    for (const FlagSpec& spec : group.flags) {
      if (spec.name() == name || spec.alias == name) return {&spec, &group};
    }
  }
  return {};
}

// --no-warnings for --warnings, and the other way round.
std::string Opposite(std::string_view name) {
  return name.starts_with("--no-") ? absl::StrCat("--", name.substr(5))
                                   : absl::StrCat("--no-", name.substr(2));
}

// Spaces separate words, except between double quotes, where a backslash escapes.
StatusOr<std::vector<std::string>> SplitNodeOptions(std::string_view text) {
  std::vector<std::string> words;
  bool quoted = false;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ' ' && !quoted) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (text[i] == '"') {
      quoted = !quoted;
      continue;
    }
    if (text[i] == '\\' && quoted && i + 1 < text.size()) ++i;
    words.back() += text[i];
  }
  if (quoted) return Refuse("invalid value for NODE_OPTIONS (unterminated string)");
  return words;
}

class Parser {
 public:
  Parser(Words words, bool from_environment, Options& options)
      : words_(words), from_environment_(from_environment), options_(options) {}

  // Returns the words after the flags.
  StatusOr<Words> TakeFlags() {
    while (!words_.empty() && IsFlag(words_.front()) && words_.front() != "--") {
      if (Status status = TakeFlag(); !status.ok()) return status;
      if (options_.Find("--exec") != nullptr) break;
    }
    return words_;
  }

 private:
  const std::string& Take() {
    const std::string& word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  bool ValueFollows() const { return !words_.empty() && !IsFlag(words_.front()); }

  // A leading backslash lets a value start with a dash.
  std::string TakeValue() {
    const std::string& word = Take();
    return word.starts_with("\\-") ? word.substr(1) : word;
  }

  Status TakeUnlisted(const std::string& word, const std::string& name) {
    if (const auto reason = WhyRefused(name)) {
      return Refuse(absl::StrCat(name, " is not supported by gyre: ", *reason));
    }
    const FlagSpec* undone = FindSpec(Opposite(name)).first;
    if (undone != nullptr && undone->needs_value()) {
      return Refuse(name + " is an invalid negation because it is not a boolean option");
    }
    if (undone != nullptr) {
      std::erase_if(options_.flags, [&](const Flag& flag) { return flag.name == undone->name(); });
    } else if (!WhyRefused(Opposite(name))) {
      options_.engine_flags.push_back(word);
    }
    return {};
  }

  Status TakeFlag() {
    const std::string& word = Take();
    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string typed = word.substr(0, equals);
    std::string name = typed == "-pe" ? "-p" : typed;
    std::ranges::replace(name, '_', '-');
    const auto [spec, group] = FindSpec(name);
    if (spec == nullptr) return TakeUnlisted(word, name);
    if (from_environment_ && !group->allowed_in_environment) {
      return Refuse(typed + " is not allowed in NODE_OPTIONS");
    }
    Flag flag = {.name = std::string(spec->name()), .value = std::nullopt};
    if (equals != std::string::npos && spec->takes_value()) {
      flag.value = word.substr(equals + 1);
      if (flag.value->empty()) return Refuse(word + " requires an argument");
    } else if (spec->needs_value()) {
      if (!ValueFollows()) return Refuse(typed + " requires an argument");
      flag.value = TakeValue();
    }
    options_.flags.push_back(std::move(flag));
    if (spec->name() == "--print" && ValueFollows() && words_.front() != "-") {
      options_.flags.push_back({.name = "--eval", .value = TakeValue()});
    }
    return {};
  }

  Words words_;
  bool from_environment_;
  Options& options_;
};

Status CheckCombination(const Options& options) {
  if (options.Find("--check") != nullptr && options.Find("--eval") != nullptr) {
    return Refuse("either --check or --eval can be used, not both");
  }
  for (const std::string other : {"--check", "--eval", "--interactive"}) {
    if (options.Find("--test") != nullptr && options.Find(other) != nullptr) {
      return Refuse("either --test or " + other + " can be used, not both");
    }
  }
  if (options.Find("--exec") != nullptr) {
    if (options.arguments.empty()) return Refuse("--exec requires a command");
    for (const std::string other : {"--check", "--eval", "--interactive", "--test"}) {
      if (options.Find(other) != nullptr) {
        return Refuse("either --exec or " + other + " can be used, not both");
      }
    }
  }
  if (options.Find("--watch") != nullptr) {
    for (const std::string other : {"--check", "--eval", "--interactive", "--test-force-exit",
                                    "--exec", "--explore", "--replay"}) {
      if (options.Find(other) != nullptr) {
        return Refuse("either --watch or " + other + " can be used, not both");
      }
    }
    const bool tests = options.Find("--test") != nullptr;
    if (!tests && options.arguments.empty()) return Refuse("--watch requires specifying a file");
    if (tests && options.Find("--watch-path") != nullptr) {
      return Refuse("--watch-path cannot be used in combination with --test");
    }
  }
  if (options.Find("--break-at-race") != nullptr && options.Find("--replay") == nullptr) {
    return Refuse("--break-at-race must be used with --replay");
  }
  for (const std::string debugs : {"--inspect", "--inspect-brk", "--inspect-wait"}) {
    if (options.Find("--explore") != nullptr && options.Find(debugs) != nullptr) {
      return Refuse("a search cannot be debugged. Use " + debugs + " with --replay");
    }
  }
  if (const Flag* proto = options.Find("--disable-proto");
      proto != nullptr && proto->value != "delete" && proto->value != "throw") {
    return Refuse("invalid mode passed to --disable-proto");
  }
  for (const std::string profiler : {"--cpu-prof", "--heap-prof"}) {
    for (const char* setting : {"-name", "-dir", "-interval"}) {
      if (options.Find(profiler + setting) == nullptr || options.Find(profiler) != nullptr)
        continue;
      return Refuse(absl::StrCat(profiler, setting, " must be used with ", profiler));
    }
  }
  if (options.Find("--tls-min-v1.3") != nullptr && options.Find("--tls-max-v1.2") != nullptr) {
    return Refuse("either --tls-min-v1.3 or --tls-max-v1.2 can be used, not both");
  }
  constexpr std::array kModes = {"throw", "strict", "warn", "warn-with-error-code", "none"};
  const Flag* mode = options.Find("--unhandled-rejections");
  if (mode != nullptr && std::ranges::find(kModes, mode->value.value_or("")) == kModes.end()) {
    return Refuse("invalid value for --unhandled-rejections");
  }
  return {};
}

// Spells out what some flags stand for.
Status AddImplied(Options& options) {
  if (options.Find("--watch-path") != nullptr) options.flags.push_back({"--watch", std::nullopt});
  if (const Flag* size = options.Find("--v8-pool-size")) {
    int threads = 0;
    if (!absl::SimpleAtoi(size->value.value_or(""), &threads)) {
      return Refuse("--v8-pool-size must be a whole number");
    }
  }
  const Flag* share = options.Find("--max-old-space-size-percentage");
  if (share == nullptr) return {};
  const std::string text = share->value.value_or("");
  double percent = 0;
  if (!absl::SimpleAtod(absl::StripSuffix(text, "%"), &percent) ||
      !(percent > 0 && percent <= 100)) {
    return Refuse("--max-old-space-size-percentage must be greater than 0 and up to 100");
  }
  const uint64_t total = uv_get_total_memory();
  const uint64_t limit = uv_get_constrained_memory();
  const auto mebibytes = static_cast<double>((limit > 0 ? std::min(total, limit) : total) >> 20);
  options.engine_flags.push_back(
      absl::StrCat("--max-old-space-size=", std::max(1L, std::lround(mebibytes * percent / 100))));
  return {};
}

// For process.allowedNodeEnvironmentFlags.
std::vector<std::string> EnvironmentFlags() {
  std::vector<std::string> names;
  for (const FlagGroup& group : FlagGroups()) {
    if (!group.allowed_in_environment) continue;
    for (const FlagSpec& spec : group.flags) {
      names.emplace_back(spec.name());
      if (!spec.alias.empty()) names.emplace_back(spec.alias);
      if (!spec.takes_value()) names.push_back(Opposite(spec.name()));
    }
  }
  return names;
}

constexpr Binding kFunctions[] = {Bind<&EnvironmentFlags>("environmentFlags")};
const Facility kCommandLine("commandLine", kFunctions);

}  // namespace

StatusOr<Options> ParseCommandLine(std::span<const std::string> argv,
                                   std::string_view node_options) {
  Options options;
  const StatusOr<std::vector<std::string>> inherited = SplitNodeOptions(node_options);
  if (!inherited.ok()) return inherited.status();
  StatusOr<Words> rest = Parser(*inherited, true, options).TakeFlags();
  if (!rest.ok()) return rest.status();

  options.argv0 = argv.front();
  const Words typed = argv.subspan(1);
  rest = Parser(typed, false, options).TakeFlags();
  if (!rest.ok()) return rest.status();
  options.exec_argv.assign(typed.begin(), rest->begin());
  if (options.Find("--run") != nullptr) rest = Words(std::ranges::find(*rest, "--"), rest->end());
  const bool separated = !rest->empty() && rest->front() == "--";
  options.arguments.assign(rest->begin() + (separated ? 1 : 0), rest->end());
  if (Status status = AddImplied(options); !status.ok()) return status;
  if (Status status = CheckCombination(options); !status.ok()) return status;
  return options;
}

std::string BashCompletion() {
  std::string names;
  for (const FlagGroup& group : FlagGroups()) {
    for (const FlagSpec& spec : group.flags) names.append(" ").append(spec.name());
  }
  return "complete -o default -W '" + names.substr(1) + "' gyre\n";
}

std::string HelpText() {
  constexpr size_t kHelpColumn = 31;
  std::string text = std::string("gyre ") + kVersion + ", following Node.js " + kNodeVersion +
                     "\n\nUsage: gyre [flags] [script.js | -e CODE | -] [arguments]\n"
                     "With no script, gyre opens the REPL, or runs stdin if that is a pipe.\n";
  for (const FlagGroup& group : FlagGroups()) {
    if (group.title.empty()) continue;
    text.append("\n").append(group.title).append(":\n");
    for (const FlagSpec& spec : group.flags) {
      if (spec.help.empty()) continue;
      std::string usage = spec.alias.size() == 2 ? "  " + std::string(spec.alias) + ", " : "  ";
      usage.append(spec.usage).append("  ");
      usage.resize(std::max(usage.size(), kHelpColumn), ' ');
      text.append(usage).append(spec.help).append("\n");
    }
  }
  return text;
}

}  // namespace gyre::cli
