// The replaceable half of the seam: all that a program can learn of time, chance and the outside.
// This class is the real world; a subclass may put another under the same loop. It outlives its
// loop, and is used on the loop's thread unless marked otherwise.

#ifndef GYRE_SRC_LOOP_WORLD_H_
#define GYRE_SRC_LOOP_WORLD_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace gyre::loop {

class Devices;
class Job;
class Loop;
class ThreadWorld;

inline constexpr uint64_t kNsPerMs = 1'000'000;

class World {
 public:
  virtual ~World() = default;

  virtual uint64_t MonotonicNs();
  virtual uint64_t MonotonicMs() { return MonotonicNs() / kNsPerMs; }
  // The same clock, for the program's own readings. Programs spin on those, so in a world whose
  // time passes only when told, this reading and the next take a moment.
  virtual uint64_t ReadClockNs() { return MonotonicNs(); }
  // Since the epoch. Any thread.
  virtual double WallTimeMs();
  virtual void FillRandom(std::span<uint8_t> bytes);

  // Runs the job's steps off the loop's thread, and completes it in a later poll phase.
  virtual void Submit(Loop& loop, std::unique_ptr<Job> job);
  virtual void RunNow(Loop& loop, Job& job);

  // To stdout or stderr. Waits for room if need be, and returns 0 or a libuv code.
  virtual int WriteOutput(int fd, std::string_view bytes);

  // The pending phase, for callbacks that libuv does not know of.
  virtual void RunPending() {}
  // Poll is about to sleep for up to `timeout_ms`, which may be 0 or infinite. Returns how long it
  // should really sleep. A world may deliver events of its own here.
  virtual double BeforePoll(Loop& /*loop*/, double timeout_ms) { return timeout_ms; }
  // Whether work that libuv does not know of keeps the loop alive.
  virtual bool HasPendingWork() const { return false; }

  // Makes the handles.
  virtual Devices& devices();

  // Called for each worker that this loop's program starts.
  virtual std::unique_ptr<ThreadWorld> NewThreadWorld();
  // Stops this thread until another has made `is_done` true, or for `timeout_ms`, which may be
  // infinite. Returns is_done().
  virtual bool Block(absl::FunctionRef<bool()> is_done, double timeout_ms);
  // Call after doing what a blocked thread may be waiting for. Any thread.
  static void WakeBlocked();
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_WORLD_H_
