// The store has a copy of each file, named by its inode so that hard links share one. For each path
// it has a symbolic link, which appears whole or not at all, whose text is "COPY:PATH".

#include "src/explore/saved_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "src/explore/replay_check.h"
#include "src/explore/units.h"

namespace gyre::explore {
namespace {

namespace fs = std::filesystem;

constexpr char kEntryPrefix[] = "path-";
// It outlasts a reboot, and does not depend on the environment.
constexpr char kLastingFolder[] = "/var/tmp";
// A change this long after the run's last one began is someone else's.
constexpr double kLongestChangeSeconds = 0.5;

double SecondsOf(const timespec& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

bool IsFolder(const std::optional<FileInfo>& info) { return info && S_ISDIR(info->st_mode); }

std::string CopyNameOf(const Path& path, const FileInfo& info) {
  return absl::StrCat("copy-", info.st_dev, "-", info.st_ino, "-", BirthOf(path));
}

}  // namespace

Path SavedFiles::StoreFor(const Path& directory, const Path& temporary_folder) {
  const Path parent = access(kLastingFolder, W_OK) == 0 ? kLastingFolder : temporary_folder;
  return parent / absl::StrCat("gyre-saved-", geteuid(), "-", Derive(0, directory.native()));
}

// Anyone may make a name in a temporary folder, and a stranger's must not be believed.
bool SavedFiles::IsEmpty() const {
  const std::optional<FileInfo> info = InfoOf(store_);
  return !info || !IsFolder(info) || info->st_uid != geteuid();
}

Path SavedFiles::EntryFor(const Path& path) const {
  return store_ / absl::StrCat(kEntryPrefix, Derive(0, path.native()));
}

// Whatever is in such a folder goes when the folder does.
bool SavedFiles::WasMadeByRun(const Path& path) const {
  for (Path folder = path; folder != directory_; folder = folder.parent_path()) {
    std::error_code error;
    const std::string text = fs::read_symlink(EntryFor(folder), error);
    if (error) continue;
    const std::string copy = text.substr(0, text.find(':'));
    if (copy.empty() || !IsFolder(InfoOf(store_ / copy))) return true;
  }
  return false;
}

Status SavedFiles::Save(const Path& path) {
  if (mkdir(store_.c_str(), S_IRWXU) != 0 && (errno != EEXIST || IsEmpty())) {
    return Status::SystemError(absl::StrCat("cannot make ", store_.native()));
  }
  Status status;
  if (!WasMadeByRun(path)) {
    if (path != directory_) status = Record(path.parent_path());
    if (status.ok()) status = Record(path);
  }
  utimensat(AT_FDCWD, store_.c_str(), nullptr, 0);
  return status;
}

Status SavedFiles::Record(const Path& path) {
  const Path entry = EntryFor(path);
  if (InfoOf(entry)) return {};
  const std::optional<FileInfo> info = InfoOf(path);
  // Behind a folder that cannot be entered, the change will fail too.
  if (!info && errno != ENOENT && errno != ENOTDIR) return {};
  const std::string copy = info ? CopyNameOf(path, *info) : "";
  if (info && !InfoOf(store_ / copy)) {
    if (Status copied = CopyEntry(path, store_ / copy); !copied.ok()) return copied;
  }
  if (symlink(absl::StrCat(copy, ":", path.native()).c_str(), entry.c_str()) == 0) return {};
  return Status::SystemError(absl::StrCat("cannot save ", path.native(), " in ", store_.native()));
}

SavedFiles::Entries SavedFiles::Read() const {
  Entries entries;
  for (const Path& entry : EntriesOf(store_)) {
    if (!entry.filename().native().starts_with(kEntryPrefix)) continue;
    std::error_code ignored;
    const std::string text = fs::read_symlink(entry, ignored);
    const auto [copy, path] =
        std::pair<std::string, std::string>(absl::StrSplit(text, absl::MaxSplits(':', 1)));
    if (IsWithin(path, directory_)) entries[path] = copy;
  }
  return entries;
}

// It may be cut short and done again.
Status SavedFiles::PutBack(const Entries& entries) const {
  for (const auto& [path, copy] : entries) {
    const std::optional<FileInfo> saved = copy.empty() ? std::nullopt : InfoOf(store_ / copy);
    const std::optional<FileInfo> found = InfoOf(path);
    const bool is_same = found && CopyNameOf(path, *found) == copy;
    if (IsFolder(saved)) {
      if (!IsFolder(found)) unlink(path.c_str());
      mkdir(path.c_str(), S_IRWXU);
      if (access(path.c_str(), W_OK | X_OK) != 0) chmod(path.c_str(), S_IRWXU);
      continue;
    }
    if (is_same && !S_ISREG(found->st_mode)) continue;
    // A file that is still there keeps its inode, so that its other names are restored too.
    if (is_same) {
      chmod(path.c_str(), S_IRUSR | S_IWUSR);
    } else {
      RemoveTree(path);
    }
    if (!saved) continue;
    if (const Status copied = CopyEntry(store_ / copy, path); !copied.ok()) {
      return Status::Error(absl::StrCat("cannot restore a file: ", copied.message()));
    }
  }
  for (const auto& [path, copy] : entries | std::views::reverse) {
    if (copy.empty()) continue;
    if (const std::optional<FileInfo> saved = InfoOf(store_ / copy)) SetAttributes(path, *saved);
  }
  return {};
}

Status SavedFiles::Restore() {
  if (IsEmpty()) return {};
  if (Status restored = PutBack(Read()); !restored.ok()) return restored;
  // An entry that outlived its copy would say that the file never was.
  const Path spent = store_.native() + ".spent";
  RemoveTree(spent);
  if (std::rename(store_.c_str(), spent.c_str()) != 0) {
    return Status::SystemError(absl::StrCat("cannot remove ", store_.native()));
  }
  RemoveTree(spent);
  return {};
}

Status SavedFiles::Repair() {
  const std::optional<FileInfo> store = InfoOf(store_);
  if (!store || IsEmpty()) return {};
  const double end = SecondsOf(store->st_mtim) + kLongestChangeSeconds;
  for (const auto& [path, copy] : Read()) {
    if (!copy.empty() && IsFolder(InfoOf(store_ / copy))) continue;
    bool is_newer = false;
    Walk(path,
         [&](const Path&, const FileInfo& info) { is_newer |= SecondsOf(info.st_ctim) > end; });
    if (!is_newer) continue;
    const Path kept = absl::StrCat(store_.native(), "-", copy);
    if (!copy.empty()) {
      if (Status copied = CopyEntry(store_ / copy, kept); !copied.ok()) return copied;
    }
    unlink(EntryFor(path).c_str());
    Tell(absl::StrCat(
        "left ", path.native(), " alone, as it has changed since a search was killed",
        copy.empty() ? "" : ". What it held before that search is in " + kept.native()));
  }
  Tell("undoing what a killed search had changed in the working directory");
  return Restore();
}

}  // namespace gyre::explore
