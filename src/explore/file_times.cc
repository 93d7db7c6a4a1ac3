#include "src/explore/file_times.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gyre::explore {
namespace {

// The tree's counters are a table of fixed size.
constexpr int64_t kMostFiles = 20'000;
// Linux stamps files by a clock that moves once in each of its ticks, usually 250 a second.
constexpr Micros kCoarseTick = 4 * kMillisecond;

constexpr Key kRealStart = Derive(0, "real start");
constexpr Key kFileCount = Derive(0, "files stamped");
constexpr Key kLatestStamp = Derive(0, "latest stamp");

int64_t Nanoseconds(const auto& time) {
  return (int64_t{time.tv_sec} * kSecond * 1000) + time.tv_nsec;
}

int64_t RealNs(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return Nanoseconds(now);
}

void Replace(uv_timespec_t& time, Micros by) {
  if (by != 0) time = {.tv_sec = by / kSecond, .tv_nsec = by % kSecond * 1000};
}

template <typename File>
std::optional<uv_stat_t> Ask(int (*call)(uv_loop_t*, uv_fs_t*, File, uv_fs_cb), File file) {
  uv_fs_t request = {};
  const int status = call(nullptr, &request, file, nullptr);
  const uv_stat_t info = request.statbuf;
  uv_fs_req_cleanup(&request);
  return status == 0 ? std::optional(info) : std::nullopt;
}

std::optional<uv_stat_t> FolderOf(const std::string& path) {
  const std::filesystem::path given(path);
  const auto folder = (given.has_filename() ? given : given.parent_path()).parent_path() / ".";
  return Ask(uv_fs_stat, folder.c_str());
}

bool IsOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

std::optional<uv_stat_t> TargetOf(const loop::Operation& operation) {
  if (operation.fd >= 0) return Ask(uv_fs_fstat, operation.fd);
  const bool is_of_name =
      IsOneOf(operation.name, {"fs.unlink", "fs.rename", "fs.symlink", "fs.link", "fs.lchown",
                               "fs.lutimes", "fs.mkdir", "fs.rmdir"});
  return Ask(is_of_name ? uv_fs_lstat : uv_fs_stat, operation.path.c_str());
}

// A stamp from the future is not waited for.
void AwaitTickAfter(const uv_timespec_t& stamp) {
  constexpr int kLongestTickMs = 11;
  for (int waited = 0;
       waited < kLongestTickMs && Nanoseconds(stamp) >= RealNs(CLOCK_REALTIME_COARSE); ++waited) {
    uv_sleep(1);
  }
}

}  // namespace

void FileTimes::BeginRun() { director_.tree().Counter(kRealStart) = RealNs(CLOCK_REALTIME_COARSE); }

bool FileTimes::IsOfThisRun(const uv_timespec_t& real) {
  const int64_t start = director_.tree().Counter(kRealStart);
  // The seconds come first, as a time that the program has given may be centuries away.
  return start != 0 && real.tv_sec >= 0 && real.tv_sec <= std::time(nullptr) + 1 &&
         Nanoseconds(real) >= start;
}

Micros FileTimes::Now() {
  return (static_cast<Micros>(director_.plan().epoch_ms) * kMillisecond) + director_.stage().now();
}

std::optional<FileTimes::Record> FileTimes::RecordOf(const uv_stat_t& info) {
  Tree& tree = director_.tree();
  const Key file = Derive(info.st_dev, "inode", info.st_ino);
  if (tree.Counter(kFileCount) == kMostFiles) {
    director_.NoteAt(absl::StrCat("the times of files, once ", kMostFiles, " have changed"), "");
    return std::nullopt;
  }
  if (tree.Counter(file) == 0) ++tree.Counter(kFileCount);
  return Record{.real_change_ns = tree.Counter(file),
                .changed = tree.Counter(Derive(file, "changed")),
                .modified = tree.Counter(Derive(file, "modified")),
                .born = tree.Counter(Derive(file, "born")),
                .chooser = tree.Counter(Derive(file, "chooser"))};
}

void FileTimes::Stamp(const std::optional<uv_stat_t>& info, Change change, Micros time) {
  if (!info || change == Change::kNone) return;
  const std::optional<Record> record = RecordOf(*info);
  if (!record) return;
  record->real_change_ns = Nanoseconds(info->st_ctim);
  record->changed = director_.tree().Counter(kLatestStamp) = time;
  if (change >= Change::kGivenTimes) record->modified = change == Change::kGivenTimes ? 0 : time;
  if (change >= Change::kContents) record->chooser = static_cast<int64_t>(chooser_);
  if (change == Change::kBirth) record->born = time;
}

