#include "src/explore/session.h"

#include <vector>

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
  if (has("--explore")) {
    if (has("--trace-loop") || has("--why-alive") || has("--warn-blocked")) {
      return Status::Error(
          "a search cannot be traced. Use --explore-report=FILE.html, or trace a --replay");
    }
    if (Status forked = lanes_.Fork(); !forked.ok() || !lanes_.is_lane()) return forked;
    engine_.HoldBackgroundTasks();
    // A short run then starts no thread and collects no garbage.
    Engine::ApplyFlags({"--no-concurrent-sparkplug", "--min-semi-space-size=8"});
  } else if (has("--replay")) {
    const StatusOr<std::string> folder = EnterPrivateFolder();
    if (!folder.ok()) return folder.status();
    private_folder_ = *folder;
    EmptyStandardInput();
  } else if (!(has("--seed") || has("--virtual-time")) || SpawnsTests(options)) {
    return {};
  }
  if (has("--explore") || has("--replay")) {
    // A schedule belongs to one test file, run as the runner would run it.
    std::erase_if(options.flags, [](const Flag& flag) { return flag.name == "--test"; });
  }
  world_.emplace([this](Director::Halt halt, const std::string& reason) { Halt(halt, reason); });
  return {};
}

void Session::Attach(Runtime& runtime) {
  runtime_ = &runtime;
  runtime.State<Session*>() = this;
  if (!world_) return;
  world_->Attach(runtime.loop());
  if (!private_folder_.empty()) world_->pool().RaiseFence();
}

std::optional<std::string> Session::ForkRuns() {
  if (std::optional<std::string> hints = lanes_.ForkRuns()) return hints;
  engine_.ReleaseBackgroundTasks();
  loop::Require(uv_loop_fork(runtime_->loop().uv()), "renew the event loop");
  world_->director().journal().Open(lanes_.journal_fd());
  world_->pool().RaiseFence();
  return std::nullopt;
}

int Session::Finish(int status) {
  if (!lanes_.is_lane()) Lanes::Close();
  if (!private_folder_.empty()) RemoveFolder(private_folder_);
  const bool replays = world_ && world_->director().plan().replays;
  return replays && !world_->director().replay_check().Finish() ? kCouldNotExploreStatus : status;
}

void Session::Halt(Director::Halt halt, const std::string& reason) {
  const bool hangs = halt == Director::Halt::kHang;
  Director& director = world_->director();
  director.journal().Write(hangs ? "hang" : "refusal", director.stage().now(), reason);
  Tell(hangs ? "the program hangs: " + reason : reason);
  runtime_->Exit(hangs ? 1 : kCouldNotExploreStatus);
}

}  // namespace gyre::explore
