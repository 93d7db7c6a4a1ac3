// All that makes one simulated run differ from another. The script that starts the run fills it in,
// before any of the program's code.

#ifndef GYRE_SRC_EXPLORE_PLAN_H_
#define GYRE_SRC_EXPLORE_PLAN_H_

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "src/explore/units.h"

namespace gyre::explore {

// Something that came from a child or an outside peer in an earlier run.
struct Arrival {
  size_t channel;
  size_t size;    // 0 is the channel's end.
  size_t inputs;  // How many things had been sent to the party.
  Micros gap;     // Since the last of those, or since the arrival before if that was later.
};

// A callback of the run that is being replayed.
struct ExpectedEvent {
  std::string label;
  std::string site;
};

// A run hangs if it passes both `events` and `time`, or `most_events` alone.
struct Limits {
  int64_t events = 0;
  Micros time = 0;
  int64_t most_events = 0;
};

struct Plan {
  double epoch_ms = 0;
  // Without it, randomness is the system's.
  std::optional<std::mt19937_64> chance;

  // By choice point. Any other point takes the default, which is no delay.
  std::map<Key, Micros> deviations;
  int64_t deviation_count = 0;  // Each is taken from the map as it is imposed.
  // If set, each point deviates at random with the probability `wander_rate`.
  std::optional<std::mt19937_64> wander;
  double wander_rate = 0;
  // Whether small writes between sockets may be delayed and cut, as on a real network.
  bool remote_peers = false;

  // By party.
  std::map<Key, std::deque<Arrival>> arrivals;
  // Whether they were recorded under these very deviations, and so can be relied on to come.
  bool trusts_arrivals = false;
  // In a replay, by party: when the saved run sent it each thing, and last when that run ended.
  std::map<Key, std::vector<Micros>> input_times;

  // As in schedules of version 1: children live in real time, even those that are gyre.
  bool keeps_to_one_process = false;
  // Runs side by side give out different ports, where those are real ones.
  int port_offset = 0;
  // Where the run began. Scripts are named from there, so that a schedule fits every checkout.
  std::string project_folder;

  bool confines_writes = false;
  bool confines_network = false;
  // Whether a program that can only wait has hung. Otherwise it waits in real time.
  bool ends_when_stuck = false;
  std::optional<Limits> limits;

  bool prints_notes = false;
  bool replays = false;
  std::vector<ExpectedEvent> expected;
  size_t expected_count = 0;  // A long run's file lists only its first events.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_PLAN_H_
