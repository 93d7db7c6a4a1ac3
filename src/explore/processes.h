// What /proc says of other processes and their threads. Any of them may end at any moment, and then
// has no threads, no children and no name.

#ifndef GYRE_SRC_EXPLORE_PROCESSES_H_
#define GYRE_SRC_EXPLORE_PROCESSES_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/explore/units.h"

namespace gyre::explore {

struct ThreadView {
  enum class State : uint8_t { kEnded, kBusy, kAsleep, kStopped };

  static ThreadView Of(pid_t process, pid_t thread);

  State state = State::kEnded;
  std::string name;
};

// Changes whenever the thread has run.
std::string ProgressOf(pid_t process, pid_t thread);
// The processor time that it has had, which the machine's load does not stretch.
Micros WorkOf(pid_t process, pid_t thread);
std::vector<pid_t> ThreadsOf(pid_t process);
std::vector<pid_t> ChildrenOf(pid_t process, pid_t thread);

enum class Awaited : uint8_t { kChild, kPipe, kAnything };
// What a sleeping process of one thread waits for.
Awaited WhatWakes(pid_t process);

// The path of the program that it runs.
std::string ProgramOf(pid_t process);
std::string CommandOf(pid_t process);
// What follows `start` in the entry of its environment that holds it.
std::optional<std::string> FindInEnvironment(pid_t process, std::string_view start);

// The processes that were started after the one with the id `newest`, which is brought up to date.
std::vector<pid_t> ProcessesSince(pid_t& newest);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_PROCESSES_H_
