// What a run tells the search about itself. Entries are written as they happen, so a run that is
// killed still leaves its account. lib/tools/explore/journal.js reads them, and lists the fields
// of each type.

#ifndef GYRE_SRC_EXPLORE_JOURNAL_H_
#define GYRE_SRC_EXPLORE_JOURNAL_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "src/explore/tree.h"
#include "src/explore/units.h"
#include "src/loop/stdio.h"

namespace gyre::explore {

// One actor's pen. All the actors of a tree append to one file.
class Journal {
 public:
  Journal(Tree& tree, Key actor) : tree_(tree), actor_(actor) {}

  void set_actor(Key actor) { actor_ = actor; }

  // Otherwise entries are dropped.
  bool is_open() const { return tree_.journal_fd() >= 0; }

  // Each field ends with a NUL.
  template <typename... Fields>
  void Write(std::string_view type, Micros time, const Fields&... fields) {
    if (!is_open()) return;
    int64_t& size = tree_.Counter(kSize);
    if (size > kLargestSize) return;
    constexpr std::string_view kEnd("\0", 1);
    entry_.clear();
    absl::StrAppend(&entry_, type, kEnd, time, kEnd, actor_, kEnd);
    (Append(fields), ...);
    size += std::ssize(entry_);
    if (size > kLargestSize) {
      entry_ = absl::StrCat("full", kEnd, time, kEnd, actor_, kEnd, kLargestSize >> 20, kEnd);
    }
    loop::WriteFully(tree_.journal_fd(), entry_);
  }

 private:
  // No path holds a NUL, but the name of a socket or of a bundler's module may.
  void Append(const absl::AlphaNum& field) {
    for (const char byte : field.Piece()) entry_ += byte == '\0' ? '@' : byte;
    entry_ += '\0';
  }

  static constexpr int64_t kLargestSize = int64_t{64} << 20;
  static constexpr Key kSize = Derive(0, "journal size");

  Tree& tree_;
  Key actor_;
  std::string entry_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_JOURNAL_H_
