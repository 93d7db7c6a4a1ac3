#include "src/explore/outside.h"

#include <poll.h>

#include <algorithm>
#include <utility>

namespace gyre::explore {
namespace {

// Each arrival has a poll of its own unless the main thread stalls, however loaded the machine was.
constexpr Micros kShortestGap = 100;
// How long to wait for news that the recording promises, before giving the recording up.
constexpr Micros kPatience = 5 * kSecond;
// The same, where it may never come: a deviation can hold back what a party is waiting for.
constexpr Micros kShortPatience = 200 * kMillisecond;

}  // namespace

Party::Party(Outside& outside, Key key)
    : outside_(outside),
      key_(key),
      inputs_({outside.director().stage().now()}),
      real_start_of_gap_(outside.RealNow()) {
  Plan& plan = outside.director().plan();
  if (auto recorded = plan.arrivals.extract(key)) expected_ = std::move(recorded.mapped());
  if (auto times = plan.input_times.extract(key)) expected_inputs_ = std::move(times.mapped());
  outside.director().journal().Write("party", inputs_.back(), key_);
}

Party::~Party() { outside_.director().stage().CancelActions(this); }

Channel& Party::AddChannel(Key task) {
  Channel& channel = channels_.emplace_back();
  channel.task = task;
  return channel;
}

void Party::Hold(Channel& channel, std::string_view bytes) {
  if (!channel.HasNews()) channel.held_since = outside_.RealNow();
  channel.held.append(bytes);
  outside_.NoteNews();
}

void Party::HoldEnd(Channel& channel) {
  Hold(channel, "");
  channel.end_held = channel.ended = true;
}

void Party::NoteInput() {
  inputs_.push_back(outside_.director().stage().now());
  outside_.director().journal().Write("input", inputs_.back(), key_);
  real_start_of_gap_ = outside_.RealNow();
}

void Party::DropRecording() {
  expected_.clear();
  expected_inputs_.clear();
}

// The time spent waiting in vain was ours, and must not make the party seem slow.
void Party::LeaveRecording() {
  DropRecording();
  real_start_of_gap_ = outside_.RealNow();
}

bool Party::IsLive() const {
  return std::ranges::any_of(channels_, [](const Channel& channel) {
    return channel.shows_life && channel.listening && !channel.ended;
  });
}

void Party::StartReading() { std::ranges::for_each(channels_, &Channel::StartReading); }

// The saved run heard no more from the party before sending it the next thing, or ending. A replay
// that is still on course must not either, however much quicker the party is this time.
bool Party::KeepsSilence() {
  if (inputs_.size() > expected_inputs_.size()) return false;
  Stage& stage = outside_.director().stage();
  const Micros end = expected_inputs_[inputs_.size() - 1] + 1;
  if (stage.now() >= end) return false;
  if (std::exchange(end_of_silence_, end) != end) stage.At(end, this, [] {});
  return true;
}

void Party::ScheduleNext() {
  if (scheduled_) return;
  if (!expected_.empty() && expected_.front().inputs < inputs_.size()) {
    Schedule(expected_.front());
    expected_.pop_front();
    return;
  }
  auto is_unread = [](const Channel& each) { return each.start_reading != nullptr; };
  if (std::ranges::any_of(channels_, is_unread)) return;
  auto news = std::ranges::find_if(
      channels_, [](const Channel& each) { return each.HasNews() && !each.held.empty(); });
  if (news == channels_.end()) news = std::ranges::find_if(channels_, &Channel::HasNews);
  if (news == channels_.end() || KeepsSilence()) return;
  const bool overdue = outside_.RealNow() - news->held_since > kShortPatience || !IsLive();
  if (!expected_.empty() && !overdue) return;
  DropRecording();

  // It must seem neither quicker than it was, nor to have come in the past.
  const Micros start = std::max(last_arrival_, inputs_.back());
  const Micros gap = std::max({kShortestGap, news->held_since - real_start_of_gap_,
                               outside_.director().stage().now() + kShortestGap - start});
  real_start_of_gap_ = std::max(real_start_of_gap_, news->held_since);
  Schedule({.channel = static_cast<size_t>(news - channels_.begin()),
            .size = news->held.size(),
            .inputs = inputs_.size() - 1,
            .gap = gap});
}

void Party::Schedule(const Arrival& arrival) {
  scheduled_ = true;
  Director& director = outside_.director();
  const Micros due = std::max(last_arrival_, inputs_[arrival.inputs]) + arrival.gap;
  director.stage().At(due, this, [this, arrival, &director] {
    // Not left until the release, which a failure may forestall: a replay needs what it delays.
    director.journal().Write("arrival", director.stage().now(), key_, arrival.channel, arrival.size,
                             arrival.inputs, arrival.gap);
    const bool exists = arrival.channel < channels_.size();
    const Micros delay =
        exists ? director.Choose(kArrivalPoint, channels_[arrival.channel].task) : 0;
    director.stage().At(director.stage().now() + delay, this,
                        [this, arrival] { Release(arrival); });
  });
}

// False if this run has left the recording.
bool Party::AwaitNews(const Arrival& arrival) {
  if (arrival.channel >= channels_.size()) return false;
  Channel& channel = channels_[arrival.channel];
  channel.StartReading();
  auto is_silent = [&channel] { return channel.ended || !channel.listening; };
  const Micros patience = outside_.director().plan().trusts_arrivals ? kPatience : kShortPatience;
  if (!outside_.Await(patience, [&] { return channel.HasNews() || is_silent(); })) {
    outside_.LeaveRecording();
  }
  if (!channel.HasNews()) return false;
  outside_.Await(kShortPatience,
                 [&] { return channel.held.size() >= arrival.size || is_silent(); });
  return true;
}

void Party::Release(Arrival arrival) {
  Director& director = outside_.director();
  if (AwaitNews(arrival)) {
    Channel& channel = channels_[arrival.channel];
    if (is_child_ && &channel == &channels_.back()) ReleaseWhatPrecedesExit();
    const std::string bytes = channel.held.substr(0, arrival.size > 0 ? arrival.size : -1);
    channel.held.erase(0, bytes.size());
    if (!bytes.empty()) channel.release(bytes);
    if ((arrival.size == 0 || bytes.empty()) && std::exchange(channel.end_held, false)) {
      channel.release("");
    }
    last_arrival_ = director.stage().now();
    real_start_of_gap_ = std::max(real_start_of_gap_, channel.held_since);
  } else {
    director.journal().Write("missed", director.stage().now(), key_);
    DropRecording();
  }
  scheduled_ = false;
  ScheduleNext();
}

// What a child wrote is there to be read by the time that it has exited.
void Party::ReleaseWhatPrecedesExit() {
  for (size_t index = 0; index + 1 < channels_.size(); ++index) {
    Channel& channel = channels_[index];
    const bool comes_later =
        std::ranges::find(expected_, index, &Arrival::channel) != expected_.end();
    if (!channel.HasNews() || comes_later) continue;
    if (!channel.held.empty()) channel.release(std::exchange(channel.held, {}));
    if (std::exchange(channel.end_held, false)) channel.release("");
  }
}

Outside::Outside(Director& director) : director_(director) { director.stage().set_pacer(*this); }

loop::Loop& Outside::loop() { return loop_ ? *loop_ : loop_.emplace(world_); }

Key Outside::NameParty(std::string_view identity) {
  return Derive(0, identity, party_counts_[Derive(0, identity)]++);
}

// Time that passed with nothing live outside is owed to nobody.
void Outside::LevelClocks() {
  loop();
  if (IsLive()) return;
  level_virtual_ = director_.stage().now();
  level_real_ = RealNow();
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
  level_virtual_ = director_.stage().now();
  level_real_ = RealNow();
}

void Outside::StartReading() {
  for (Party* party : parties_.ToVector()) party->StartReading();
}

bool Outside::Pump() {
  if (!loop_) return false;
  const uint64_t at_start = news_;
  for (uint64_t before = news_ - 1; before != news_;) {
    before = news_;
    loop_->TakeReadyEvents();
  }
  return news_ != at_start;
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
  return live_work_ > 0 || parties_.AnyOf([](const Party& party) { return party.IsLive(); });
}

Micros Outside::Pace(Micros from, Micros to) {
  if (!loop_) return to;
  const bool heard = Pump();
  const size_t actions = director_.stage().action_count();
  for (Party* party : parties_.ToVector()) party->ScheduleNext();
  if (heard || actions != director_.stage().action_count()) return from;

  const Micros real = RealNow();
  const Micros allowed = level_virtual_ + (real - level_real_);
  if (!IsLive() || to <= allowed) {
    level_virtual_ = to == kNever ? from : to;
    level_real_ = real;
    return to;
  }
  // A wait for every few microseconds would cost far more than it was meant to last.
  if (to - allowed < kMillisecond) return to;
  WaitForNews(std::min(to - allowed, kShortPatience));
  return std::clamp(level_virtual_ + (RealNow() - level_real_), from, to);
}

}  // namespace gyre::explore
