#include "src/explore/stage.h"

#include <algorithm>
#include <utility>

namespace gyre::explore {
namespace {

void AddOnce(std::vector<Source*>& sources, Source& source) {
  if (std::ranges::find(sources, &source) == sources.end()) sources.push_back(&source);
}

}  // namespace

// The clock is wound back for the while, so that each action sees the time at which it was due.
void Stage::CatchUp() {
  Sleep(std::exchange(now_, caught_up_), [] { return false; });
}

bool Stage::Sleep(Micros limit, absl::FunctionRef<bool()> woken) {
  while (true) {
    const Micros next = actions_.empty() ? limit : std::min(limit, actions_.begin()->first);
    const Micros reached = pacer_ != nullptr ? pacer_->Pace(now_, next) : next;
    if (reached == kNever) return false;
    caught_up_ = now_ = reached;
    while (!actions_.empty() && actions_.begin()->first <= now_) {
      actions_.extract(actions_.begin()).mapped().run();
    }
    if (now_ >= limit || woken()) return true;
  }
}

void Stage::At(Micros time, const void* owner, absl::AnyInvocable<void()> action) {
  actions_.emplace(std::max(time, now_), Action{.owner = owner, .run = std::move(action)});
}

void Stage::CancelActions(const void* owner) {
  std::erase_if(actions_, [owner](const auto& entry) { return entry.second.owner == owner; });
}

void Stage::Wake(Source& source) {
  if (source.IsReady()) AddOnce(ready_, source);
}

bool Stage::AnyReady() const { return std::ranges::any_of(ready_, &Source::IsReady); }

std::vector<Source*> Stage::TakeReady() {
  std::erase_if(ready_, [](const Source* source) { return !source->IsReady(); });
  return std::exchange(ready_, {});
}

void Stage::Defer(Source& source) { AddOnce(deferred_, source); }

void Stage::RunDeferred() {
  for (Source* source : std::exchange(deferred_, {})) source->RunPending();
}

void Stage::Forget(Source& source) {
  std::erase(ready_, &source);
  std::erase(deferred_, &source);
}

}  // namespace gyre::explore
