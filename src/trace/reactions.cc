#include "src/trace/reactions.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gyre::trace {
namespace {

constexpr uint64_t kMostSlots = 1 << 16;

}  // namespace

// A token is even, gives its slot, and is never used again.
Reactions::Reaction* Reactions::Find(uint64_t token) {
  if (token == 0) return nullptr;
  Reaction& reaction = slots_[(token / 2) % kMostSlots];
  return reaction.token == token ? &reaction : nullptr;
}

void Reactions::Add(v8::Local<v8::Promise> promise, Origin origin, double time, bool may_be_await) {
  if (free_.empty()) MakeRoom();
  const uint32_t slot = free_.back();
  free_.pop_back();
  const uint64_t token = 2 * ((++count_ * kMostSlots) + slot);
  slots_[slot] = {.origin = std::move(origin), .time = time, .token = token};
  if (jobs_ != nullptr) {
    jobs_->SpareFieldOf(promise) = reinterpret_cast<void*>(token);
  } else {
    SetField(promise, reinterpret_cast<void*>(token));
  }
  if (!may_be_await) return;
  unclassified_ = token;
  newest_.Reset(isolate_, promise);
}

Origin Reactions::Take(v8::Local<v8::Promise> promise) {
  const void* field = jobs_ != nullptr ? jobs_->SpareFieldOf(promise) : FieldOf(promise);
  Reaction* reaction = Find(reinterpret_cast<uint64_t>(field));
  if (reaction == nullptr) return {};
  free_.push_back(reaction - slots_.data());
  return std::exchange(*reaction, {}).origin;
}

// Only the promise that V8 makes for an `await` is marked as handled so soon.
void Reactions::ClassifyNewest() {
  const v8::HandleScope scope(isolate_);
  if (Reaction* reaction = Find(std::exchange(unclassified_, 0))) {
    reaction->is_await = newest_.Get(isolate_)->HasHandler();
  }
  newest_.Reset();
}

// At the limit the older half goes, though awaits go last.
void Reactions::MakeRoom() {
  if (slots_.size() < kMostSlots) {
    free_.push_back(slots_.size());
    slots_.emplace_back();
    return;
  }
  free_.resize(kMostSlots);
  std::iota(free_.begin(), free_.end(), 0);
  std::ranges::nth_element(free_, free_.begin() + (kMostSlots / 2), {}, [this](uint32_t slot) {
    return std::pair(slots_[slot].is_await, slots_[slot].token);
  });
  free_.resize(kMostSlots / 2);
  for (const uint32_t slot : free_) slots_[slot] = {};
}

}  // namespace gyre::trace
