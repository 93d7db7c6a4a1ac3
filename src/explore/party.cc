#include "src/explore/party.h"

#include <algorithm>

#include "src/explore/outside.h"

namespace gyre::explore {
namespace {

// Each arrival has a poll of its own unless the main thread stalls, however loaded the machine was.
constexpr Micros kShortestGap = 100;
// How long to wait for news that the recording promises, before giving the recording up.
constexpr Micros kPatience = 5 * kSecond;
// The same, where it may never come: a deviation can hold back what a party is waiting for.
constexpr Micros kShortPatience = 200 * kMillisecond;
// A service that is slower than this takes its real time, so that it can still be timed out.
constexpr Micros kPromptReply = 100 * kMillisecond;
// After so many in a row, what is sent is not taken for a request.
constexpr int kMostUnanswered = 2;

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
  owes_reply_ = false;
  unanswered_ = 0;
  if (IsInside()) channel.sender = outside_.director().turns().board().last_speaker;
  outside_.NoteNews();
}

void Party::HoldEnd(Channel& channel) {
  Hold(channel, "");
  channel.end_held = channel.ended = true;
}

void Party::NoteInput() {
  outside_.CountInput();
  if (IsInside()) return;
  owes_reply_ = is_service_;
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

void Party::MarkChild(const Birth& birth, std::string program) {
  birth_ = birth;
  unnamed_program_ = std::move(program);
}

bool Party::IsInside() const {
  return is_inside_ || (birth_ && outside_.director().tree().Counter(JoinersOf(birth_->key)) > 0);
}

// What a runner's helpers say depends on its caches.
bool Party::IsRecorded() const { return !IsInside() && (!birth_ || birth_->is_own); }

bool Party::IsLive() const {
  return IsOpen() && !is_inside_ && !(is_child() && outside_.director().turns().is_seated());
}

bool Party::AwaitReply() {
  if (!owes_reply_ || scheduled_ || !expected_.empty() || !IsOpen()) return false;
  if (unanswered_ >= kMostUnanswered) return false;
  StartReading();
  if (outside_.Await(kPromptReply, [this] { return !owes_reply_; })) return true;
  owes_reply_ = false;
  ++unanswered_;
  return false;
}

bool Party::IsOpen() const {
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

// For news that the recording does not expect yet.
bool Party::HoldsBack(const Channel& news) {
  if (KeepsSilence()) return true;
  const bool overdue = outside_.RealNow() - news.held_since > kShortPatience || !IsOpen();
  return !expected_.empty() && !overdue && !is_service_;
}

void Party::ScheduleNext() {
  if (scheduled_) return;
  if (IsInside()) DropRecording();
  if (!expected_.empty() && expected_.front().inputs < inputs_.size()) {
    Schedule(expected_.front(), /*is_recorded=*/true);
    expected_.pop_front();
    return;
  }
  auto is_unread = [](const Channel& each) { return each.start_reading != nullptr; };
  if (std::ranges::any_of(channels_, is_unread)) return;
  auto news = std::ranges::find_if(
      channels_, [](const Channel& each) { return each.HasNews() && !each.held.empty(); });
  if (news == channels_.end()) news = std::ranges::find_if(channels_, &Channel::HasNews);
  if (news == channels_.end()) return;
  // How a service's reply is cut differs from run to run.
  const bool continues_reply = is_service_ && inputs_at_release_ == outside_.inputs() &&
                               news->answered != nullptr && !news->held.empty();
  if (!continues_reply) {
    if (HoldsBack(*news)) return;
    DropRecording();
  }

  // It must not seem to have come in the past.
  Director& director = outside_.director();
  const Micros start = std::max(last_arrival_, inputs_.back());
  Micros gap = std::max(kShortestGap, director.stage().now() + kShortestGap - start);
  if (director.plan().keeps_to_one_process) {
    gap = std::max(gap, news->held_since - real_start_of_gap_);
  }
  real_start_of_gap_ = std::max(real_start_of_gap_, news->held_since);
  Schedule({.channel = static_cast<size_t>(news - channels_.begin()),
            .size = news->held.size(),
            .inputs = inputs_.size() - 1,
            .gap = gap},
           IsRecorded() && !continues_reply);
}

void Party::Schedule(const Arrival& arrival, bool is_recorded) {
  scheduled_ = true;
  Director& director = outside_.director();
  if (!unnamed_program_.empty() && !IsInside()) {
    director.NoteAt("the child process " + std::exchange(unnamed_program_, {}), birth_->site);
  }
  std::optional<Key> subject;
  if (arrival.channel < channels_.size()) {
    Channel& channel = channels_[arrival.channel];
    if (channel.asked != nullptr) channel.answered = std::exchange(channel.asked, nullptr);
    subject = channel.answered != nullptr ? channel.answered->task.key : channel.task;
  }
  const Micros due = std::max(last_arrival_, inputs_[arrival.inputs]) + arrival.gap;
  director.stage().At(due, this, [this, arrival, is_recorded, subject, &director] {
    // Another actor is made late by pausing it, so that what it does next is late too.
    Micros delay = 0;
    if (is_recorded) {
      // Not left until the release, which a failure may forestall: a replay needs what it delays.
      director.journal().Write("arrival", director.stage().now(), key_, arrival.channel,
                               arrival.size, arrival.inputs, arrival.gap);
      if (subject) delay = director.Choose(kArrivalPoint, *subject);
    }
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
  if (is_service_) return true;
  outside_.Await(kShortPatience,
                 [&] { return channel.held.size() >= arrival.size || is_silent(); });
  return true;
}

void Party::Release(Arrival arrival) {
  Director& director = outside_.director();
  if (AwaitNews(arrival)) {
    Channel& channel = channels_[arrival.channel];
    if (is_child() && &channel == &channels_.back()) ReleaseWhatPrecedesExit();
    const bool takes_all = arrival.size == 0 || is_service_;
    const std::string bytes = channel.held.substr(0, takes_all ? -1 : arrival.size);
    channel.held.erase(0, bytes.size());
    if (!bytes.empty()) channel.release(bytes);
    if ((arrival.size == 0 || bytes.empty()) && std::exchange(channel.end_held, false)) {
      channel.release("");
    }
    last_arrival_ = director.stage().now();
    inputs_at_release_ = outside_.inputs();
    real_start_of_gap_ = std::max(real_start_of_gap_, channel.held_since);
  } else if (IsRecorded()) {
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

}  // namespace gyre::explore
