#include "src/explore/lanes.h"

#include <fcntl.h>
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
#include <filesystem>
#include <fstream>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

namespace fs = std::filesystem;

// What a lane tells the search. It is small enough to cross a shared pipe in one piece.
struct Report {
  int lane;
  int wait_status;
};

constexpr char kNoLane[] = "cannot start a process for the runs";
constexpr int kNoRun = -1;
constexpr size_t kPipeCapacity = size_t{64} << 10;
constexpr off_t kLongestText = off_t{128} << 20;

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

// So the death of any lane ends them all, and the search does not wait for its result for ever.
void StopWithNextLane() {
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_NOCLDSTOP | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* child, void* /*context*/) {
    if (child->si_pid == next_lane) Stop(signal);
  };
  sigaction(SIGCHLD, &action, nullptr);
}

int NewMemoryFile() {
  const int fd = memfd_create("gyre", MFD_CLOEXEC);
  fcntl(fd, F_SETFL, O_APPEND);
  return fd;
}

std::string TakeContents(int fd) {
  std::string text(std::clamp<off_t>(lseek(fd, 0, SEEK_END), 0, kLongestText), '\0');
  text.resize(std::max<ssize_t>(pread(fd, text.data(), text.size(), 0), 0));
  std::ignore = ftruncate(fd, 0);
  return text;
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

}  // namespace

StatusOr<std::string> EnterPrivateFolder() {
  static const std::string parent = [] {
    const char* given = std::getenv("TMPDIR");
    std::error_code ignored;
    return fs::absolute(given != nullptr && *given != '\0' ? given : "/tmp", ignored).string();
  }();
  std::string folder = fs::path(parent) / "gyre-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return Status::SystemError(absl::StrCat("cannot make a folder in ", parent));
  }
  setenv("TMPDIR", folder.c_str(), /*replace=*/1);
  return folder;
}

void RemoveFolder(const std::string& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

void EmptyStandardInput() {
  const int nothing = open("/dev/null", O_RDONLY);
  dup2(nothing, STDIN_FILENO);
  close(nothing);
}

Status Lanes::Fork() {
  if (pipe2(results_.data(), O_CLOEXEC) != 0) return Status::SystemError("pipe");
  lanes_.resize(uv_available_parallelism());
  for (Lane& lane : lanes_) {
    for (int* fd : {&lane.plan, &lane.out, &lane.err, &lane.journal}) *fd = NewMemoryFile();
    if (lane.journal < 0 || pipe2(lane.start.data(), O_CLOEXEC) != 0) {
      return Status::SystemError(kNoLane);
    }
  }
  OnStopSignals(Stop);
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
  StopWithNextLane();
  parent_ = self;
  own_ = &lane;
  EmptyStandardInput();
  dup2(own_->out, STDOUT_FILENO);
  dup2(own_->err, STDERR_FILENO);
  return {};
}

std::optional<std::string> Lanes::ForkRuns() {
  for (;; FinishRun()) {
    if (running == 0 && ForkRun()) return std::nullopt;
    if (std::string hints = AwaitHints(); !hints.empty()) return hints;
  }
}

bool Lanes::ForkRun() {
  if (stopping != 0 || getppid() != parent_) EndLane();
  if (std::exchange(heap_has_grown_, false)) LetChildrenInheritMemory();
  while (is_warm_ && next_lane == 0 && forked_lanes_ < lanes_.size()) {
    if (const Status forked = ForkNextLane(); !forked.ok()) GiveUp(forked);
  }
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
    std::signal(SIGCHLD, SIG_DFL);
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
  std::array<char, kPipeCapacity> buffer;
  const ssize_t size = read(hints_, buffer.data(), buffer.size());
  if (size <= 0) return {};
  heap_has_grown_ = true;
  return {buffer.data(), static_cast<size_t>(size)};
}

void Lanes::FinishRun() {
  const pid_t run = running;
  const int wait_status = WaitFor(run);
  running = 0;
  kill(-run, SIGKILL);  // Children that the run left behind.
  close(hints_);
  is_warm_ = true;
  Conclude(wait_status);
}

void Lanes::GiveUp(const Status& why) {
  loop::WriteFully(STDERR_FILENO, why.message());
  Conclude(kNoRun);
  EndLane();
}

void Lanes::EndLane() {
  Close();
  _exit(0);
}

void Lanes::Conclude(int wait_status) {
  const Report report = {.lane = static_cast<int>(own_ - lanes_.data()),
                         .wait_status = wait_status};
  if (stopping == 0) std::ignore = write(results_[1], &report, sizeof report);
  if (!folder_.empty()) RemoveFolder(std::exchange(folder_, {}));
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
  return Result{.lane = report.lane,
                .exit_code = status == kNoRun ? kNoRun : WEXITSTATUS(status),
                .signal = status != kNoRun && WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                .stdout_text = TakeContents(lane.out),
                .stderr_text = TakeContents(lane.err),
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
