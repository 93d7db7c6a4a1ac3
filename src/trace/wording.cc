#include "src/trace/wording.h"

#include <unistd.h>

#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "src/loop/stdio.h"

namespace gyre::trace {

Kind KindOf(const loop::CallbackInfo& info) {
  using loop::Queue;
  switch (info.queue) {
    case Queue::kTick:
      return Kind::kTick;
    case Queue::kMicrotask:
      return Kind::kMicrotask;
    case Queue::kTimer:
      return Kind::kTimer;
    case Queue::kImmediate:
      return Kind::kImmediate;
    default:
      return info.queue == Queue::kHandle && info.operation.ends_with(".close") ? Kind::kClose
                                                                                : Kind::kIo;
  }
}

bool IsStreamRequest(std::string_view operation) { return operation.starts_with("stream."); }

bool IsHandleEvents(const loop::CallbackInfo& info) {
  return info.queue == loop::Queue::kHandle && !IsStreamRequest(info.operation) &&
         KindOf(info) != Kind::kClose;
}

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

std::string_view Place(const Frame* frame) {
  return frame != nullptr ? std::string_view(frame->place) : "";
}

std::string FunctionName(const Frame* frame) {
  return frame == nullptr || frame->function.empty() ? "(anonymous)" : frame->function;
}

std::string RunName(const Run& run) {
  if (run.begins_work) {
    const bool has_handler =
        run.function != nullptr && run.function->is_users() && !run.function->function.empty();
    return has_handler ? absl::StrCat(*run.work, ": ", run.function->function) : *run.work;
  }
  if (!run.name.empty()) return run.name;
  if (run.function == nullptr) return "(gyre)";
  if (run.listens_for.empty()) return FunctionName(run.function);
  if (run.function->function.empty()) return absl::StrCat("on '", run.listens_for, "'");
  return absl::StrCat(run.function->function, " on '", run.listens_for, "'");
}

std::string Request(std::string_view operation, double delay_ms, std::string_view path) {
  if (delay_ms > 0) return absl::StrFormat("%s %.0f ms", operation, delay_ms);
  return absl::StrCat(PlainName(operation), path.empty() ? "" : " ", path);
}

std::string Request(const Wait& wait) { return Request(wait.operation, wait.delay_ms, wait.path); }

std::string Request(const Run& run) {
  if (run.wait == nullptr) return "";
  if (run.asked != nullptr && run.asked->origin.errand != nullptr) {
    return absl::StrCat("reply to ", *run.asked->origin.errand);
  }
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
  size_t count = 0;
  for (const Frame* frame : stack.frames) {
    // The user's own line is given however deep it lies.
    if (++count > kMostFrames && frame != stack.site) continue;
    const std::string text =
        frame->function.empty() ? frame->place : frame->function + " (" + frame->place + ")";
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
