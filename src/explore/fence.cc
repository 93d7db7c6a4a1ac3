#include "src/explore/fence.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/explore/workspace.h"

namespace gyre::explore {
namespace {

namespace fs = std::filesystem;

std::string Absolute(const std::string& path) {
  std::error_code ignored;
  return path.empty() ? path : fs::absolute(path, ignored).string();
}

// These change a name, and not the file that a link of that name leads to.
bool ActsOnName(std::string_view operation) {
  constexpr std::array kNames = {"fs.unlink",  "fs.rename", "fs.symlink", "fs.link",   "fs.lchown",
                                 "fs.lutimes", "fs.mkdir",  "fs.rmdir",   "fs.mkdtemp"};
  return std::ranges::find(kNames, operation) != kNames.end();
}

// Follows links as the operation will, also to a file that does not exist yet.
Path Resolve(Path path, std::string_view operation) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code error;
    if (!path.has_filename()) path = path.parent_path();
    const Path folder = fs::weakly_canonical(path.parent_path(), error);
    if (!error) path = (folder / path.filename()).lexically_normal();
    if (!path.has_filename()) path = path.parent_path();
    if (ActsOnName(operation)) break;
    const Path target = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / target;
  }
  return path;
}

bool ChangesNoFile(const std::string& path, std::string_view operation) {
  constexpr std::array kSinks = {"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"};
  const bool is_file = path.starts_with('/') && !path.starts_with("/memfd:");
  return !is_file || std::ranges::find(kSinks, path) != kSinks.end() ||
         (operation == "fs.mkdir" && InfoOf(path));
}

}  // namespace

Footprint Footprint::Of(const loop::Operation& operation) {
  Footprint footprint = {.path = Absolute(operation.path), .source = Absolute(operation.source)};
  struct stat info = {};
  if (operation.fd >= 0) {
    std::error_code ignored;
    footprint.path = fs::read_symlink(absl::StrCat("/proc/self/fd/", operation.fd), ignored);
    fstat(operation.fd, &info);
  } else if (!footprint.path.empty()) {
    stat(footprint.path.c_str(), &info);
  }
  footprint.may_block = S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode) ||
                        (S_ISCHR(info.st_mode) && isatty(operation.fd) != 0);
  return footprint;
}

Fence::Fence(Bounds bounds) : bounds_(std::move(bounds)) {
  std::error_code ignored;
  bounds_.private_folder = fs::canonical(bounds_.private_folder, ignored);
}

Fence::Reach Fence::ReachOfName(const Path& path) const {
  if (IsWithin(path, bounds_.private_folder)) return Reach::kPrivate;
  if (!IsWithin(path, bounds_.working_directory)) return Reach::kBeyond;
  return bounds_.protection == kOverlay ? Reach::kPrivate : Reach::kWorkingDirectory;
}

const Fence::Names* Fence::OtherNamesOf(const Path& path) {
  const std::optional<FileInfo> file = InfoOf(path);
  if (!file || !S_ISREG(file->st_mode) || file->st_nlink < 2) return nullptr;
  // An overlay copies a file before it changes, which parts it from its other names.
  if (!Restores() && !IsPrivate(path)) return nullptr;
  if (BirthOf(path) > BirthOf(bounds_.private_folder)) return nullptr;
  const auto [found, is_new] = names_.try_emplace({file->st_dev, file->st_ino});
  Names& names = found->second;
  if (!is_new) return &names;
  auto note = [&](const Path& name, const FileInfo& info) {
    if (info.st_dev == file->st_dev && info.st_ino == file->st_ino) names.known.push_back(name);
  };
  if (Restores()) Walk(bounds_.working_directory, note);
  if (!Restores() || !IsWithin(bounds_.private_folder, bounds_.working_directory)) {
    Walk(bounds_.private_folder, note);
  }
  names.are_all = names.known.size() >= file->st_nlink;
  return &names;
}

Fence::Reach Fence::ReachOf(const std::string& path, std::string_view operation) {
  if (ChangesNoFile(path, operation)) return Reach::kPrivate;
  const Path real = Resolve(path, operation);
  if (ChangesNoFile(real, operation)) return Reach::kPrivate;
  Reach reach = ReachOfName(real);
  if (reach == Reach::kBeyond || ActsOnName(operation)) return reach;
  if (const Names* names = OtherNamesOf(real)) {
    if (!names->are_all) return Reach::kBeyond;
    for (const Path& name : names->known) reach = std::max(reach, ReachOfName(name));
  }
  return reach;
}

Status Fence::Preserve(const loop::Operation& operation, const Footprint& footprint) {
  const std::string_view name = operation.name;
  if (!Restores() || ChangesNoFile(footprint.path, name)) return {};
  // A replay's output may be sent to a file there.
  if (operation.fd == STDOUT_FILENO || operation.fd == STDERR_FILENO) return {};
  const Path target = Resolve(footprint.path, name);
  std::vector<Path> changed = {target};
  auto is_shared = [this](const Path& path) {
    return ReachOfName(path) == Reach::kWorkingDirectory;
  };
  const Path source = name == "fs.rename" ? Resolve(footprint.source, name) : Path();
  // Until then, another run's changes may be in the way of the walks.
  auto claim = [this] {
    if (!saved_) saved_ = Workspace::Claim(bounds_);
  };
  if (is_shared(target) || is_shared(source)) claim();
  if (saved_ && !source.empty()) {
    Walk(source, [&](const Path& path, const FileInfo&) {
      changed.push_back(path);
      changed.emplace_back(target.native() + path.native().substr(source.native().size()));
    });
  }
  if (const Names* names = ActsOnName(name) ? nullptr : OtherNamesOf(target)) {
    changed.insert(changed.end(), names->known.begin(), names->known.end());
  }
  for (const Path& path : changed) {
    if (!is_shared(path)) continue;
    claim();
    if (Status saved = saved_->Save(path); !saved.ok()) return saved;
  }
  return {};
}

// An overlay is a file system of its own, and without privilege it cannot move the folders below
// it. So a copy that is made beside the new name is renamed in place of the original.
bool Fence::Step(loop::Job& job) const {
  const loop::Operation& operation = job.operation();
  if (bounds_.protection != kOverlay || std::string_view(operation.name) != "fs.rename") {
    return job.Step();
  }
  const Path source = Resolve(Absolute(operation.source), operation.name);
  const Path target = Resolve(Absolute(operation.path), operation.name);
  auto is_covered = [this](const Path& path) { return IsWithin(path, bounds_.working_directory); };
  if (!is_covered(source) && !is_covered(target)) return job.Step();
  if (std::rename(operation.source.c_str(), operation.path.c_str()) == 0) {
    job.ReplaceSource(operation.path);
    return job.Step();
  }
  if (errno != EXDEV) return job.Step();
  const Path copy = target.parent_path() / ".gyre-rename";
  const bool is_copied = !InfoOf(source) || CopyTree(source, copy).ok();
  if (is_copied) job.ReplaceSource(copy);
  const bool has_more = job.Step();
  RemoveTree(is_copied && !InfoOf(copy) && InfoOf(target) ? source : copy);
  return has_more;
}

bool Fence::IsPrivate(const std::string& path) const {
  return IsWithin(path, bounds_.private_folder);
}

bool IsLoopback(std::string_view address) {
  absl::ConsumePrefix(&address, "::ffff:");
  const bool is_numeric = address.find_first_not_of("0123456789.") == std::string_view::npos;
  return (is_numeric && address.starts_with("127.")) || address == "::1" || address == "0.0.0.0" ||
         address == "::";
}

}  // namespace gyre::explore
