// The watching half of the seam. An observer is told what the loop does and changes none of it.
// Calls come on the loop's thread unless marked otherwise.

#ifndef GYRE_SRC_LOOP_OBSERVER_H_
#define GYRE_SRC_LOOP_OBSERVER_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace gyre::loop {

class Handle;
class Job;

// libuv's second round of pending callbacks follows poll with no hook between, so it is reported
// as part of kPoll.
enum class Phase : uint8_t { kEntry, kTimers, kPending, kPoll, kCheck, kClose, kBeforeExit, kExit };

// Where a callback waits. lib/prelude/observer.js repeats the first four values.
enum class Queue : uint8_t { kTick, kMicrotask, kTimer, kImmediate, kPool, kHandle, kEngine };

// Names one scheduled callback, which may run many times. 0 is a callback nobody announced.
using CallbackId = uint64_t;

struct CallbackInfo {
  Queue queue;
  std::string_view operation;  // "setTimeout", "fs.stat", "TCPSocketWrap"
  double delay_ms = 0;
  // The function that will run, and where it is defined.
  std::string_view function;
  std::string_view script;
  int line = 0;
  int column = 0;
  int script_id = 0;  // 0 for a native function.
};

// Bytes on a stream, or a message on a port.
struct Transfer {
  CallbackId reader = 0;  // The callback for what comes in on that handle.
  const Handle* handle = nullptr;
  // How many bytes have gone the same way before. For a message, a number that no other has.
  uint64_t position = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  // An observer that can do without Calling(), and without the functions of ticks and microtasks,
  // leaves `wanted` alone. Those are most of what being observed costs.
  virtual void AskForFunctions(bool* wanted) const { *wanted = true; }

  virtual void PhaseStarted(Phase /*phase*/) {}

  // Called with the scheduling code still on the JavaScript stack.
  virtual void Scheduled(CallbackId /*id*/, const CallbackInfo& /*info*/) {}
  // `event` tells apart the runs of a handle's callback: "read", "close".
  virtual void Entered(CallbackId /*id*/, std::string_view /*event*/) {}
  // Ends the callback entered last. Its checkpoint comes afterwards.
  virtual void Left() {}
  // The callback will not run, or not again.
  virtual void Dropped(CallbackId /*id*/) {}
  // Whether a timer or an immediate now keeps the loop alive.
  virtual void Referenced(CallbackId /*id*/, bool /*referenced*/) {}
  // The library is about to call a function that it was given. For a listener, `operation` is the
  // event's name.
  virtual void Calling(const CallbackInfo& /*info*/) {}

  // A script or a module of the program's is about to run.
  virtual void ScriptCompiled(std::string_view /*script*/, std::string_view /*source_map_url*/) {}
  // The running code now answers a request, or makes one: "GET /users".
  virtual void Serving(std::string_view /*request*/) {}
  virtual void Asking(std::string_view /*request*/) {}
  // Nothing caught an exception. `operation` describes it, and the place is where it was thrown.
  virtual void Threw(const CallbackInfo& /*info*/) {}

  // Comes from Handle's constructor, so the handle is not yet ready for use.
  virtual void HandleOpened(const Handle& /*handle*/) {}
  virtual void HandleClosing(const Handle& /*handle*/) {}
  // `pipes` goes by the child's descriptors, and has null for those that are no new pipe.
  virtual void ChildStarted(const Handle& /*child*/, std::string_view /*command*/,
                            std::span<const Handle* const> /*pipes*/) {}
  virtual void Sending(const Transfer& /*transfer*/) {}
  // Just before its reader is entered.
  virtual void Receiving(const Transfer& /*transfer*/) {}
  // A signal that the program listens for.
  virtual void SignalCaught(int /*signal*/) {}
  // The program is about to write to stdout or stderr.
  virtual void Writing(int /*fd*/, std::string_view /*bytes*/) {}

  virtual void JobSubmitted(const Job& /*job*/) {}
  // These two come on the thread that does the work.
  virtual void JobStarted(const Job& /*job*/) {}
  virtual void JobFinished(const Job& /*job*/) {}

  // The last call, on every way out but a fatal signal.
  virtual void Exiting(int /*status*/) {}
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_OBSERVER_H_
