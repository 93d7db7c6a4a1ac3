// What a run tells the search about itself. Entries are written as they happen, so a run that is
// killed still leaves its account. lib/tools/explore/journal.js reads them, and lists the fields
// of each type.

#ifndef GYRE_SRC_EXPLORE_JOURNAL_H_
#define GYRE_SRC_EXPLORE_JOURNAL_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "src/explore/units.h"
#include "src/loop/stdio.h"

namespace gyre::explore {

class Journal {
 public:
  // Until then, entries are dropped.
  void Open(int fd) { fd_ = fd; }
  bool is_open() const { return fd_ >= 0; }

  // Each field ends with a NUL, which is the one byte that no path can hold.
  template <typename... Fields>
  void Write(std::string_view type, Micros time, const Fields&... fields) {
    if (fd_ < 0 || size_ > kLargestSize) return;
    constexpr std::string_view kEnd("\0", 1);
    entry_.clear();
    absl::StrAppend(&entry_, type, kEnd, time, kEnd);
    (absl::StrAppend(&entry_, fields, kEnd), ...);
    size_ += entry_.size();
    loop::WriteFully(fd_, entry_);
  }

 private:
  static constexpr size_t kLargestSize = size_t{64} << 20;

  int fd_ = -1;
  size_t size_ = 0;
  std::string entry_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_JOURNAL_H_
