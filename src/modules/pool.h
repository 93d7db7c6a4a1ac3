// Lets one binding serve both forms of a blocking operation:
//
//   bind::MaybeValue Unlink(Runtime& runtime, Path path, std::optional<Callback> done) {
//     return Perform(runtime, {.name = "fs.unlink", .path = path.text, .writes = true},
//                    std::move(done), [](const loop::Operation& op) { return ...; });
//   }
//
// With no callback the work runs at once and its result is returned. With one it runs on the thread
// pool, and the callback gets the result as its only argument. Work never touches V8.

#ifndef GYRE_SRC_MODULES_POOL_H_
#define GYRE_SRC_MODULES_POOL_H_

#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

#include "src/bind/convert.h"
#include "src/loop/job.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre {

// Work of several steps. Step() returns whether more remains. Result() is then called once, on the
// loop's thread and inside a HandleScope, and returns anything that ToJs converts.
template <typename T>
concept SteppedWork = requires(T work, const loop::Operation& operation) {
  { work.Step(operation) } -> std::same_as<bool>;
  work.Result();
};

namespace pool_internal {

template <typename Function>
struct SingleStep {
  using Value = std::invoke_result_t<Function&, const loop::Operation&>;

  bool Step(const loop::Operation& operation) {
    value.emplace(function(operation));
    return false;
  }
  Value Result() { return std::move(*value); }

  Function function;
  std::optional<Value> value = std::nullopt;
};

// The part that does not depend on the work, so that it is compiled once.
class CallbackJob : public loop::Job {
 public:
  using Job::Job;

  static bind::MaybeValue Start(Runtime& runtime, std::unique_ptr<CallbackJob> job,
                                std::optional<Callback> done);

  // Two threads may step one job, and past its end: an exit finishes what the pool has not.
  bool Step() final;
  void Complete() override;
  loop::CallbackId callback_id() const override { return done_ ? done_->id() : 0; }

 private:
  virtual bool StepOnce() = 0;
  virtual bind::MaybeValue TakeResult(v8::Isolate* isolate) = 0;

  std::optional<Callback> done_;
  std::mutex stepping_;
  bool has_steps_ = true;
};

template <SteppedWork Work>
class WorkJob final : public CallbackJob {
 public:
  WorkJob(loop::Operation operation, Work work)
      : CallbackJob(std::move(operation)), work_(std::move(work)) {}

 private:
  bool StepOnce() override { return work_.Step(operation()); }
  bind::MaybeValue TakeResult(v8::Isolate* isolate) override {
    return bind::ToValue(isolate, work_.Result());
  }

  Work work_;
};

}  // namespace pool_internal

// `work` is SteppedWork, or a function from the operation to its result.
template <typename Work>
bind::MaybeValue Perform(Runtime& runtime, loop::Operation operation, std::optional<Callback> done,
                         Work work) {
  if constexpr (SteppedWork<Work>) {
    auto job =
        std::make_unique<pool_internal::WorkJob<Work>>(std::move(operation), std::move(work));
    return pool_internal::CallbackJob::Start(runtime, std::move(job), std::move(done));
  } else {
    return Perform(runtime, std::move(operation), std::move(done),
                   pool_internal::SingleStep<Work>{.function = std::move(work)});
  }
}

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_POOL_H_
