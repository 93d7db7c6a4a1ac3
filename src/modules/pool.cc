#include "src/modules/pool.h"

#include <unistd.h>
#include <v8-debug.h>
#include <v8-exception.h>

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "src/bind/bind.h"

namespace gyre::pool_internal {
namespace {

// Does what is left of every job that changes a file, oldest first, and calls no callback. Unlike
// joining the pool, this does not wait for a computation or for a read that may never end.
// `as_node` gives a whole-file write only its next step, which is all that Node would have queued.
void FinishWrites(Runtime& runtime, bool as_node) {
  for (loop::Job* job : runtime.loop().jobs()) {
    const std::string_view name = job->operation().name;
    const bool stops = as_node && (name == "fs.writeFile" || name == "fs.appendFile");
    while (job->operation().writes && job->Step() && !stops) {
    }
  }
}

// For --trace-sync-io, which lets the entry script do as it likes.
void WarnOfBlocking(Runtime& runtime) {
  constexpr int kFrames = 10;
  v8::Isolate* isolate = runtime.isolate();
  std::string text = absl::StrCat("(node:", getpid(), ") WARNING: Detected use of sync API\n");
  const auto stack = v8::StackTrace::CurrentStackTrace(isolate, kFrames);
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    const std::string name = bind::ToUtf8(isolate, frame->GetFunctionName());
    const std::string place = absl::StrCat(bind::ToUtf8(isolate, frame->GetScriptName()), ":",
                                           frame->GetLineNumber(), ":", frame->GetColumn());
    absl::StrAppend(&text, "    at ", name.empty() ? place : absl::StrCat(name, " (", place, ")"),
                    "\n");
  }
  runtime.loop().world().WriteOutput(STDERR_FILENO, text);
}

constexpr Binding kFunctions[] = {Bind<&FinishWrites>("finishWrites")};
const Facility kPool("pool", kFunctions);

}  // namespace

bind::MaybeValue CallbackJob::Start(Runtime& runtime, std::unique_ptr<CallbackJob> job,
                                    std::optional<Callback> done) {
  if (!done) {
    const loop::Phase phase = runtime.loop().phase();
    if (phase != loop::Phase::kEntry && phase != loop::Phase::kExit &&
        runtime.options().Find("--trace-sync-io") != nullptr) {
      WarnOfBlocking(runtime);
    }
    runtime.loop().RunNow(*job);
    return job->TakeResult(runtime.isolate());
  }
  done->Announce(loop::Queue::kPool, job->operation().name);
  job->done_ = std::move(done);
  runtime.loop().Submit(std::move(job));
  return v8::Undefined(runtime.isolate());
}

bool CallbackJob::Step() {
  const std::scoped_lock lock(stepping_);
  has_steps_ = has_steps_ && StepOnce();
  return has_steps_;
}

void CallbackJob::Complete() {
  if (!done_ || !done_->runtime().can_call_js()) return;
  v8::Isolate* isolate = done_->runtime().isolate();
  const v8::HandleScope scope(isolate);
  v8::Local<v8::Value> result;
  {
    // Conversion throws only for a result too large for V8.
    const v8::TryCatch try_catch(isolate);
    if (!TakeResult(isolate).ToLocal(&result)) result = v8::Integer::New(isolate, UV_E2BIG);
  }
  done_->Call("done", result);
}

}  // namespace gyre::pool_internal
