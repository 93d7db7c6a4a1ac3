// Compares a replay with the run that its schedule was saved from, and tells the user of the first
// difference. Source lines are shown but not compared, so that a schedule survives edits.

#ifndef GYRE_SRC_EXPLORE_REPLAY_CHECK_H_
#define GYRE_SRC_EXPLORE_REPLAY_CHECK_H_

#include <string>
#include <string_view>

#include "src/explore/plan.h"

namespace gyre::explore {

class ReplayCheck {
 public:
  explicit ReplayCheck(const Plan& plan) : plan_(plan) {}

  void Saw(const ExpectedEvent& event);
  // False if a part of the schedule was never imposed, so that the run proves nothing.
  bool Finish();

 private:
  void Differ(const std::string& expected, const std::string& found);

  const Plan& plan_;
  size_t seen_ = 0;
  bool differed_ = false;
};

// One line of gyre's own on stderr.
void Tell(std::string_view message);

// Relative to the working directory, if it is inside.
std::string ShortSite(std::string_view site);
// "label (file:line)"
std::string WithSite(std::string_view label, std::string_view site);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_REPLAY_CHECK_H_
