// All that lives in real time: children, other programs' sockets, stdin, signals. Their handles sit
// on a loop of their own, where they only pile up what they hear. Each party's news is then given a
// virtual time, which is the one it had in the recorded run if there is a recording. While anything
// outside is live, the virtual clock never runs ahead of the real one. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_OUTSIDE_H_
#define GYRE_SRC_EXPLORE_OUTSIDE_H_

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/base/intrusive_list.h"
#include "src/explore/director.h"
#include "src/loop/devices.h"
#include "src/loop/loop.h"

namespace gyre::explore {

class Outside;

// One ordered flow of news from a party: a stream's bytes, a listener's connections, an exit.
struct Channel {
  Key task = 0;
  // Null once nobody cares. An empty string is the end.
  absl::AnyInvocable<void(std::string_view bytes)> release;
  bool listening = false;
  // libuv reads nothing before the next poll. Until then a pipe can be handed on with no loss.
  absl::AnyInvocable<void()> start_reading;
  // Whether the party may be at work for as long as this is listened to and has not ended.
  bool shows_life = true;

  std::string held;
  bool end_held = false;
  bool ended = false;
  Micros held_since = 0;  // Real time.

  void StartReading() {
    if (start_reading != nullptr) std::exchange(start_reading, nullptr)();
  }
  bool HasNews() const { return release != nullptr && (!held.empty() || end_held); }
};

// A child with all its pipes, or the peer of one socket. Its news keeps its order: a delay to one
// arrival is a pause of the party, which delays the rest too.
class Party : public ListLink {
 public:
  Party(Outside& outside, Key key);
  ~Party();

  // A child's exit must be the last one added.
  Channel& AddChannel(Key task);
  void Hold(Channel& channel, std::string_view bytes);
  void HoldEnd(Channel& channel);
  // The program has sent it something, which later news may be the answer to.
  void NoteInput();

  void set_child() { is_child_ = true; }
  bool is_child() const { return is_child_; }
  bool IsLive() const;
  void StartReading();
  void LeaveRecording();
  // Gives the next arrival its time, if that can be known yet.
  void ScheduleNext();

 private:
  bool KeepsSilence();
  void DropRecording();
  void Schedule(const Arrival& arrival);
  void Release(Arrival arrival);
  bool AwaitNews(const Arrival& arrival);
  void ReleaseWhatPrecedesExit();

  Outside& outside_;
  const Key key_;
  bool is_child_ = false;
  std::deque<Channel> channels_;
  std::deque<Arrival> expected_;
  std::vector<Micros> inputs_;  // When each was sent. The first is the party's start.
  std::vector<Micros> expected_inputs_;
  Micros end_of_silence_ = 0;  // The clock has been asked to stop there.
  bool scheduled_ = false;
  Micros last_arrival_ = 0;
  Micros real_start_of_gap_;
};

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
  // For good.
  void FollowRealTime() { AddLiveWork(1); }
  bool IsLive() const;

 private:
  Micros Pace(Micros from, Micros to) override;
  void LevelClocks();
  bool WaitForNews(Micros patience);

  Director& director_;
  loop::World world_;
  std::optional<loop::Loop> loop_;
  IntrusiveList<Party> parties_;
  std::map<Key, uint64_t> party_counts_;
  uint64_t news_ = 0;
  int live_work_ = 0;
  // An instant on both clocks at which the virtual one was not ahead.
  Micros level_virtual_ = 0;
  Micros level_real_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_OUTSIDE_H_
