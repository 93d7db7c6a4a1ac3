// One source of news from beyond the loop, and how its news is given virtual times. Loop thread
// only.

#ifndef GYRE_SRC_EXPLORE_PARTY_H_
#define GYRE_SRC_EXPLORE_PARTY_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "src/base/intrusive_list.h"
#include "src/explore/director.h"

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

  // The oldest request with no answer yet, and the one that the newest arrival answers.
  std::shared_ptr<Reply> asked;
  std::shared_ptr<Reply> answered;
  Key sender = 0;  // Another actor's callback.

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

  void MarkChild(const Birth& birth, std::string program);
  bool is_child() const { return birth_.has_value(); }
  // A server that the run did not start.
  void MarkService() { is_service_ = true; }
  bool is_service() const { return is_service_; }
  // Another actor.
  void MarkInside() { is_inside_ = true; }
  bool IsInside() const;

  // Whether it may have news at a time of its own that no census would foresee.
  bool IsLive() const;
  // Stops the clock while a service answers. Returns whether it did answer.
  bool AwaitReply();
  void StartReading();
  void LeaveRecording();
  // Gives the next arrival its time, if that can be known yet.
  void ScheduleNext();

 private:
  bool IsOpen() const;
  bool IsRecorded() const;
  bool KeepsSilence();
  bool HoldsBack(const Channel& news);
  void DropRecording();
  void Schedule(const Arrival& arrival, bool is_recorded);
  void Release(Arrival arrival);
  bool AwaitNews(const Arrival& arrival);
  void ReleaseWhatPrecedesExit();

  Outside& outside_;
  const Key key_;
  std::optional<Birth> birth_;
  std::string unnamed_program_;  // Until it has been named to the user.
  bool is_service_ = false;
  bool is_inside_ = false;
  bool owes_reply_ = false;
  int unanswered_ = 0;
  std::optional<uint64_t> inputs_at_release_;  // Outside::inputs() then.
  std::deque<Channel> channels_;
  std::deque<Arrival> expected_;
  std::vector<Micros> inputs_;  // When each was sent. The first is the party's start.
  std::vector<Micros> expected_inputs_;
  Micros end_of_silence_ = 0;  // The clock has been asked to stop there.
  bool scheduled_ = false;
  Micros last_arrival_ = 0;
  Micros real_start_of_gap_;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_PARTY_H_
