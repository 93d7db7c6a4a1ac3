#include "src/explore/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gyre::explore {
namespace {

namespace fs = std::filesystem;

// In a lane's folder.
constexpr char kGate[] = "gate";
constexpr char kRequest[] = "request";
constexpr char kStoreLink[] = "store";

const Path& TemporaryFolder() {
  static const Path folder = [] {
    const char* given = std::getenv("TMPDIR");
    std::error_code ignored;
    return fs::absolute(given != nullptr && *given != '\0' ? given : "/tmp", ignored);
  }();
  return folder;
}

StatusOr<std::string> MakeFolder(std::string_view prefix) {
  std::string folder = TemporaryFolder() / absl::StrCat(prefix, "XXXXXX");
  if (mkdtemp(folder.data()) != nullptr) return folder;
  return Status::SystemError(absl::StrCat("cannot make a folder in ", TemporaryFolder().native()));
}

StatusOr<Path> MakeLaneFolder() {
  const StatusOr<std::string> folder = MakeFolder("gyre-lane-");
  if (!folder.ok()) return folder.status();
  std::error_code ignored;
  return fs::canonical(*folder, ignored);
}

void Lock(int fd, int how) {
  while (flock(fd, how) != 0 && errno == EINTR) {
  }
}

}  // namespace

StatusOr<std::string> EnterPrivateFolder() {
  StatusOr<std::string> folder = MakeFolder("gyre-");
  if (folder.ok()) setenv("TMPDIR", (*folder).c_str(), /*replace=*/1);
  return folder;
}

Status Workspace::Open(std::string_view method) {
  if (!method.empty() && method != "overlay" && method != "restore") {
    return Status::Error(
        absl::StrCat("--explore-protect needs 'overlay' or 'restore', not '", method, "'"));
  }
  std::error_code error;
  directory_ = fs::current_path(error);
  if (error) return Status::Error("cannot find the working directory: " + error.message());
  store_ = SavedFiles::StoreFor(directory_, TemporaryFolder());
  if (SavedFiles saved(directory_, store_); !saved.IsEmpty()) {
    // If they are a live search's, they are gone by the time that it lets go.
    const int lock = open(".", O_RDONLY | O_CLOEXEC);
    Lock(lock, LOCK_EX);
    Status repaired = saved.Repair();
    close(lock);
    if (!repaired.ok()) return repaired;
  }
  if (method == "restore") {
    why_no_overlay_ = "--explore-protect=restore was given";
    return {};
  }
  const StatusOr<Path> folder = MakeLaneFolder();
  if (!folder.ok()) return folder.status();
  why_no_overlay_ = overlay_.emplace(directory_).Try(*folder).message();
  RemoveTree(*folder);
  if (why_no_overlay_.empty()) return {};
  overlay_.reset();
  if (method.empty()) return {};
  return Status::Error("cannot give runs an overlay: " + why_no_overlay_);
}

Status Workspace::Join() {
  folder_.clear();  // The parent's, as the locks are.
  for (int* fd : {&directory_lock_, &gate_}) {
    if (*fd >= 0) close(std::exchange(*fd, -1));
  }
  if (Status isolated = overlay_ ? overlay_->Isolate() : Status(); !isolated.ok()) return isolated;
  const StatusOr<Path> folder = MakeLaneFolder();
  if (!folder.ok()) return folder.status();
  folder_ = *folder;
  if (overlay_) return {};
  directory_lock_ = open(".", O_RDONLY | O_CLOEXEC);
  gate_ = open((folder_ / kGate).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (gate_ < 0 || symlink(store_.c_str(), (folder_ / kStoreLink).c_str()) != 0) {
    return Status::SystemError(absl::StrCat("cannot write in ", folder_.native()));
  }
  Lock(gate_, LOCK_EX);
  return {};
}

Status Workspace::Prepare() { return overlay_ ? overlay_->Mount(folder_) : Status(); }

void Workspace::Uncover(const Path& file) const {
  if (overlay_) overlay_->Uncover(file);
}

// The shared lock goes before the other is waited for, so two lanes cannot wait for each other.
// This lane's later runs will take the exclusive lock from the start.
void Workspace::Attend() {
  if (gate_ < 0 || !InfoOf(folder_ / kRequest)) return;
  Lock(directory_lock_, LOCK_EX);
  Lock(gate_, LOCK_UN);
  close(std::exchange(gate_, -1));
}

StatusOr<bool> Workspace::Reset() {
  if (overlay_) {
    const bool has_changes = overlay_->HasChanges();
    if (has_changes) overlay_->Unmount();
    return has_changes;
  }
  // A run that never started has not waited for the lock, and the files may be another's.
  SavedFiles saved(directory_, store_);
  const bool has_changes =
      gate_ < 0 && !saved.IsEmpty() && flock(directory_lock_, LOCK_EX | LOCK_NB) == 0;
  const Status restored = has_changes ? saved.Restore() : Status();
  Lock(directory_lock_, LOCK_UN);
  if (!restored.ok()) return restored;
  return has_changes;
}

void Workspace::Leave() {
  if (folder_.empty()) return;
  if (overlay_) overlay_->Unmount();
  RemoveTree(folder_);
}

Status Workspace::Enter() const { return overlay_ ? overlay_->Enter() : Status(); }

void Workspace::AwaitTurn() const {
  if (!overlay_) Lock(directory_lock_, gate_ < 0 ? LOCK_EX : LOCK_SH);
}

SavedFiles Workspace::Claim(const Fence::Bounds& bounds) {
  const Path folder = bounds.protection;
  mkdir((folder / kRequest).c_str(), S_IRWXU);
  const int gate = open((folder / kGate).c_str(), O_RDONLY | O_CLOEXEC);
  Lock(gate, LOCK_SH);
  close(gate);
  std::error_code ignored;
  return {bounds.working_directory, fs::read_symlink(folder / kStoreLink, ignored)};
}

}  // namespace gyre::explore
