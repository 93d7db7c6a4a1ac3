#include "src/explore/lanes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iterator>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/explore/memory_files.h"
#include "src/explore/simulated_world.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

// What a lane tells the search. It is small enough to cross a shared pipe in one piece.
struct Report {
  int lane;
  int wait_status;
  bool has_written;
};

constexpr char kNoLane[] = "cannot start a process for the runs";
constexpr int kNoRun = -1;
constexpr size_t kPipeCapacity = size_t{64} << 10;
// How often a lane looks at its run's output and requests.
constexpr timespec kWatchPeriod = {.tv_sec = 0, .tv_nsec = 10'000'000};

volatile std::sig_atomic_t stopping = 0;
volatile std::sig_atomic_t running = 0;
volatile std::sig_atomic_t next_lane = 0;

// Does not restart system calls, so that a wait notices.
void OnStopSignals(void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
}

void Stop(int /*signal*/) {
  stopping = 1;
  if (running != 0) kill(running, SIGKILL);
  if (next_lane != 0) kill(next_lane, SIGTERM);
}

// SIGCHLD then comes only during a ppoll, and ends it.
void HoldChildSignal(bool holds) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
  std::signal(SIGCHLD, holds ? +[](int /*signal*/) {} : SIG_DFL);
}

// V8 asks the kernel to leave its memory out of a fork.
void LetChildrenInheritMemory() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const uintptr_t start = std::strtoull(line.c_str(), &rest, 16);
    const uintptr_t end = std::strtoull(rest + 1, nullptr, 16);
    madvise(reinterpret_cast<void*>(start), end - start, MADV_DOFORK);
  }
}

int WaitFor(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

// A lane adopts its runs' orphans, so each that it ends leaves it the next generation.
void EndDescendants() {
  for (bool has_ended_one = true; has_ended_one;) {
    has_ended_one = false;
    std::ifstream children("/proc/thread-self/children");
    for (const pid_t child : std::vector(std::istream_iterator<pid_t>(children), {})) {
      if (child == next_lane || kill(child, SIGKILL) != 0) continue;
      WaitFor(child);
      has_ended_one = true;
    }
  }
}

}  // namespace

void EmptyStandardInput() {
  const int nothing = open("/dev/null", O_RDONLY);
  dup2(nothing, STDIN_FILENO);
  close(nothing);
}

Status Lanes::Fork(std::string_view protection) {
  OnStopSignals(Stop);
  if (Status opened = workspace_.Open(protection); !opened.ok()) return opened;
  if (pipe2(results_.data(), O_CLOEXEC) != 0) return Status::SystemError("pipe");
  lanes_.resize(uv_available_parallelism());
  for (Lane& lane : lanes_) {
    for (int* fd : {&lane.plan, &lane.out, &lane.err, &lane.journal}) *fd = NewMemoryFile();
    if (lane.journal < 0 || pipe2(lane.start.data(), O_CLOEXEC) != 0) {
      return Status::SystemError(kNoLane);
    }
  }
  const Status forked = ForkNextLane();
  if (!is_lane()) close(results_[1]);
  return forked;
}

Status Lanes::ForkNextLane() {
  const Lane& lane = lanes_[forked_lanes_++];
  const pid_t self = getpid();
  const pid_t pid = fork();
  if (pid < 0) return Status::SystemError(kNoLane);
  next_lane = pid;
  if (pid != 0) return {};
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setpgid(0, 0);
  HoldChildSignal(true);
  parent_ = self;
  own_ = &lane;
  EmptyStandardInput();
  dup2(own_->out, STDOUT_FILENO);
  dup2(own_->err, STDERR_FILENO);
  if (const Status joined = workspace_.Join(); !joined.ok()) GiveUp(joined);
  return {};
}

Status Lanes::ForkOneRun(std::string_view protection, const std::string& output) {
  OnStopSignals(Stop);
  if (Status opened = workspace_.Open(protection); !opened.ok()) return opened;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  HoldChildSignal(true);
  parent_ = getppid();
  if (const Status joined = workspace_.Join(); !joined.ok()) GiveUp(joined);
  if (const Status prepared = workspace_.Prepare(); !prepared.ok()) GiveUp(prepared);
  if (!output.empty()) workspace_.Uncover(output);
  if (ForkRun()) {
    workspace_.AwaitTurn();
    return {};
  }
  AwaitHints();
  FinishRun();
  constexpr int kSignalBase = 128;
  EndLane(WIFSIGNALED(wait_status_) ? kSignalBase + WTERMSIG(wait_status_)
                                    : WEXITSTATUS(wait_status_));
}

std::optional<std::string> Lanes::ForkRuns() {
  for (;; FinishRun()) {
    if (folder_.empty() && ForkRun()) return std::nullopt;
    if (std::string hints = AwaitHints(); !hints.empty()) return hints;
  }
}

