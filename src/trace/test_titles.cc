#include "src/trace/test_titles.h"

#include <ranges>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gyre::trace {
namespace {

// Takes a line's `it('title',` or the like, with what comes before it.
Label TakeTitle(std::string_view& line) {
  absl::ConsumePrefix(&line, "await ");
  absl::ConsumePrefix(&line, "t.");
  if (!absl::ConsumePrefix(&line, "it") && !absl::ConsumePrefix(&line, "test")) return nullptr;
  for (const char* modifier : {".concurrent", ".serial", ".only"}) {
    absl::ConsumePrefix(&line, modifier);
  }
  if (!line.starts_with("('") && !line.starts_with("(\"") && !line.starts_with("(`"))
    return nullptr;
  std::string title;
  size_t end = 2;
  for (; end < line.size() && line[end] != line[1]; ++end) {
    if (line[end] == '\\' && end + 1 < line.size()) ++end;
    title += line[end];
  }
  if (end == line.size() || !line.substr(end + 1).starts_with(',')) return nullptr;
  line.remove_prefix(end + 1);
  return std::make_shared<const std::string>(std::move(title));
}

}  // namespace

TestTitles::TestTitles(std::string_view source) {
  std::vector<size_t> open;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(source, '\n')) {
    ++number;
    std::string_view rest = absl::StripLeadingAsciiWhitespace(line);
    if (rest.empty()) continue;
    const size_t indent = line.size() - rest.size();
    while (!open.empty() && tests_[open.back()].indent >= indent) open.pop_back();
    for (const size_t index : open) tests_[index].last_line = number;
    if (Label title = TakeTitle(rest)) {
      open.push_back(tests_.size());
      tests_.push_back({.title = std::move(title),
                        .first_line = number,
                        .first_column = static_cast<int>(line.size() - rest.size()),
                        .last_line = number,
                        .indent = indent});
    }
  }
}

Label TestTitles::At(int line, int column) const {
  for (const Test& test : std::views::reverse(tests_)) {
    const bool has_begun =
        line > test.first_line || (line == test.first_line && column > test.first_column);
    if (has_begun && line <= test.last_line) return test.title;
  }
  return nullptr;
}

}  // namespace gyre::trace
