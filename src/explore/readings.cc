#include "src/explore/readings.h"

#include <v8-isolate.h>

#include <algorithm>
#include <utility>

#include "src/explore/call_site.h"

namespace gyre::explore {
namespace {

// In one callback. Programs spin on the clock, and reading the stack costs more than that.
constexpr int kMostReadingsLocated = 128;
// A timer loses at most the part of a millisecond that had passed when it was set.
constexpr Micros kPreciseLag = 900;

}  // namespace

void Readings::Prepare(Clock clock) {
  if (std::exchange(callback_, director_.current()) != director_.current()) {
    readings_ = 0;
    has_offered_early_ = is_early_ = false;
  }
  if (!director_.MayDeviate() || ++readings_ > kMostReadingsLocated) return;
  const Key timer = has_offered_early_ ? 0 : director_.current_timer();
  if (clock == Clock::kPrecise && timer == 0) return;
  // Optimised code calls Date.now() without a context, and its stack cannot be read there.
  if (!v8::Isolate::GetCurrent()->InContext()) return;
  if (clock == Clock::kDate && IsInLibrary()) return;
  const CallSite site = director_.Locate();
  if (site.is_machinery || (site.own_place.empty() && site.package_place.empty())) return;
  if (timer != 0) {
    has_offered_early_ = true;
    is_early_ = director_.Choose(kEarlyPoint, timer) > 0;
  }
  if (clock == Clock::kDate) director_.stage().Spend(director_.ChooseAt(kTickPoint, site));
}

Micros Readings::Show(Clock clock) {
  const bool is_date = clock == Clock::kDate;
  const Micros lag = is_date ? kMillisecond : kPreciseLag;
  Micros& latest = is_date ? latest_date_ : latest_precise_;
  return latest = std::max(latest, director_.stage().now() - (is_early_ ? lag : 0));
}

}  // namespace gyre::explore
