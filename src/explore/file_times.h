// The times of the files that change during a run, by the run's clock. The system cannot be told a
// ctime or a birthtime, so they are kept beside the files, for all actors, and put into each answer
// of stat(). Older files keep their real times. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_FILE_TIMES_H_
#define GYRE_SRC_EXPLORE_FILE_TIMES_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "src/explore/director.h"
#include "src/loop/file_clock.h"
#include "src/loop/job.h"

namespace gyre::explore {

class FileTimes final : public loop::FileClock {
 public:
  explicit FileTimes(Director& director) : director_(director) {}

  // What the system stamps from now on belongs to the run.
  void BeginRun();
  uv_stat_t Translate(uv_stat_t info) override { return Convert(info, /*is_for_program=*/true); }
  // Takes a job's step, and stamps what it changes. `task` is 0 for a job without a name.
  bool Watch(const loop::Operation& operation, int steps_taken, Key task,
             absl::FunctionRef<bool()> step);

 private:
  enum class Change : uint8_t { kNone, kAttributes, kGivenTimes, kContents, kBirth };

  // Since the epoch. 0 leaves the real time.
  struct Record {
    int64_t& real_change_ns;
    Micros& changed;
    Micros& modified;
    Micros& born;
    int64_t& chooser;  // The subject of the point at which `modified` was chosen.
  };

  std::optional<Record> RecordOf(const uv_stat_t& info);
  bool IsOfThisRun(const uv_timespec_t& real);
  Micros Now();
  Micros ChooseStamp(Key task);
  uv_stat_t Convert(uv_stat_t info, bool is_for_program);
  void StampEntry(const loop::Operation& operation, const std::optional<uv_stat_t>& after,
                  Key task);
  void Stamp(const std::optional<uv_stat_t>& info, Change change, Micros time);

  Director& director_;
  Key chooser_ = 0;
  bool has_chosen_ = false;
  bool is_coarse_ = false;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_FILE_TIMES_H_
