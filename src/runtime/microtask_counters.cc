#include "src/runtime/microtask_counters.h"

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace gyre {

MicrotaskCounters& MicrotaskCounters::Of(v8::MicrotaskQueue& queue) {
  std::byte* after_vtable = reinterpret_cast<std::byte*>(&queue) + sizeof(void*);
  return *reinterpret_cast<MicrotaskCounters*>(after_vtable);
}

bool MicrotaskCounters::MatchEngine(v8::Isolate* isolate) {
  using Readings = std::vector<std::pair<int64_t, int64_t>>;
  struct Trial {
    std::unique_ptr<v8::MicrotaskQueue> queue;
    Readings readings;
  } trial = {.queue = v8::MicrotaskQueue::New(isolate, v8::MicrotasksPolicy::kExplicit)};
  auto read = [](void* data) {
    Trial& trial = *static_cast<Trial*>(data);
    trial.readings.emplace_back(Of(*trial.queue).waiting, Of(*trial.queue).finished);
  };
  trial.queue->EnqueueMicrotask(isolate, read, &trial);
  trial.queue->EnqueueMicrotask(isolate, read, &trial);
  read(&trial);
  trial.queue->PerformCheckpoint(isolate);
  read(&trial);
  return trial.readings == Readings{{2, 0}, {1, 0}, {0, 1}, {0, 2}};
}

}  // namespace gyre
