// What a trace is made of, and the interface of those who write one down. Times are microseconds on
// the loop's clock. Nothing here refers to V8, so any thread may read it while the loop is paused.

#ifndef GYRE_SRC_TRACE_MODEL_H_
#define GYRE_SRC_TRACE_MODEL_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/loop/observer.h"

namespace gyre::trace {

struct Script {
  std::string name;  // Relative to the working directory, if below it.
  bool internal = false;
  std::optional<std::string> source;
};

// A place in a function. Each is made once and never freed, so pointers can be compared.
struct Frame {
  const Script* script = nullptr;  // Null for a native function.
  std::string function;
  int line = 0;

  bool in_program() const { return script != nullptr && !script->internal; }
};

struct Stack {
  // Innermost first. The runtime's frames are left out unless internals are shown.
  std::vector<const Frame*> frames;
  const Frame* site = nullptr;  // The innermost frame of the program's.
  const Script* top = nullptr;  // Whose code was running.
  // Whether only the queues' own functions were above the site.
  bool direct = false;

  // Whether nothing is above the code that drains the microtask queue.
  bool IsBetweenJobs() const {
    return top == nullptr ||
           (site == nullptr && top->name == "node:internal/prelude/microtask-queue");
  }
};

enum class Kind : uint8_t {
  kScript,
  kTick,
  kMicrotask,
  kPromise,
  kAwait,
  kTimer,
  kPending,
  kIo,
  kImmediate,
  kClose,
  kRuntime,  // Called by no queue: an 'exit' listener, say.
};

// Stands for a run as the cause of others. A hidden run stands for the shown run that led to it.
struct Cause {
  uint64_t number = 0;
  std::optional<double> inherited_at;  // For a hidden run, a time inside that shown run.
};

struct Moment {
  uint64_t order = 0;  // Unlike time, it differs for any two moments.
  double time = 0;
  std::shared_ptr<const Cause> cause;
  std::shared_ptr<const Stack> stack;
  // The stack's site or, in the runtime's own code, the line on whose behalf it works.
  const Frame* site = nullptr;

  uint64_t cause_number() const { return cause != nullptr ? cause->number : 0; }
};

// The time that a job spent on a pool thread.
struct PoolWork {
  int thread = 0;
  double start = 0;
  double end = 0;
};

// A callback from its scheduling until it can run no more.
struct Wait {
  uint64_t id = 0;
  Kind kind = Kind::kRuntime;
  std::string operation;
  std::string path;
  double delay_ms = 0;
  const Frame* function = nullptr;
  Moment scheduled;
  double since = 0;  // When it was scheduled, or last ran.
  bool repeats = false;
  bool holds_loop = false;  // For a handle's events, it is the handle that holds the loop.
  bool has_run = false;
  bool shown = false;
  bool published = false;
};

// One call of a callback.
struct Run {
  std::shared_ptr<Cause> self;
  bool shown = false;
  Kind kind = Kind::kRuntime;
  loop::Phase phase = loop::Phase::kEntry;
  uint64_t iteration = 0;
  std::shared_ptr<Wait> wait;  // Null for the script and for kRuntime.
  // What put it in its queue. For a promise job, that may be the settling of the promise.
  Moment queued;
  const Frame* function = nullptr;  // The first of the program's that it called, if any.
  std::string name;                 // Used in place of the function's.
  std::string event;                // A handle's: "read".
  std::string listens_for;
  std::optional<PoolWork> pool;
  double waited = 0;
  Moment start;
  Moment end;

  uint64_t number() const { return self->number; }
  const Frame* site() const { return wait != nullptr ? wait->scheduled.site : nullptr; }
};

struct PhaseSpan {
  loop::Phase phase = loop::Phase::kEntry;
  uint64_t iteration = 0;
  double start = 0;
  double end = 0;
};

// Hears only of what is shown.
class Sink {
 public:
  virtual ~Sink() = default;

  // Comes before any other mention of the wait.
  virtual void OnWait(const Wait& /*wait*/) {}
  // It was cancelled, or will repeat no more.
  virtual void OnWaitEnded(const Wait& /*wait*/, const Moment& /*when*/) {}
  // Comes when the run is over.
  virtual void OnRun(const Run& /*run*/) {}
  virtual void OnOutput(const Run& /*run*/, const Moment& /*when*/, int /*fd*/,
                        std::string_view /*bytes*/) {}
  virtual void OnSleep(const PhaseSpan& /*sleep*/, uint64_t /*order*/) {}
  // Comes when a phase that ran or slept is over.
  virtual void OnPhase(const PhaseSpan& /*span*/) {}
  // `how` is "exit code 0" or "SIGINT".
  virtual void OnEnd(const Moment& /*when*/, std::string_view /*how*/) {}

  // A sink that adds a worker's loop to the same trace, or null if there is no such thing. That
  // loop's clock started `later_by` after this one's. Any thread.
  virtual std::unique_ptr<Sink> ForWorker(int /*id*/, double /*later_by*/) { return nullptr; }
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_MODEL_H_
