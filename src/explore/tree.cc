#include "src/explore/tree.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "src/explore/processes.h"
#include "src/explore/replay_check.h"
#include "src/loop/require.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

constexpr char kVariable[] = "GYRE_SIMULATION";

int OpenDescriptorOf(pid_t process, int fd, int flags) {
  return open(absl::StrCat("/proc/", process, "/fd/", fd).c_str(), flags | O_CLOEXEC | O_NONBLOCK);
}

}  // namespace

void Tree::Disown() { unsetenv(kVariable); }

std::optional<Birth> Tree::Join() {
  const char* text = std::getenv(kVariable);
  if (text == nullptr) return std::nullopt;
  const std::vector<std::string> fields = absl::StrSplit(text, absl::MaxSplits(' ', 7));
  Disown();
  uint64_t identity = 0;
  size_t size = 0;
  pid_t first = 0;
  Birth birth;
  const bool is_whole =
      fields.size() == 8 && absl::SimpleAtoi(fields[0], &identity) &&
      absl::SimpleAtoi(fields[1], &size) && absl::SimpleAtoi(fields[2], &first) &&
      absl::SimpleAtoi(fields[3], &board_fd_) && absl::SimpleAtoi(fields[4], &birth.key) &&
      absl::SimpleAtoi(fields[5], &birth.cause) && absl::SimpleAtob(fields[6], &birth.is_own);
  // Another release's board may have another shape.
  if (!is_whole || size != sizeof(Board)) return std::nullopt;
  birth.site = fields[7];

  // The first process may have ended, and its id may be another's.
  const int fd = OpenDescriptorOf(first, board_fd_, O_RDWR);
  uint64_t found = 0;
  if (pread(fd, &found, sizeof found, 0) == sizeof found && found == identity && Map(fd)) {
    plan_.resize(board_->plan_size);
    plan_.resize(std::max<ssize_t>(pread(fd, plan_.data(), plan_.size(), sizeof(Board)), 0));
    journal_fd_ = OpenDescriptorOf(first, board_->journal_fd, O_WRONLY | O_APPEND);
    is_first_ = false;
  }
  close(fd);
  return is_first_ ? std::nullopt : std::optional(birth);
}

bool Tree::Map(int fd) {
  void* memory = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory != MAP_FAILED) board_ = static_cast<Board*>(memory);
  return board_ != nullptr;
}

Status Tree::Share() {
  board_fd_ = memfd_create("gyre-board", MFD_CLOEXEC);
  if (ftruncate(board_fd_, sizeof(Board)) != 0 ||
      !std::cmp_equal(pwrite(board_fd_, plan_.data(), plan_.size(), sizeof(Board)), plan_.size()) ||
      !Map(board_fd_)) {
    return Status::SystemError("cannot share the simulation with other processes");
  }
  std::random_device device;
  board_->identity = (uint64_t{device()} << 32) | device();
  board_->first_process = board_->foreigners.newest_checked = getpid();
  board_->journal_fd = journal_fd_;
  board_->plan_size = plan_.size();
  for (const auto& [name, value] : std::exchange(unshared_counters_, {})) Counter(name) = value;
  return {};
}

std::string Tree::Mark() const { return absl::StrCat(kVariable, "=", board_->identity, " "); }

std::string Tree::Invitation(const Birth& birth) const {
  return absl::StrCat(Mark(), sizeof(Board), " ", board_->first_process, " ", board_fd_, " ",
                      birth.key, " ", birth.cause, " ", static_cast<int>(birth.is_own), " ",
                      birth.site);
}

bool Tree::HasInvited(pid_t process) const {
  return FindInEnvironment(process, Mark()).has_value();
}

bool Tree::IsUsersChild(pid_t process) const {
  constexpr size_t kOwnField = 5;
  const std::vector<std::string> fields =
      absl::StrSplit(FindInEnvironment(process, Mark()).value_or(""), ' ');
  return fields.size() > kOwnField && fields[kOwnField] == "1";
}

int64_t& Tree::Counter(Key name) {
  if (board_ == nullptr) return unshared_counters_[name];
  for (size_t probe = 0;; ++probe) {
    if (probe == Board::kMostCounters) loop::Require(UV_ENOSPC, "count the run's processes");
    Board::Counter& counter = board_->counters[(name + probe) % Board::kMostCounters];
    Key found = 0;
    if (counter.name.compare_exchange_strong(found, name + 1) || found == name + 1) {
      return counter.value;
    }
  }
}

void Tree::Tell(std::string_view message) {
  if (is_first_ || kill(board_->first_process, 0) != 0) {
    explore::Tell(message);
    return;
  }
  const std::string line = absl::StrCat("gyre: ", message, "\n");
  const std::span room = std::span(board_->message).subspan(board_->message_size);
  board_->message_size += line.copy(room.data(), room.size());
  ++board_->activity;
}

void Tree::PrintMessages() {
  if (board_ == nullptr || !is_first_) return;
  loop::WriteFully(STDERR_FILENO, {board_->message.data(), std::exchange(board_->message_size, 0)});
}

}  // namespace gyre::explore
