#include "src/explore/census.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <thread>

#include "absl/strings/str_cat.h"
#include "src/explore/processes.h"

namespace gyre::explore {
namespace {

using Clock = std::chrono::steady_clock;
using State = ThreadView::State;

// A program that computes for ever must not stop the clock for ever. On a busy machine it is
// given longer, until it has had that much processor time too.
constexpr auto kLongestWork = std::chrono::seconds(3);
constexpr auto kLongestWait = std::chrono::seconds(20);
constexpr auto kShortestNap = std::chrono::microseconds(50);
constexpr auto kLongestNap = std::chrono::microseconds(4000);

bool RunsJavaScript(const std::string& program) {
  constexpr std::array kRuntimes = {"node", "nodejs", "bun", "deno"};
  return std::ranges::find(kRuntimes, std::filesystem::path(program).filename()) != kRuntimes.end();
}

bool Has(std::span<const pid_t> ids, pid_t id) { return std::ranges::find(ids, id) != ids.end(); }

}  // namespace

void Census::Take(Tree& tree, Journal& journal) {
  Foreigners& known = tree.board()->foreigners;
  const Clock::time_point start = Clock::now();
  std::string progress;
  for (bool is_first = true;; is_first = false) {
    Census pass(tree, journal);
    pass.VisitAll();
    const Clock::duration waited = Clock::now() - start;
    const Clock::duration work = std::chrono::microseconds(pass.most_work_);
    const bool gives_up = std::min(waited, work) > kLongestWork || waited > kLongestWait;
    known.may_act = pass.may_act_ || gives_up;
    known.may_react = pass.may_react_ || known.may_act;
    if (gives_up) {
      for (const pid_t thread : pass.busy_) known.tireless.Add(thread);
      return;
    }
    if (!pass.busy_.empty()) {
      std::this_thread::sleep_for(
          std::clamp<Clock::duration>(waited / 8, kShortestNap, kLongestNap));
    } else if (!is_first && pass.progress_ == progress) {
      return;
    }
    progress = std::move(pass.progress_);
  }
}

void Census::VisitAll() {
  Foreigners& known = board_.foreigners;
  Visit(board_.first_process);
  // The rest are orphans.
  for (const Seat& seat : board_.seats()) {
    if (seat.state >= Seat::State::kTaken) Visit(seat.process);
  }
  for (const pid_t process : known.processes.ids()) Visit(process);
  for (const pid_t process : ProcessesSince(known.newest_checked)) {
    if (!visited_.contains(process) && tree_.HasInvited(process)) Visit(process);
  }
  known.processes.Clear();
  for (const pid_t process : foreigners_) may_act_ |= !known.processes.Add(process);
}

bool Census::Visit(pid_t process) {
  if (!visited_.insert(process).second) return false;
  const bool has_ended = ThreadView::Of(process, process).state == State::kEnded;
  std::vector<Seat*> seats;
  for (Seat& seat : board_.seats()) {
    if (seat.state < Seat::State::kTaken || seat.process != process) continue;
    if (has_ended) seat.state = Seat::State::kFree;
    if (!has_ended) seats.push_back(&seat);
  }
  const std::vector<pid_t> threads = ThreadsOf(process);
  if (has_ended) {
    // Its descriptors are closed, and its parent is told, only when its last thread has gone.
    if (threads.size() > 1 && !Has(board_.foreigners.tireless.ids(), process)) {
      busy_.push_back(process);
      foreigners_.push_back(process);
    }
    return false;
  }
  absl::StrAppend(&progress_, process, ":", seats.size(), " ");
  bool leads_to_actor = !seats.empty();
  for (const pid_t thread : threads) {
    const auto seat = std::ranges::find(seats, thread, [](Seat* s) { return s->thread.load(); });
    if (seat != seats.end()) {
      VisitActorThread(process, thread, **seat);
    } else {
      VisitOtherThread(process, thread, !seats.empty());
    }
    for (const pid_t child : ChildrenOf(process, thread)) leads_to_actor |= Visit(child);
  }
  if (seats.empty()) NoteForeigner(process, threads.size(), leads_to_actor);
  return leads_to_actor;
}

// An actor that waits for its turn is awake only to take a signal, to die, or to glance around.
void Census::VisitActorThread(pid_t process, pid_t thread, Seat& seat) {
  if (thread == gettid() || seat.state == Seat::State::kAway) return;
  State state = State::kBusy;
  while ((state = ThreadView::Of(process, thread).state) == State::kBusy) {
    std::this_thread::sleep_for(kShortestNap);
  }
  seat.is_stopped = state == State::kStopped;
  if (state == State::kEnded) busy_.push_back(thread);
}

void Census::VisitOtherThread(pid_t process, pid_t thread, bool in_actor) {
  if (Has(board_.foreigners.tireless.ids(), thread)) {
    may_act_ = true;
    return;
  }
  const ThreadView view = ThreadView::Of(process, thread);
  // These collect garbage and optimise, or serve a debugger, which no program can see.
  if (in_actor && (view.name.starts_with("V8") || view.name == "inspector")) return;
  if (view.state == State::kBusy) {
    busy_.push_back(thread);
    most_work_ = std::max(most_work_, WorkOf(process, thread));
  }
  progress_ += ProgressOf(process, thread);
}

void Census::NoteForeigner(pid_t process, size_t threads, bool leads_to_actor) {
  foreigners_.push_back(process);
  const Awaited awaited = threads == 1 ? WhatWakes(process) : Awaited::kAnything;
  const bool is_stopped = ThreadView::Of(process, process).state == State::kStopped;
  may_act_ |= awaited == Awaited::kAnything && !is_stopped;
  may_react_ |= awaited == Awaited::kPipe;

  const std::string program = ProgramOf(process);
  if (!RunsJavaScript(program)) return;
  int64_t& reported = tree_.Counter(Derive(process, "runtime", leads_to_actor));
  if (reported++ == 0 && !tree_.IsUsersChild(process)) {
    journal_.Write("runtime", board_.clock, process, program, CommandOf(process),
                   static_cast<int>(leads_to_actor));
  }
}

}  // namespace gyre::explore
