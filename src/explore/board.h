// The memory that all the processes of one simulation share. It starts as zeros. Plain fields
// belong to the actor whose turn it is.

#ifndef GYRE_SRC_EXPLORE_BOARD_H_
#define GYRE_SRC_EXPLORE_BOARD_H_

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "src/explore/units.h"

namespace gyre::explore {

// An instant on both clocks at which the virtual one was not ahead.
struct Level {
  Micros on_stage = 0;
  Micros real = 0;
};

// One actor's place.
struct Seat {
  enum class State : uint8_t {
    kFree,
    kBeingTaken,
    kTaken,
    kAway,  // It kept its turn too long, and now runs beside the others in real time.
  };

  std::atomic<State> state;
  std::atomic<uint32_t> bell;  // A futex.
  pid_t process;
  std::atomic<pid_t> thread;  // 0 until a worker's thread has started.
  Key key;
  Micros since;
  Micros wake;
  uint64_t seen;  // The board's `activity` when it last looked at its descriptors.
  bool hears_outside;
  bool has_plans;  // It will go on by itself, so the run has not hung.
  bool is_stopped;
  bool runs_own_code;  // The user's, and not only a test runner's.
};

// A short list of process or thread ids.
class IdList {
 public:
  std::span<const pid_t> ids() const { return {ids_.data(), size_}; }
  void Clear() { size_ = 0; }
  // False if it is full.
  bool Add(pid_t id) {
    if (size_ == ids_.size()) return false;
    ids_[size_++] = id;
    return true;
  }

 private:
  std::array<pid_t, 4096> ids_;
  size_t size_;
};

// What the last census found of all that is not an actor.
struct Foreigners {
  IdList processes;
  IdList tireless;  // Threads that never came to rest, and are no longer waited for.
  pid_t newest_checked;
  bool may_act;    // Something may act at a time of its own.
  bool may_react;  // Something may answer an actor's output.
};

struct Board {
  static constexpr size_t kMostActors = 1024;
  static constexpr size_t kMostCounters = size_t{1} << 18;

  struct Counter {
    std::atomic<Key> name;  // Plus one.
    int64_t value;
  };

  uint64_t identity;
  pid_t first_process;
  int journal_fd;    // In the first process.
  size_t plan_size;  // The plan's text follows the board in its file.

  std::atomic<uint64_t> turn;  // As in turns.cc.
  std::atomic<Micros> clock;
  Level level;
  // Counts the things done that another actor may be able to see.
  std::atomic<uint64_t> activity;
  std::atomic<Key> last_speaker;
  std::atomic<bool> needs_census;
  // Threads in actors' processes that may go on when an actor reads or writes.
  std::atomic<int> blocked_threads;
  std::atomic<bool> is_paused;  // In a debugger.
  Foreigners foreigners;

  // For the first process to print, since others write to pipes that the program reads.
  std::array<char, 8192> message;
  size_t message_size;
  int halt_status;

  std::atomic<size_t> seats_used;
  std::array<Seat, kMostActors> all_seats;
  std::array<Counter, kMostCounters> counters;

  std::span<Seat> seats() { return {all_seats.data(), seats_used.load()}; }
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_BOARD_H_
