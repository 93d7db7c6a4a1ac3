// For --why-alive, on whose behalf each `then` and `await` was made, until its job runs. It is made
// to be left on: it keeps nothing for other promises and has no weak handles, so a reaction that
// never runs stays until room is needed. Loop thread only.

#ifndef GYRE_SRC_TRACE_REACTIONS_H_
#define GYRE_SRC_TRACE_REACTIONS_H_

#include <v8-persistent-handle.h>
#include <v8-promise.h>

#include <cstdint>
#include <vector>

#include "src/trace/model.h"
#include "src/trace/promise_jobs.h"

namespace gyre::trace {

class Reactions {
 public:
  struct Reaction {
    Origin origin;
    double time = 0;
    bool is_await = false;  // Of the user's, and for a promise that was pending.
    uint64_t token = 0;     // 0 for a free slot.
  };

  // `jobs` is null unless the loop is traced too.
  Reactions(v8::Isolate* isolate, PromiseJobs* jobs) : isolate_(isolate), jobs_(jobs) {}

  // A reaction is known by the promise that its result will resolve.
  void Add(v8::Local<v8::Promise> promise, Origin origin, double time, bool may_be_await);
  Origin Take(v8::Local<v8::Promise> promise);
  // V8 marks an await only after its hook. Call this at the next event of any kind.
  void Classify() {
    if (unclassified_ != 0) ClassifyNewest();
  }

  const std::vector<Reaction>& slots() const { return slots_; }

 private:
  void ClassifyNewest();
  Reaction* Find(uint64_t token);
  void MakeRoom();

  v8::Isolate* isolate_;
  PromiseJobs* jobs_;
  std::vector<Reaction> slots_;
  std::vector<uint32_t> free_;
  uint64_t count_ = 0;
  uint64_t unclassified_ = 0;
  v8::Global<v8::Promise> newest_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_REACTIONS_H_