uv_stat_t FileTimes::Convert(uv_stat_t info, bool is_for_program) {
  // Calls on pipes and terminals are made on real threads.
  if (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode) || S_ISCHR(info.st_mode)) return info;
  if (!IsOfThisRun(info.st_ctim)) return info;
  const std::optional<Record> record = RecordOf(info);
  if (!record) return info;
  // What another program has done counts from when it is first seen.
  if (const int64_t known = record->real_change_ns; known != Nanoseconds(info.st_ctim)) {
    auto is_news = [&](const uv_timespec_t& real) {
      return IsOfThisRun(real) && Nanoseconds(real) > known;
    };
    Stamp(info, is_news(info.st_birthtim) ? Change::kBirth : Change::kAttributes, Now());
    if (is_news(info.st_mtim)) record->modified = Now();
    if (!IsOfThisRun(info.st_mtim)) record->modified = 0;
  }
  // A stamp that nobody asks for is not worth varying.
  if (is_for_program)
    director_.journal().Write("stampRead", director_.stage().now(), record->chooser);
  Replace(info.st_ctim, record->changed);
  Replace(info.st_mtim, record->modified);
  Replace(info.st_birthtim, record->born);
  if (IsOfThisRun(info.st_atim)) Replace(info.st_atim, record->modified);
  return info;
}

// The steps of one job share a choice. Stamps never go back.
Micros FileTimes::ChooseStamp(Key task) {
  if (!has_chosen_ || (task != 0 && task != chooser_)) {
    is_coarse_ = director_.MayDeviate() &&
                 (task != 0 ? director_.Choose(kStampPoint, task)
                            : director_.ChooseAt(kStampPoint, director_.Locate())) > 0;
    chooser_ = task != 0 ? task : director_.current();
  }
  has_chosen_ = true;
  if (!is_coarse_) return Now();
  return std::clamp(director_.tree().Counter(kLatestStamp), Now() - kCoarseTick, Now());
}

// A name has been made, removed, or given to another file.
void FileTimes::StampEntry(const loop::Operation& operation, const std::optional<uv_stat_t>& after,
                           Key task) {
  const std::string_view name = operation.name;
  const bool is_moved = name == "fs.rename" || name == "fs.link";
  const Micros time = after && !is_moved ? ChooseStamp(task) : Now();
  Stamp(after, is_moved ? Change::kAttributes : Change::kBirth, time);
  Stamp(FolderOf(operation.path), Change::kContents, time);
  if (name == "fs.rename") Stamp(FolderOf(operation.source), Change::kContents, time);
}

// Real times cannot tell what a step did, as many steps fit in one tick of the system's clock.
bool FileTimes::Watch(const loop::Operation& operation, int steps_taken, Key task,
                      absl::FunctionRef<bool()> step) {
  if (!operation.writes || steps_taken > 1) return step();
  if (steps_taken == 0) has_chosen_ = false;
  const std::string_view name = operation.name;
  const std::optional<uv_stat_t> before = TargetOf(operation);
  if (before) Convert(*before, /*is_for_program=*/false);
  const bool is_file = before && S_ISREG(before->st_mode);
  // Nothing else shows whether these have truncated or replaced the file.
  const bool is_unclear =
      is_file && (name == "fs.copyFile" || (name == "fs.open" && before->st_size == 0));
  if (is_unclear) AwaitTickAfter(before->st_ctim);

  const bool has_more = step();
  const std::optional<uv_stat_t> after = TargetOf(operation);
  if (!before && !after) return has_more;
  if (!before || !after || before->st_ino != after->st_ino) {
    StampEntry(operation, after, task);
  } else if (is_file &&
             (before->st_size != after->st_size ||
              IsOneOf(name, {"fs.write", "fs.writev", "fs.ftruncate"}) ||
              (name == "fs.writeFile" && steps_taken == 1) ||
              (is_unclear && Nanoseconds(before->st_ctim) != Nanoseconds(after->st_ctim)))) {
    Stamp(after, Change::kContents, ChooseStamp(task));
  } else if (name.ends_with("utimes")) {
    Stamp(after, Change::kGivenTimes, Now());
  } else if (name.ends_with("chmod") || name.ends_with("chown")) {
    Stamp(after, Change::kAttributes, Now());
  }
  return has_more;
}

}  // namespace gyre::explore
