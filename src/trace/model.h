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

// A name that many records share. Null for none.
using Label = std::shared_ptr<const std::string>;

struct Script {
  enum class Owner : uint8_t { kRuntime, kPackage, kUser };

  std::string name;  // Relative to the working directory, if below it.
  Owner owner = Owner::kUser;
  bool internal = false;  // Its frames and callbacks are not the program's business.
  std::optional<std::string> source;
};

// A place in a function, after source maps. Each is made once and never freed, so pointers can be
// compared.
struct Frame {
  const Script* script = nullptr;  // Null for a native function.
  std::string function;
  int line = 0;
  int column = 0;
  std::string place;  // "app.js:3"
  Label test;         // The title of the test that it is written in.

  bool in_program() const { return script != nullptr && !script->internal; }
  bool is_users() const { return script != nullptr && script->owner == Script::Owner::kUser; }
};

struct Stack {
  // Innermost first. Internal frames are left out unless they are to be shown.
  std::vector<const Frame*> frames;
  // The innermost frame of the user's or, with none, of a package's.
  const Frame* site = nullptr;
  // What the site is calling in a package: "pg.query".
  Label call;
  // The test that the outermost frame of the user's is in.
  Label test;
  const Script* top = nullptr;  // Whose code was running.
  // Whether only the queues' own functions were above the program's.
  bool direct = false;
  // Whether nothing is above the code that drains the microtask queue.
  bool is_between_jobs = false;
};

// On whose behalf something is done. Code that is not the user's inherits it from what led to it.
struct Origin {
  std::shared_ptr<const Stack> stack;  // The last that had a site.
  const Frame* site = nullptr;
  Label errand;  // What was asked for there: "GET /users", "pg.query".
  Label work;    // The request that is being answered, or the test.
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

// No two moments of one loop have the same order, or the same time.
struct Moment {
  uint64_t order = 0;
  double time = 0;
  std::shared_ptr<const Cause> cause;
  std::shared_ptr<const Stack> stack;
  Origin origin;

  uint64_t cause_number() const { return cause != nullptr ? cause->number : 0; }
  // A time inside the shown run that it is put down to.
  double cause_time() const { return cause != nullptr ? cause->inherited_at.value_or(time) : time; }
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

// The same for a write or a message at both of its ends, in any loop of the trace. 0 for none.
using Mark = uint64_t;

// One call of a callback.
struct Run {
  std::shared_ptr<Cause> self;
  bool shown = false;
  Kind kind = Kind::kRuntime;
  loop::Phase phase = loop::Phase::kEntry;
  uint64_t iteration = 0;
  std::shared_ptr<Wait> wait;  // Null for the script and for kRuntime.
  // What put it in its queue. That may be the settling of a promise, or a peer's write.
  Moment queued;
  std::shared_ptr<const Moment> asked;  // For a reply, the write that asked for it.
  Mark received = 0;                    // If that was sent by another loop.
  // The user's function that it called or, with none, a package's.
  const Frame* function = nullptr;
  std::string name;   // Used in place of the function's.
  std::string event;  // A handle's: "read".
  std::string listens_for;
  Label work;
  bool begins_work = false;
  std::optional<PoolWork> pool;
  double waited = 0;
  double start = 0;
  double end = 0;
  uint64_t start_order = 0;
  uint64_t end_order = 0;

  uint64_t number() const { return self->number; }
  const Moment* scheduled() const {
    return asked != nullptr ? asked.get() : (wait != nullptr ? &wait->scheduled : nullptr);
  }
  const Frame* site() const { return wait != nullptr ? scheduled()->origin.site : nullptr; }
};

struct PhaseSpan {
  loop::Phase phase = loop::Phase::kEntry;
  uint64_t iteration = 0;
  double start = 0;
  double end = 0;
};

// One of the loops that share a trace.
struct LoopName {
  std::string program;
  int pid = 0;
  int worker = 0;  // 0 for a process's main loop.
  bool is_first_process = true;
  double later_by = 0;  // Its clock started that long after the first one's. A whole number.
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
  virtual void OnSend(const Moment& /*when*/, Mark /*mark*/) {}
  // The moment's site is the line that threw.
  virtual void OnThrow(const Run& /*run*/, const Moment& /*when*/, std::string_view /*error*/) {}
  virtual void OnSleep(const PhaseSpan& /*sleep*/, uint64_t /*order*/) {}
  // Comes when a phase that ran or slept is over.
  virtual void OnPhase(const PhaseSpan& /*span*/) {}
  // Nothing more may come for a long time.
  virtual void Flush() {}
  // `how` is "exit code 0" or "SIGINT".
  virtual void OnEnd(const Moment& /*when*/, std::string_view /*how*/) {}
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_MODEL_H_
