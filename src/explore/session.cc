#include "src/explore/session.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <vector>

#include "absl/strings/ascii.h"
#include "src/loop/require.h"

namespace gyre::explore {
namespace {

// The test runner then hands its flags on to each file's process.
bool SpawnsTests(const Options& options) {
  const Flag* isolation = options.Find("--test-isolation");
  return options.Find("--test") != nullptr && (isolation == nullptr || isolation->value != "none");
}

}  // namespace

Status Session::Start(Options& options) {
  auto has = [&options](std::string_view name) { return options.Find(name) != nullptr; };
  if (!has("--explore") && !has("--replay") && !has("--seed") && !has("--virtual-time")) {
    JoinTree(options);
    return {};
  }
  Tree::Disown();
  const Flag* protect = options.Find("--explore-protect");
  const std::string protection = protect != nullptr ? protect->value.value_or("") : "";
  if (has("--explore")) {
    if (has("--trace-loop") || has("--why-alive") || has("--warn-blocked")) {
      return Status::Error(
          "a search cannot be traced. Use --explore-report=FILE.html, or trace a --replay");
    }
    if (Status forked = lanes_.Fork(protection); !forked.ok() || !lanes_.is_lane()) return forked;
    engine_.HoldBackgroundTasks();
    // A short run then starts no thread and collects no garbage.
    Engine::ApplyFlags({"--no-concurrent-sparkplug", "--min-semi-space-size=8"});
  } else if (has("--replay") && protect != nullptr) {
    EmptyStandardInput();
    const Flag* trace = options.Find("--trace-loop");
    const std::string output = trace != nullptr ? trace->value.value_or("") : "";
    if (Status forked = lanes_.ForkOneRun(protection, output); !forked.ok()) return forked;
  } else if (has("--replay")) {
    const StatusOr<std::string> folder = EnterPrivateFolder();
    if (!folder.ok()) return folder.status();
    private_folder_ = *folder;
    EmptyStandardInput();
  } else if (SpawnsTests(options)) {
    return {};
  }
  if (has("--explore") || has("--replay")) {
    // A schedule belongs to one test file, run as the runner would run it.
    std::erase_if(options.flags, [](const Flag& flag) { return flag.name == "--test"; });
  }
  world_.emplace(tree_, Birth(), [this](int status) {
    EndOtherActors();
    runtime_->Exit(status);
  });
  return {};
}

void Session::JoinTree(const Options& options) {
  std::optional<Birth> birth = tree_.Join();
  if (!birth) return;
  if (!options.arguments.empty()) {
    birth->program = std::filesystem::path(options.arguments.front()).filename();
    // A temporary script is often named after a process id or the time.
    std::erase_if(birth->program, absl::ascii_isdigit);
  }
  world_.emplace(tree_, *std::move(birth), nullptr).JoinAsProcess();
}

void Session::EndOtherActors() {
  if (tree_.board() == nullptr) return;
  for (const Seat& seat : tree_.board()->seats()) {
    if (seat.state >= Seat::State::kTaken && seat.process != getpid()) kill(seat.process, SIGKILL);
  }
}

void Session::Attach(Runtime& runtime) {
  runtime_ = &runtime;
  runtime.State<Session*>() = this;
  if (world_) world_->Attach(runtime);
}

std::optional<std::string> Session::ForkRuns() {
  if (std::optional<std::string> hints = lanes_.ForkRuns()) return hints;
  engine_.ReleaseBackgroundTasks();
  loop::Require(uv_loop_fork(runtime_->loop().uv()), "renew the event loop");
  tree_.set_journal_fd(lanes_.journal_fd());
  return std::nullopt;
}

int Session::Finish(int status) {
  if (!lanes_.is_lane()) Lanes::Close();
  const bool replays = world_ && world_->director().plan().replays && tree_.is_first_process();
  // What they did from now on would depend on how soon they were killed.
  if (replays || lanes_.is_lane()) EndOtherActors();
  tree_.PrintMessages();
  if (replays && !world_->director().replay_check().Finish()) status = kCouldNotExploreStatus;
  if (world_) world_->Leave(/*whole_process=*/true);
  if (!private_folder_.empty()) RemoveTree(private_folder_);
  return status;
}

}  // namespace gyre::explore
