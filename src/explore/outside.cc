#include "src/explore/outside.h"

#include <poll.h>

#include <algorithm>
#include <utility>

namespace gyre::explore {
namespace {

// How long to sleep in real time before looking again: when alone, when a census may have something
// new to say, and when what comes may be another actor's to hear.
constexpr Micros kLongestWait = 200 * kMillisecond;
constexpr Micros kCensusPeriod = 20 * kMillisecond;
constexpr Micros kLookPeriod = 2 * kMillisecond;

}  // namespace

Outside::Outside(Director& director) : director_(director) { director.stage().set_pacer(*this); }

loop::Loop& Outside::loop() { return loop_ ? *loop_ : loop_.emplace(world_); }

Key Outside::NameParty(std::string_view identity) {
  return Derive(director_.actor(), identity, party_counts_[Derive(0, identity)]++);
}

// Time that passed with nothing live outside is owed to nobody.
void Outside::LevelClocks() {
  loop();
  const Turns& turns = director_.turns();
  if (IsLive() || (turns.is_seated() && turns.OthersFollowRealTime())) return;
  level() = {.on_stage = director_.stage().now(), .real = RealNow()};
}

Level& Outside::level() {
  return director_.turns().is_seated() ? director_.turns().board().level : lone_level_;
}

void Outside::CountInput() {
  ++inputs_;
  director_.turns().Speak(director_.current());
}

void Outside::AddLiveWork(int count) {
  LevelClocks();
  live_work_ += count;
}

std::shared_ptr<Party> Outside::NewParty(std::string_view identity) {
  LevelClocks();
  auto party = std::make_shared<Party>(*this, NameParty(identity));
  parties_.Append(*party);
  return party;
}

void Outside::NoteInputToChildren() {
  for (Party* party : parties_.ToVector()) {
    if (party->is_child()) party->NoteInput();
  }
}

void Outside::LeaveRecording() {
  for (Party* party : parties_.ToVector()) party->LeaveRecording();
  level() = {.on_stage = director_.stage().now(), .real = RealNow()};
}

void Outside::StartReading() {
  for (Party* party : parties_.ToVector()) party->StartReading();
}

bool Outside::Pump() {
  if (!loop_) return false;
  const uint64_t at_start = news_;
  const size_t unwritten = UnwrittenBytes();
  for (uint64_t before = news_ - 1; before != news_;) {
    before = news_;
    loop_->TakeReadyEvents();
  }
  if (news_ != at_start || UnwrittenBytes() != unwritten) director_.turns().Prod();
  return news_ != at_start;
}

size_t Outside::UnwrittenBytes() const {
  size_t size = 0;
  for (const loop::Stream* stream : writers_) size += stream->QueuedBytes();
  return size;
}

bool Outside::WaitForNews(Micros patience) {
  pollfd request = {.fd = uv_backend_fd(loop().uv()), .events = POLLIN, .revents = 0};
  const timespec timeout = {.tv_sec = patience / kSecond, .tv_nsec = patience % kSecond * 1000};
  return ppoll(&request, 1, &timeout, nullptr) != 0;
}

bool Outside::Await(Micros patience, absl::FunctionRef<bool()> satisfied) {
  const Micros deadline = RealNow() + patience;
  for (Pump(); !satisfied(); Pump()) {
    if (const Micros left = deadline - RealNow(); left <= 0 || !WaitForNews(left)) return false;
  }
  return true;
}

bool Outside::IsLive() const {
  return live_work_ > 0 || hears_threads_ ||
         parties_.AnyOf([](const Party& party) { return party.IsLive(); });
}

void Outside::AwaitReplies() {
  for (Party* party : parties_.ToVector()) {
    if (party->AwaitReply()) level() = {.on_stage = director_.stage().now(), .real = RealNow()};
  }
}

// Returns whether there is anything new.
bool Outside::Look() {
  const size_t actions = director_.stage().action_count();
  const uint64_t news = news_;
  AwaitReplies();
  Pump();
  hears_threads_ = on_look_();
  for (Party* party : parties_.ToVector()) party->ScheduleNext();
  return news != news_ || actions != director_.stage().action_count();
}

Micros Outside::Pace(Micros from, Micros to) {
  Turns& turns = director_.turns();
  if (turns.is_seated()) {
    turns.Pause();
    const Micros reached = PaceAmongActors(from, to);
    turns.Resume();
    return reached;
  }
  if (!loop_) return to;
  return Look() ? from : FollowRealTime(from, to, IsLive(), kLongestWait);
}

Micros Outside::PaceAmongActors(Micros from, Micros to) {
  Turns& turns = director_.turns();
  std::atomic<Micros>& clock = turns.board().clock;
  auto present = [&] { return std::clamp<Micros>(clock, from, to); };
  if (clock > from || to <= clock) return present();

  if (turns.Settle()) last_census_ = RealNow();
  const bool has_unseen = turns.HasUnseen();
  if (Look() || has_unseen) return from;

  const auto [next, must_look] = turns.Propose(to, IsLive());
  if (must_look || next->wake == kNever) {
    const bool is_live = IsLive() || turns.OthersFollowRealTime();
    if (!turns.IsMine(*next) && (must_look || !is_live)) {
      turns.HandTo(*next);
      return present();
    }
    if (must_look) return from;
  }
  const Micros target = std::max<Micros>(next->wake, clock);
  const Micros reached =
      FollowRealTime(clock, target, IsLive() || turns.OthersFollowRealTime(),
                     turns.IsOnlyActor() && !hears_threads_ ? kCensusPeriod : kLookPeriod);
  if (reached == kNever) return kNever;
  clock = reached;
  if (reached == target) {
    turns.HandTo(*next);
  } else {
    turns.Stir();
    if (RealNow() - last_census_ > kCensusPeriod) turns.Unsettle();
  }
  return present();
}

// Returns how far towards `to` the clock may go.
Micros Outside::FollowRealTime(Micros from, Micros to, bool is_live, Micros longest_wait) {
  const Micros real = RealNow();
  Level& even = level();
  const Micros allowed = even.on_stage + (real - even.real);
  if (!is_live || to <= allowed) {
    even = {.on_stage = to == kNever ? from : to, .real = real};
    return to;
  }
  // A wait for every few microseconds would cost far more than it was meant to last.
  if (to - allowed < kMillisecond) return to;
  WaitForNews(std::min(to - allowed, longest_wait));
  return std::clamp(even.on_stage + (RealNow() - even.real), from, to);
}

}  // namespace gyre::explore
