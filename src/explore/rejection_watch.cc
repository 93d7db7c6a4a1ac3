#include "src/explore/rejection_watch.h"

#include <v8-isolate.h>
#include <v8-persistent-handle.h>
#include <v8-promise.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace gyre::explore {
namespace {

// A timeout reaches its rejection within a few steps.
constexpr size_t kMostPromises = 16;

// V8 tells of a promise just before it settles, so which way it went is known only later.
std::vector<v8::Global<v8::Promise>> settled;

}  // namespace

void StartWatchingRejections() {
  v8::Isolate::GetCurrent()->SetPromiseHook([](v8::PromiseHookType type,
                                               v8::Local<v8::Promise> promise,
                                               v8::Local<v8::Value> /*parent*/) {
    if (type == v8::PromiseHookType::kResolve && settled.size() < kMostPromises) {
      settled.emplace_back(v8::Isolate::GetCurrent(), promise);
    }
  });
}

bool StopWatchingRejections() {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  isolate->SetPromiseHook(nullptr);
  const v8::HandleScope scope(isolate);
  return std::ranges::any_of(std::exchange(settled, {}), [isolate](const auto& promise) {
    return promise.Get(isolate)->State() == v8::Promise::kRejected;
  });
}

}  // namespace gyre::explore
