#include "src/explore/replay_check.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "src/loop/stdio.h"

namespace gyre::explore {
namespace {

constexpr char kTheEnd[] = "the end of the program";

std::string Describe(const ExpectedEvent& event) { return WithSite(event.label, event.site); }

}  // namespace

void ReplayCheck::Saw(const ExpectedEvent& event) {
  const size_t seen = Seen();
  if (seen >= plan_.expected_count) {
    Differ(kTheEnd, Describe(event));
  } else if (seen < plan_.expected.size() && plan_.expected[seen].label != event.label) {
    Differ(Describe(plan_.expected[seen]), Describe(event));
  }
  ++tree_.Counter("events seen");
}

bool ReplayCheck::Finish() {
  if (Seen() < plan_.expected.size()) Differ(Describe(plan_.expected[Seen()]), kTheEnd);
  const int64_t missed = plan_.deviation_count - tree_.Counter("deviations imposed");
  if (missed <= 0) return true;
  Tell(absl::StrCat("cannot replay: the program has diverged, and never reached ", missed,
                    " of the events that the schedule holds back"));
  return false;
}

void ReplayCheck::Differ(const std::string& expected, const std::string& found) {
  if (tree_.Counter("differences")++ > 0) return;
  tree_.Tell(absl::StrCat("the replay diverged at event ", Seen() + 1, ": expected ", expected,
                          ", found ", found));
}

void Tell(std::string_view message) {
  loop::WriteFully(STDERR_FILENO, absl::StrCat("gyre: ", message, "\n"));
}

std::string ShortSite(std::string_view site) {
  std::error_code ignored;
  absl::ConsumePrefix(&site, "file://");
  absl::ConsumePrefix(&site, std::filesystem::current_path(ignored).string() + "/");
  return std::string(site);
}

std::string WithSite(std::string_view label, std::string_view site) {
  return site.empty() ? std::string(label) : absl::StrCat(label, " (", ShortSite(site), ")");
}

}  // namespace gyre::explore
