// binding('explore'): for a simulated process to fill in its plan, and for a search to start runs.

#include <unistd.h>
#include <v8-initialization.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "src/bind/bind.h"
#include "src/explore/atomics.h"
#include "src/explore/call_site.h"
#include "src/explore/session.h"
#include "src/trace/page.h"

namespace gyre::explore {
namespace {

Director& DirectorOf(Runtime& runtime) { return SimulatedWorld::Of(runtime)->director(); }
Plan& PlanOf(Runtime& runtime) { return DirectorOf(runtime).plan(); }
Lanes& LanesOf(Runtime& runtime) { return Session::Of(runtime).lanes(); }

bool IsSimulated(Runtime& runtime) { return SimulatedWorld::Of(runtime) != nullptr; }

double RealTimeMs() { return std::floor(loop::World().WallTimeMs()); }
void SetEpoch(Runtime& runtime, double epoch_ms) {
  PlanOf(runtime).epoch_ms = std::floor(epoch_ms);
}

// V8 reads the flag when each context first draws a number.
void SeedNextContext(Runtime& runtime) {
  // V8 takes 0 for "no seed".
  const uint64_t seed = 1 + ((*PlanOf(runtime).chance)() % (INT_MAX - 1));
  v8::V8::SetFlagsFromString(absl::StrCat("--random-seed=", seed).c_str());
}

// Each actor has numbers of its own.
uint64_t SeedOfActor(Runtime& runtime, uint64_t seed) {
  const Key actor = DirectorOf(runtime).actor();
  return actor == 0 ? seed : Derive(actor, "seed", seed);
}

void SetSeed(Runtime& runtime, uint64_t seed) {
  PlanOf(runtime).chance.emplace(SeedOfActor(runtime, seed));
  SeedNextContext(runtime);
}

void Wander(Runtime& runtime, uint64_t seed, double rate) {
  PlanOf(runtime).wander.emplace(~SeedOfActor(runtime, seed));
  PlanOf(runtime).wander_rate = rate;
}

void Deviate(Runtime& runtime, Key point, Micros delay) {
  PlanOf(runtime).deviations[point] = delay;
  PlanOf(runtime).deviation_count = std::ssize(PlanOf(runtime).deviations);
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
  Director& director = DirectorOf(runtime);
  // A runner's require() is called from the user's lines, but its uses are its own.
  if (!CalledByLibrary() && !director.Locate().is_machinery) director.Note(what);
}

template <void (Collector::*kMethod)()>
void TellCollector(Runtime& runtime) {
  (SimulatedWorld::Of(runtime)->collector().*kMethod)();
}

// An entry of the journal that has no fields.
void Record(Runtime& runtime, const std::string& type) {
  DirectorOf(runtime).journal().Write(type, DirectorOf(runtime).stage().now());
}

bool IsLaterActor(Runtime& runtime) {
  return IsSimulated(runtime) && DirectorOf(runtime).actor() != 0;
}

void SharePlan(Runtime& runtime, std::string plan) {
  DirectorOf(runtime).tree().set_plan(std::move(plan));
}
std::string SharedPlan(Runtime& runtime) { return DirectorOf(runtime).tree().plan(); }

void Focus(Runtime& runtime) { DirectorOf(runtime).call_sites().Focus(); }

void BeginActor(Runtime& runtime, std::string project_folder, int port_offset) {
  PlanOf(runtime).project_folder = std::move(project_folder);
  PlanOf(runtime).port_offset = port_offset;
  if (DirectorOf(runtime).actor() == 0) SimulatedWorld::Of(runtime)->pool().file_times().BeginRun();
  DirectorOf(runtime).BeginActor();
}

// Empty unless this is a run that a lane will clear up after.
std::string Protection(Runtime& runtime) { return LanesOf(runtime).workspace().protection(); }

void RaiseFence(Runtime& runtime, std::string project, std::string private_folder,
                std::string protection) {
  SimulatedWorld::Of(runtime)->pool().RaiseFence(
      {std::move(project), std::move(private_folder), std::move(protection)});
}

bool WaitOn(Runtime& runtime, Bytes cells, size_t offset, double timeout_ms) {
  return WaitOnCell(runtime, cells.data() + offset, timeout_ms);
}
int Notify(Bytes cells, size_t offset, double most) {
  return NotifyCell(cells.data() + offset, most);
}

void Preempt(Runtime& runtime, const std::string& operation) {
  DirectorOf(runtime).Preempt(operation);
}

// Past the simulation, which must not see it. Returns whether it succeeded, and its output.
std::tuple<bool, std::string> RunShell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the user gives a shell command.
  FILE* pipe = popen(absl::StrCat("exec 2>&1\n", command).c_str(), "re");
  if (pipe == nullptr) return {false, "cannot start a shell"};
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  return {pclose(pipe) == 0, output};
}

bool IsInForeground() {
  return std::ranges::any_of(std::array{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                             [](int fd) { return tcgetpgrp(fd) == getpgrp(); });
}

template <void (SimulatedWorld::*kMethod)()>
void TellWorld(Runtime& runtime) {
  (SimulatedWorld::Of(runtime)->*kMethod)();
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

std::tuple<std::string, bool, int64_t> SideEffects(Runtime& runtime) {
  const Lanes& lanes = LanesOf(runtime);
  return {lanes.workspace().why_no_overlay(), lanes.have_written(), lanes.most_output_omitted()};
}

// Returns what went wrong, if anything did.
std::string WriteComparison(Runtime& runtime, const std::string& path,
                            const std::vector<std::string>& pages, const std::string& commentary) {
  return trace::WriteComparison(runtime.image(), path, pages, commentary).message();
}

constexpr Binding kFunctions[] = {
    Bind<&IsSimulated>("isSimulated"),
    Bind<&RealTimeMs>("realTimeMs"),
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
    Bind<&Record>("record"),
    Bind<&TellCollector<&Collector::BeforeDeref>>("beforeDeref"),
    Bind<&TellCollector<&Collector::NoteFinalizer>>("noteFinalizer"),
    Bind<&Enable<&Plan::keeps_to_one_process>>("keepToOneProcess"),
    Bind<&SeedNextContext>("seedNextContext"),
    Bind<&SharePlan>("sharePlan"),
    Bind<&SharedPlan>("sharedPlan"),
    Bind<&Focus>("focus"),
    Bind<&BeginActor>("beginActor"),
    Bind<&Protection>("protection"),
    Bind<&RaiseFence>("raiseFence"),
    Bind<&WaitOn>("waitOn"),
    Bind<&Notify>("notify"),
    Bind<&TellWorld<&SimulatedWorld::Yield>>("yieldTurn"),
    Bind<&TellWorld<&SimulatedWorld::WakeForEngineTasks>>("wakeForEngineTasks"),
    Bind<&Preempt>("preempt"),
    Bind<&RunShell>("runShell"),
    Bind<&IsInForeground>("isInForeground"),
    Bind<&ForkRuns>("forkRuns"),
    Bind<&LeaveHint>("leaveHint"),
    Bind<&AwaitPlan>("awaitPlan"),
    Bind<&Lanes::KillAfter>("killAfter"),

    Bind<&LaneCount>("laneCount"),
    Bind<&StartRun>("startRun"),
    Bind<&AwaitRun>("awaitRun"),
    Bind<&SideEffects>("sideEffects"),
    Bind<&WriteComparison>("writeComparison"),
};
const Facility kExplore("explore", kFunctions);

// Every start asks this, so it stands apart.
constexpr Binding kActorFunctions[] = {Bind<&IsLaterActor>("isLaterActor")};
const Facility kActor("actor", kActorFunctions);

}  // namespace
}  // namespace gyre::explore
