// binding('explore'): for a simulated process to fill in its plan, and for a search to start runs.

#include <v8-initialization.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "src/bind/bind.h"
#include "src/explore/call_site.h"
#include "src/explore/session.h"
#include "src/trace/page.h"

namespace gyre::explore {
namespace {

Director& DirectorOf(Runtime& runtime) { return Session::Of(runtime).world()->director(); }
Plan& PlanOf(Runtime& runtime) { return DirectorOf(runtime).plan(); }
Lanes& LanesOf(Runtime& runtime) { return Session::Of(runtime).lanes(); }

bool IsSimulated(Runtime& runtime) { return Session::Of(runtime).world() != nullptr; }

// With no value, the present.
void SetEpoch(Runtime& runtime, std::optional<double> epoch_ms) {
  PlanOf(runtime).epoch_ms = std::floor(epoch_ms.value_or(loop::World().WallTimeMs()));
}

void SetSeed(Runtime& runtime, uint64_t seed) {
  std::mt19937_64& chance = PlanOf(runtime).chance.emplace(seed);
  // V8 takes 0 for "no seed".
  const std::string flag = absl::StrCat("--random-seed=", 1 + (chance() % (INT_MAX - 1)));
  v8::V8::SetFlagsFromString(flag.c_str());
}

void Wander(Runtime& runtime, uint64_t seed, double rate) {
  PlanOf(runtime).wander.emplace(~seed);
  PlanOf(runtime).wander_rate = rate;
}

void Deviate(Runtime& runtime, Key point, Micros delay) {
  PlanOf(runtime).deviations[point] = delay;
}

void ExpectArrival(Runtime& runtime, Key party, size_t channel, size_t size, size_t inputs,
                   Micros gap) {
  PlanOf(runtime).arrivals[party].push_back(
      {.channel = channel, .size = size, .inputs = inputs, .gap = gap});
}

void ExpectInputs(Runtime& runtime, Key party, const std::vector<Micros>& times) {
  PlanOf(runtime).input_times[party] = times;
}

void ExpectEvents(Runtime& runtime, const std::vector<std::string>& labels,
                  const std::vector<std::string>& sites, size_t count) {
  Plan& plan = PlanOf(runtime);
  plan.replays = true;
  plan.expected_count = count;
  for (size_t i = 0; i < labels.size(); ++i) plan.expected.push_back({labels[i], sites.at(i)});
}

void Limit(Runtime& runtime, int64_t events, Micros time, int64_t most_events) {
  PlanOf(runtime).ends_when_stuck = true;
  PlanOf(runtime).limits = {.events = events, .time = time, .most_events = most_events};
}

template <bool Plan::* kSetting>
void Enable(Runtime& runtime) {
  PlanOf(runtime).*kSetting = true;
}

// For a function of the library's that wraps one of the language's, when the program called it.
void NoteUse(Runtime& runtime, const std::string& what) {
  if (!CalledByLibrary()) DirectorOf(runtime).Note(what);
}

void Spend(Runtime& runtime, Micros time) {
  DirectorOf(runtime).stage().Spend(time);
  DirectorOf(runtime).stage().CatchUp();
}

std::optional<std::string> ForkRuns(Runtime& runtime) { return Session::Of(runtime).ForkRuns(); }

void LeaveHint(Runtime& runtime, const std::string& hint) { LanesOf(runtime).LeaveHint(hint); }

std::string AwaitPlan(Runtime& runtime) {
  std::string plan = LanesOf(runtime).AwaitPlan();
  DirectorOf(runtime).journal().Write("start", 0, std::getenv("TMPDIR"));
  return plan;
}

size_t LaneCount(Runtime& runtime) { return LanesOf(runtime).count(); }

void StartRun(Runtime& runtime, size_t lane, const std::string& plan) {
  LanesOf(runtime).StartRun(lane, plan);
}

std::optional<std::tuple<int, int, int, std::string, std::string, std::string>> AwaitRun(
    Runtime& runtime) {
  std::optional<Lanes::Result> run = LanesOf(runtime).AwaitRun();
  if (!run) return std::nullopt;
  return std::tuple(run->lane, run->exit_code, run->signal, std::move(run->stdout_text),
                    std::move(run->stderr_text), std::move(run->journal));
}

// Returns what went wrong, if anything did.
std::string WriteComparison(Runtime& runtime, const std::string& path,
                            const std::vector<std::string>& labels,
                            const std::vector<std::string>& pages, const std::string& explanation) {
  std::vector<trace::ComparedRun> runs;
  runs.reserve(pages.size());
  for (size_t i = 0; i < pages.size(); ++i) {
    runs.push_back({.label = labels.at(i), .page_path = pages[i]});
  }
  return std::string(trace::WriteComparison(runtime.image(), path, runs, explanation).message());
}

constexpr Binding kFunctions[] = {
    Bind<&IsSimulated>("isSimulated"),
    Bind<&SetEpoch>("setEpoch"),
    Bind<&SetSeed>("setSeed"),
    Bind<&Wander>("wander"),
    Bind<&Deviate>("deviate"),
    Bind<&ExpectArrival>("expectArrival"),
    Bind<&ExpectInputs>("expectInputs"),
    Bind<&ExpectEvents>("expectEvents"),
    Bind<&Limit>("limit"),
    Bind<&Enable<&Plan::remote_peers>>("makePeersRemote"),
    Bind<&Enable<&Plan::trusts_arrivals>>("trustArrivals"),
    Bind<&Enable<&Plan::confines_writes>>("confineWrites"),
    Bind<&Enable<&Plan::confines_network>>("confineNetwork"),
    Bind<&Enable<&Plan::prints_notes>>("printNotes"),
    Bind<&NoteUse>("noteUse"),
    Bind<&Spend>("spend"),
    Bind<&ForkRuns>("forkRuns"),
    Bind<&LeaveHint>("leaveHint"),
    Bind<&AwaitPlan>("awaitPlan"),
    Bind<&Lanes::KillAfter>("killAfter"),

    Bind<&LaneCount>("laneCount"),
    Bind<&StartRun>("startRun"),
    Bind<&AwaitRun>("awaitRun"),
    Bind<&WriteComparison>("writeComparison"),
};
const Facility kExplore("explore", kFunctions);

}  // namespace
}  // namespace gyre::explore
