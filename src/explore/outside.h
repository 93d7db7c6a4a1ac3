// All that lives in real time: children, other programs' sockets, stdin, signals. Their handles sit
// on a loop of their own, where they only pile up what they hear. Each party's news is then given a
// virtual time, which is the one it had in the recorded run if there is a recording. While anything
// outside is live, the virtual clock never runs ahead of the real one. Other actors are heard in
// the same way, but need no recording, since they run only in their turns. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_OUTSIDE_H_
#define GYRE_SRC_EXPLORE_OUTSIDE_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/base/intrusive_list.h"
#include "src/explore/director.h"
#include "src/explore/party.h"
#include "src/loop/devices.h"
#include "src/loop/loop.h"

namespace gyre::explore {

class Outside final : private Stage::Pacer {
 public:
  explicit Outside(Director& director);

  Director& director() { return director_; }
  loop::Loop& loop();
  loop::Devices& devices() { return world_.devices(); }
  Micros RealNow() { return static_cast<Micros>(world_.MonotonicNs() / 1000); }

  // The same in every run for the same `identity`, whatever the schedule.
  Key NameParty(std::string_view identity);
  std::shared_ptr<Party> NewParty(std::string_view identity);
  // For what is sent over a connection that may have come from any of them.
  void NoteInputToChildren();

  // How many things this actor has sent to any party.
  uint64_t inputs() const { return inputs_; }
  void CountInput();

  // For the parties there are now: their news is taken as it comes.
  void LeaveRecording();

  // At the start of a poll phase.
  void StartReading();
  // Real handles call this when they hear something.
  void NoteNews() { ++news_; }
  // Lets real handles hear what is ready. Returns whether any did.
  bool Pump();
  // In real time, with the virtual clock standing still.
  bool Await(Micros patience, absl::FunctionRef<bool()> satisfied);

  // Counts other reasons for following real time: a blocking job, a write that the system holds.
  void AddLiveWork(int count);
  // For a stream with a write that the system holds. Other actors must see it make progress.
  void WatchWriter(const loop::Stream& stream) { writers_.insert(&stream); }
  void ForgetWriter(const loop::Stream& stream) { writers_.erase(writers_.find(&stream)); }
  // Real time that has passed in a debugger, which the clock does not follow.
  void Excuse(Micros pause) { level().real += pause; }
  // For good.
  void FollowRealTime() { AddLiveWork(1); }
  bool IsLive() const;

  // Called when others may have done something. Returns whether real time must be followed.
  void set_on_look(absl::AnyInvocable<bool()> on_look) { on_look_ = std::move(on_look); }

 private:
  Micros Pace(Micros from, Micros to) override;
  Micros PaceAmongActors(Micros from, Micros to);
  bool Look();
  void AwaitReplies();
  Micros FollowRealTime(Micros from, Micros to, bool is_live, Micros longest_wait);
  Level& level();
  void LevelClocks();
  size_t UnwrittenBytes() const;
  bool WaitForNews(Micros patience);

  Director& director_;
  loop::World world_;
  std::optional<loop::Loop> loop_;
  IntrusiveList<Party> parties_;
  std::map<Key, uint64_t> party_counts_;
  uint64_t news_ = 0;
  int live_work_ = 0;
  uint64_t inputs_ = 0;
  std::multiset<const loop::Stream*> writers_;
  absl::AnyInvocable<bool()> on_look_;
  bool hears_threads_ = false;
  Level lone_level_;
  Micros last_census_ = 0;  // Real time.
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_OUTSIDE_H_
