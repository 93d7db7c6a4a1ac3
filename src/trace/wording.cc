#include "src/trace/wording.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "src/loop/stdio.h"

namespace gyre::trace {

std::string_view KindName(Kind kind) {
  constexpr std::array kNames = {"script",  "tick", "microtask", "promise", "await",  "timer",
                                 "pending", "I/O",  "immediate", "close",   "runtime"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view PhaseName(loop::Phase phase) {
  constexpr std::array kNames = {"start", "timers", "pending",    "poll",
                                 "check", "close",  "beforeExit", "exit"};
  return kNames[static_cast<size_t>(phase)];
}

std::string_view PlainName(std::string_view handle_type) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"TCPSocketWrap", "socket"},
      {"TCPServerWrap", "server"},
      {"PipeWrap", "pipe"},
      {"TTYWrap", "terminal"},
      {"ProcessWrap", "child process"},
      {"SignalWrap", "signal"},
      {"FSEventWrap", "fs.watch"},
      {"stream.connect", "connect"},
      {"stream.write", "write"},
      {"stream.shutdown", "shutdown"},
      {"stream.close", "close"},
      {"StatWatcher", "fs.watchFile"},
  };
  for (const auto& [type, name] : kNames) {
    if (type == handle_type) return name;
  }
  return handle_type;
}

std::string Place(const Frame* frame) {
  if (frame == nullptr || frame->script == nullptr) return "";
  return absl::StrCat(frame->script->name, ":", frame->line);
}

std::string FunctionName(const Frame* frame) {
  return frame == nullptr || frame->function.empty() ? "(anonymous)" : frame->function;
}

std::string RunName(const Run& run) {
  if (!run.name.empty()) return run.name;
  if (run.function == nullptr) return "(gyre)";
  if (run.listens_for.empty()) return FunctionName(run.function);
  if (run.function->function.empty()) return absl::StrCat("on '", run.listens_for, "'");
  return absl::StrCat(run.function->function, " on '", run.listens_for, "'");
}

std::string Request(const Wait& wait) {
  if (wait.kind == Kind::kTimer) {
    return absl::StrFormat("%s %.0f ms", wait.operation, wait.delay_ms);
  }
  return absl::StrCat(PlainName(wait.operation), wait.path.empty() ? "" : " ", wait.path);
}

std::string Request(const Run& run) {
  if (run.wait == nullptr) return "";
  const std::string request = Request(*run.wait);
  const bool adds_something = run.wait->repeats && !run.event.empty() && run.event != request;
  return adds_something ? absl::StrCat(request, " ", run.event) : request;
}

std::string Duration(double microseconds) {
  const double ms = microseconds / 1000;
  if (ms >= 10'000) return absl::StrFormat("%.1f s", ms / 1000);
  return absl::StrFormat("%.*f ms", ms >= 100 ? 0 : (ms >= 10 ? 1 : 2), ms);
}

std::string StackLines(const Stack& stack) {
  constexpr size_t kMostFrames = 10;
  std::string lines;
  const size_t count = std::min(stack.frames.size(), kMostFrames);
  for (const Frame* frame : std::span(stack.frames).first(count)) {
    const std::string text =
        frame->function.empty() ? Place(frame) : frame->function + " (" + Place(frame) + ")";
    absl::StrAppend(&lines, "    at ", Printable(text), "\n");
  }
  return lines;
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char byte : text) {
    if (absl::ascii_iscntrl(byte)) {
      absl::StrAppendFormat(&printable, "\\x%02x", byte);
    } else {
      printable += byte;
    }
  }
  return printable;
}

void Report(std::string_view text) { loop::WriteFully(STDERR_FILENO, text); }

}  // namespace gyre::trace
