#include "src/explore/overlay.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <mntent.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <string>

#include "absl/strings/str_cat.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

// A name for a folder with no comma or colon in it, which still leads there once it is covered.
class Alias {
 public:
  explicit Alias(const Path& path) : fd_(open(path.c_str(), O_PATH | O_CLOEXEC)) {}
  Alias(const Alias&) = delete;
  ~Alias() { close(fd_); }

  std::string name() const { return absl::StrCat("/proc/self/fd/", fd_); }

 private:
  int fd_;
};

bool WriteSetting(const char* path, const std::string& text) {
  const int fd = open(path, O_WRONLY | O_CLOEXEC);
  const bool is_written = fd >= 0 && write(fd, text.data(), text.size()) > 0;
  if (fd >= 0) close(fd);
  return is_written;
}

}  // namespace

// In a process of its own, as there is no way back from a user namespace that cannot mount.
Status Overlay::Try(const Path& folder) {
  if (Status suits = CheckDirectory(); !suits.ok()) return suits;
  constexpr std::string_view kWorks = "+";
  std::array<int, 2> answer = {};
  const pid_t trial = pipe2(answer.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (trial < 0) return Status::SystemError("fork");
  if (trial == 0) {
    Status status = Isolate();
    if (status.ok()) status = Mount(folder);
    loop::WriteFully(answer[1], status.ok() ? kWorks : status.message());
    _exit(0);
  }
  close(answer[1]);
  std::string text(PIPE_BUF, '\0');
  text.resize(std::max<ssize_t>(read(answer[0], text.data(), text.size()), 0));
  close(answer[0]);
  waitpid(trial, nullptr, 0);
  if (text == kWorks) return {};
  return Status::Error(text.empty() ? "this machine forbids mounts" : text);
}

// An overlay would hide a mount below it.
Status Overlay::CheckDirectory() const {
  Status status;
  FILE* mounts = setmntent("/proc/self/mounts", "re");
  if (mounts == nullptr) return Status::SystemError("cannot read /proc/self/mounts");
  while (const mntent* entry = getmntent(mounts)) {
    if (entry->mnt_dir != directory_ && IsWithin(entry->mnt_dir, directory_)) {
      status = Status::Error(absl::StrCat("a file system is mounted at ", entry->mnt_dir));
    }
  }
  endmntent(mounts);
  return status;
}

Status Overlay::Isolate() {
  if (unshare(CLONE_NEWNS) != 0) {
    if (Status become = BecomeOwnUser(); !become.ok()) return become;
  }
  // Mounts made elsewhere still show here, but not the other way.
  if (mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) {
    return Status::SystemError("this machine forbids mounts");
  }
  Unmount();  // The parent's.
  return {};
}

Status Overlay::BecomeOwnUser() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  // The namespace knows no other user or group, so it could not change their files.
  const std::optional<FileInfo> info = InfoOf(directory_);
  if (!info || info->st_uid != user || info->st_gid != group) {
    return Status::Error("the directory belongs to another user or group");
  }
  has_own_user_ = unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                  WriteSetting("/proc/self/setgroups", "deny") &&
                  WriteSetting("/proc/self/uid_map", absl::StrCat(user, " ", user, " 1")) &&
                  WriteSetting("/proc/self/gid_map", absl::StrCat(group, " ", group, " 1"));
  return has_own_user_ ? Status() : Status::SystemError("this machine forbids user namespaces");
}

bool Overlay::IsMounted() const {
  const std::optional<FileInfo> real = InfoOf(".");
  const std::optional<FileInfo> seen = InfoOf(directory_);
  return real && seen && real->st_dev != seen->st_dev;
}

Status Overlay::Mount(const Path& folder) {
  if (IsMounted()) return {};
  folder_ = folder;
  const Path upper = folder_ / "upper";
  for (const Path& each : {upper, folder_ / "work"}) {
    RemoveTree(each);
    mkdir(each.c_str(), S_IRWXU);
  }
  if (const std::optional<FileInfo> real = InfoOf(".")) SetAttributes(upper, *real);
  const Alias layers(folder_);
  // Only redirects let a folder be renamed, and they need privilege. Fence::Step() makes up for
  // that.
  const bool is_privileged = setxattr(folder_.c_str(), "trusted.gyre", "", 0, 0) == 0;
  const std::string options = absl::StrCat(
      "lowerdir=.,upperdir=", layers.name(), "/upper,workdir=", layers.name(),
      "/work,volatile,xino=auto,index=off,", is_privileged ? "redirect_dir=on" : "userxattr");
  if (mount("gyre", directory_.c_str(), "overlay", 0, options.c_str()) != 0) {
    return Status::SystemError("cannot mount an overlay");
  }
  // A file system that cannot hold the layer may give a mount that cannot be written.
  if (access(directory_.c_str(), W_OK) != 0 && access(".", W_OK) == 0) {
    return Status::SystemError("cannot write to an overlay");
  }
  if (IsWithin(folder_, directory_) &&
      mount(layers.name().c_str(), folder_.c_str(), nullptr, MS_BIND, nullptr) != 0) {
    return Status::SystemError("cannot uncover TMPDIR");
  }
  fresh_layer_ = InfoOf(upper).value_or(FileInfo{});
  return {};
}

void Overlay::Uncover(const Path& file) const {
  std::error_code ignored;
  const Path covered = std::filesystem::weakly_canonical(directory_ / file, ignored);
  if (!IsWithin(covered, directory_)) return;
  const Path real = covered.lexically_relative(directory_);
  for (const Path& each : {covered, real}) {
    if (!InfoOf(each)) mknod(each.c_str(), S_IFREG | DEFFILEMODE, 0);
  }
  mount(real.c_str(), covered.c_str(), nullptr, MS_BIND, nullptr);
}

bool Overlay::HasChanges() const {
  const FileInfo layer = InfoOf(folder_ / "upper").value_or(FileInfo{});
  return layer.st_mode != fresh_layer_.st_mode || layer.st_uid != fresh_layer_.st_uid ||
         layer.st_mtim.tv_sec != fresh_layer_.st_mtim.tv_sec ||
         layer.st_mtim.tv_nsec != fresh_layer_.st_mtim.tv_nsec ||
         !EntriesOf(folder_ / "upper").empty();
}

void Overlay::Unmount() {
  if (IsMounted()) umount2(directory_.c_str(), MNT_DETACH);
}

Status Overlay::Enter() const {
  if (chdir(directory_.c_str()) != 0) return Status::SystemError("cannot enter the overlay");
  if (!has_own_user_ || geteuid() == 0) return {};
  // The namespace's powers would let the program past the permissions of its own files.
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, 2> none = {};
  if (syscall(SYS_capset, &header, none.data()) == 0) return {};
  return Status::SystemError("cannot give up capabilities");
}

}  // namespace gyre::explore
