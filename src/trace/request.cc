#include "src/trace/request.h"

#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr int kDefaultBlockedMs = 100;
// "PID,START,BLOCKED,SWITCHES,ADDRESS,FILE", with a letter for each switch that is on.
constexpr char kVariable[] = "GYRE_TRACING";

TraceRequest Inherited() {
  const char* text = std::getenv(kVariable);
  if (text == nullptr) return {};
  const std::vector<std::string> fields = absl::StrSplit(text, absl::MaxSplits(',', 5));
  TraceRequest request;
  if (fields.size() != 6 || !absl::SimpleAtoi(fields[0], &request.first_pid) ||
      !absl::SimpleAtoi(fields[1], &request.first_start_ns) ||
      !absl::SimpleAtoi(fields[2], &request.blocked_ms)) {
    return {};
  }
  auto has = [&fields](char letter) { return absl::StrContains(fields[3], letter); };
  if (has('t')) request.trace = fields[5];
  request.internals = has('i');
  request.own_code = has('o');
  request.on_signal = has('s');
  request.why_alive = has('w');
  request.file_address = fields[4];
  return request;
}

// Node's flags ask for the same format, in which gyre has the callbacks of the loop and no more.
std::optional<std::string> TraceEventsFile(const Options& options) {
  const Flag* categories = options.Find("--trace-event-categories");
  if (categories == nullptr && options.Find("--trace-events-enabled") == nullptr) return {};
  const std::string list = categories != nullptr ? categories->value.value_or("") : "";
  for (const std::string_view name : absl::StrSplit(list, ',', absl::SkipEmpty())) {
    if (name == "node" || name == "node.async_hooks") continue;
    Report(absl::StrCat("gyre: a trace has only the loop's callbacks, and nothing of ",
                        Printable(name), "\n"));
  }
  const Flag* pattern = options.Find("--trace-event-file-pattern");
  return absl::StrReplaceAll(
      pattern != nullptr ? pattern->value.value_or("") : "node_trace.${rotation}.log",
      {{"${pid}", absl::StrCat(getpid())}, {"${rotation}", "1"}});
}

}  // namespace

bool TraceRequest::WantsPage() const { return trace && absl::EndsWithIgnoreCase(*trace, ".html"); }

StatusOr<TraceRequest> TraceRequest::Read(const Options& options) {
  TraceRequest request = Inherited();
  if (const Flag* trace = options.Find("--trace-loop")) {
    const std::string file = trace->value.value_or("");
    if (trace->value && !absl::EndsWithIgnoreCase(file, ".json") &&
        !absl::EndsWithIgnoreCase(file, ".html")) {
      return Status::Error("--trace-loop needs a file name that ends in .json or .html, not " +
                           file);
    }
    if (request.trace.value_or("") != file) request = {};
    request.trace = file;
  } else if (!request.trace) {
    request.trace = TraceEventsFile(options);
  }
  if (const Flag* blocked = options.Find("--warn-blocked")) {
    request.blocked_ms = kDefaultBlockedMs;
    if (blocked->value &&
        (!absl::SimpleAtoi(*blocked->value, &request.blocked_ms) || request.blocked_ms < 1)) {
      return Status::Error("--warn-blocked needs a whole number of milliseconds above 0, not " +
                           *blocked->value);
    }
  }
  auto has = [&options](std::string_view name) { return options.Find(name) != nullptr; };
  request.why_alive |= has("--why-alive");
  request.internals |= has("--trace-internals");
  request.own_code |= has("--trace-own-code");
  request.on_signal |= has("--trace-on-signal");
  for (const char* name : {"--trace-internals", "--trace-own-code"}) {
    if (has(name) && request.IsEmpty()) {
      return Status::Error(
          absl::StrCat(name, " needs --trace-loop, --why-alive or --warn-blocked"));
    }
  }
  if (has("--trace-on-signal") && !request.trace) {
    return Status::Error("--trace-on-signal needs --trace-loop");
  }
  return request;
}

void TraceRequest::HandDown(bool everything) const {
  const bool traces = WantsFile() || (trace && everything);
  const std::string text = absl::StrCat(
      first_pid, ",", first_start_ns, ",", everything ? blocked_ms : 0, ",", traces ? "t" : "",
      internals ? "i" : "", own_code ? "o" : "", on_signal ? "s" : "", why_alive ? "w" : "", ",",
      file_address, ",", trace.value_or(""));
  setenv(kVariable, text.c_str(), /*replace=*/1);
}

}  // namespace gyre::trace