bool Lanes::ForkRun() {
  if (stopping != 0 || getppid() != parent_) EndLane();
  if (std::exchange(heap_has_grown_, false)) LetChildrenInheritMemory();
  while (is_warm_ && next_lane == 0 && forked_lanes_ < lanes_.size()) {
    if (const Status forked = ForkNextLane(); !forked.ok()) GiveUp(forked);
  }
  if (const Status prepared = workspace_.Prepare(); !prepared.ok()) GiveUp(prepared);
  const StatusOr<std::string> folder = EnterPrivateFolder();
  if (!folder.ok()) GiveUp(folder.status());
  folder_ = *folder;
  std::array<int, 2> hints = {};
  const pid_t run = pipe2(hints.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (run < 0) GiveUp(Status::SystemError("fork"));
  hints_ = hints[run == 0 ? 1 : 0];
  close(hints[run == 0 ? 0 : 1]);
  if (run == 0) {
    OnStopSignals(SIG_DFL);
    HoldChildSignal(false);
    next_lane = 0;
    if (const Status entered = workspace_.Enter(); !entered.ok()) {
      loop::WriteFully(STDERR_FILENO, entered.message());
      _exit(kCouldNotExploreStatus);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    return true;
  }
  running = run;
  if (stopping != 0) kill(run, SIGKILL);
  return false;
}

// Each hint crosses the pipe in one piece, and the buffer holds all that a pipe does.
std::string Lanes::AwaitHints() {
  sigset_t none;
  sigemptyset(&none);
  while (true) {
    ReapChildren();
    pollfd hints = {.fd = hints_, .events = POLLIN, .revents = 0};
    constexpr timespec kAtOnce = {};
    if (ppoll(&hints, 1, running != 0 ? &kWatchPeriod : &kAtOnce, &none) > 0) {
      std::array<char, kPipeCapacity> buffer;
      if (const ssize_t size = read(hints_, buffer.data(), buffer.size()); size > 0) {
        heap_has_grown_ = true;
        return {buffer.data(), static_cast<size_t>(size)};
      }
      close(std::exchange(hints_, -1));
    }
    if (running == 0) return {};
    workspace_.Attend();
    if (is_lane()) {
      TrimOutput(own_->out);
      TrimOutput(own_->err);
    }
  }
}

// Orphans too, or a program that waits for one to be gone would wait for ever.
void Lanes::ReapChildren() {
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (child == running) {
      running = 0;
      wait_status_ = status;
    } else if (child == next_lane) {
      // So the death of any lane ends them all, and the search does not wait for it for ever.
      next_lane = 0;
      Stop(SIGCHLD);
    }
  }
}

void Lanes::FinishRun() {
  EndDescendants();
  if (hints_ >= 0) close(std::exchange(hints_, -1));
  is_warm_ = true;
  const StatusOr<bool> has_written = workspace_.Reset();
  if (!has_written.ok()) GiveUp(has_written.status());
  Conclude(wait_status_, *has_written);
}

void Lanes::GiveUp(const Status& why) {
  loop::WriteFully(STDERR_FILENO, why.message());
  Conclude(kNoRun, /*has_written=*/false);
  EndLane(kCouldNotExploreStatus);
}

void Lanes::EndLane(int status) {
  Close();
  workspace_.Leave();
  _exit(status);
}

void Lanes::Conclude(int wait_status, bool has_written) {
  if (is_lane() && stopping == 0) {
    const Report report = {.lane = static_cast<int>(own_ - lanes_.data()),
                           .wait_status = wait_status,
                           .has_written = has_written};
    std::ignore = write(results_[1], &report, sizeof report);
  }
  if (!folder_.empty()) RemoveTree(std::exchange(folder_, {}));
}

void Lanes::LeaveHint(std::string_view hint) const {
  loop::WriteFully(hints_, absl::StrCat(hint, "\n"));
}

void Lanes::StartRun(size_t lane, std::string_view plan) {
  loop::WriteFully(lanes_[lane].plan, plan);
  loop::WriteFully(lanes_[lane].start[1], "!");
}

std::optional<Lanes::Result> Lanes::AwaitRun() {
  Report report = {};
  ssize_t size = -1;
  while (stopping == 0 && size < 0) size = read(results_[0], &report, sizeof report);
  if (stopping != 0) return std::nullopt;
  if (size == 0) return Result{.exit_code = kNoRun, .stderr_text = "its parent process was killed"};
  const Lane& lane = lanes_[report.lane];
  const int status = report.wait_status;
  have_written_ |= report.has_written;
  most_output_omitted_ = std::max({most_output_omitted_, OmittedOf(lane.out), OmittedOf(lane.err)});
  return Result{.lane = report.lane,
                .exit_code = status == kNoRun ? kNoRun : WEXITSTATUS(status),
                .signal = status != kNoRun && WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                .stdout_text = TakeOutput(lane.out),
                .stderr_text = TakeOutput(lane.err),
                .journal = TakeContents(lane.journal)};
}

void Lanes::Close() {
  const pid_t lane = next_lane;
  if (lane == 0) return;
  kill(lane, SIGTERM);
  next_lane = 0;
  WaitFor(lane);
}

std::string Lanes::AwaitPlan() {
  char start = 0;
  while (read(own_->start[0], &start, 1) < 0) {
  }
  workspace_.AwaitTurn();
  return TakeContents(own_->plan);
}

// The kernel does it, so no state of the program can be in the way.
void Lanes::KillAfter(Micros time) {
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGKILL;
  const itimerspec when = {
      .it_interval = {}, .it_value = {.tv_sec = time / kSecond, .tv_nsec = time % kSecond * 1000}};
  timer_t timer = {};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) timer_settime(timer, 0, &when, nullptr);
}

}  // namespace gyre::explore
