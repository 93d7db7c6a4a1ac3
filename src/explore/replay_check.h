// Compares a replay with the run that its schedule was saved from, and tells the user of the first
// difference. Source lines are shown but not compared, so that a schedule survives edits.

#ifndef GYRE_SRC_EXPLORE_REPLAY_CHECK_H_
#define GYRE_SRC_EXPLORE_REPLAY_CHECK_H_

#include <string>
#include <string_view>

#include "src/explore/plan.h"
#include "src/explore/tree.h"

namespace gyre::explore {

class ReplayCheck {
 public:
  ReplayCheck(const Plan& plan, Tree& tree) : plan_(plan), tree_(tree) {}

  void Saw(const ExpectedEvent& event);
  void NoteDeviation() { ++tree_.Counter("deviations imposed"); }
  // False if a part of the schedule was never imposed, so that the run proves nothing.
  bool Finish();

 private:
  size_t Seen() { return tree_.Counter("events seen"); }
  void Differ(const std::string& expected, const std::string& found);

  const Plan& plan_;
  Tree& tree_;
};

// One line of gyre's own on stderr.
void Tell(std::string_view message);

// Relative to the working directory, if it is inside.
std::string ShortSite(std::string_view site);
// "label (file:line)"
std::string WithSite(std::string_view label, std::string_view site);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_REPLAY_CHECK_H_
