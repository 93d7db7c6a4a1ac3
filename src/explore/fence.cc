#include "src/explore/fence.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gyre::explore {
namespace {

namespace fs = std::filesystem;

std::string Absolute(const std::string& path) {
  std::error_code ignored;
  return path.empty() ? path : fs::absolute(path, ignored).string();
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

// These change a name, and not the file that a link of that name leads to.
bool ActsOnName(std::string_view operation) {
  constexpr std::array kNames = {"fs.unlink", "fs.rename", "fs.symlink",
                                 "fs.link",   "fs.lchown", "fs.lutimes"};
  return std::ranges::find(kNames, operation) != kNames.end();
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

Fence::Fence(const std::string& working_directory, const std::string& private_folder)
    : working_directory_(working_directory) {
  std::error_code ignored;
  private_folder_ = fs::canonical(private_folder, ignored);
}

Fence::Reach Fence::ReachOf(const std::string& path, std::string_view operation) const {
  constexpr std::array kSinks = {"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"};
  const bool is_file = path.starts_with('/') && !path.starts_with("/memfd:");
  if (!is_file || std::ranges::find(kSinks, path) != kSinks.end()) return Reach::kPrivate;
  std::error_code ignored;
  if (operation == "fs.mkdir" && fs::exists(path, ignored)) return Reach::kPrivate;
  const fs::path given(path);
  const fs::path real = ActsOnName(operation)
                            ? fs::weakly_canonical(given.parent_path(), ignored) / given.filename()
                            : fs::weakly_canonical(given, ignored);
  const fs::path& judged = real.is_absolute() ? real : given;
  if (IsWithin(judged, private_folder_)) return Reach::kPrivate;
  return IsWithin(judged, working_directory_) ? Reach::kWorkingDirectory : Reach::kBeyond;
}

bool Fence::IsPrivate(const std::string& path) const { return IsWithin(path, private_folder_); }

bool IsLoopback(std::string_view address) {
  absl::ConsumePrefix(&address, "::ffff:");
  const bool is_numeric = address.find_first_not_of("0123456789.") == std::string_view::npos;
  return (is_numeric && address.starts_with("127.")) || address == "::1" || address == "0.0.0.0" ||
         address == "::";
}

}  // namespace gyre::explore
