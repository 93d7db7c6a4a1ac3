// Works out, from V8's promise hooks, where each promise job was asked for and what put it in the
// microtask queue. It keeps a record on each promise, which dies with it. Isolate thread only.

#ifndef GYRE_SRC_TRACE_PROMISE_JOBS_H_
#define GYRE_SRC_TRACE_PROMISE_JOBS_H_

#include <v8-promise.h>

#include <memory>

#include "src/trace/model.h"
#include "src/trace/recorder.h"

namespace gyre::trace {

// V8's promises have one field for the embedder. It takes an even number.
inline void* FieldOf(v8::Local<v8::Promise> promise) {
  return promise->GetAlignedPointerFromInternalField(0, v8::kEmbedderDataTypeTagDefault);
}
inline void SetField(v8::Local<v8::Promise> promise, void* value) {
  promise->SetAlignedPointerInInternalField(0, value, v8::kEmbedderDataTypeTagDefault);
}

class PromiseJobs {
 public:
  PromiseJobs(v8::Isolate* isolate, Recorder& recorder) : isolate_(isolate), recorder_(recorder) {}

  void OnHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
              v8::Local<v8::Value> parent);

  // Stands in for the promise's field, which this class takes.
  void*& SpareFieldOf(v8::Local<v8::Promise> promise);

 private:
  struct Record;

  Record& RecordOf(v8::Local<v8::Promise> promise);
  bool IsShown(const Moment& moment) const;
  void OnDerived(Record& record, Record& parent);
  void OnResolved(Record& record);
  void OnAdoption(Record& record);
  void OnJob(v8::Local<v8::Promise> promise, Record& record);

  v8::Isolate* isolate_;
  Recorder& recorder_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_PROMISE_JOBS_H_
