// Node-API: work on the thread pool.

#include <atomic>
#include <memory>
#include <optional>
#include <utility>

#include "src/loop/job.h"
#include "src/modules/addons/async_scope.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

constexpr char kOperation[] = "addon.work";

// One queuing of a piece of work. The pool and napi_cancel_async_work race to claim it, and the
// winner has it completed.
struct Turn {
  explicit Turn(gyre::Callback done) : done(std::move(done)) {}

  std::atomic<bool> claimed = false;
  gyre::Callback done;
};

// A napi_async_work.
struct Work {
  // The addon may delete this, or queue it again.
  void Complete(napi_status status) {
    const std::shared_ptr<Turn> ended = std::move(turn);
    napi_env owner = env;
    if (deleted) {
      delete this;
    } else if (complete != nullptr) {
      owner->host.RunFromLoop(ended->done, "done",
                              [&] { scope.Run([&] { complete(owner, status, data); }); });
    }
    --owner->host.unfinished;
  }

  napi_env env;
  AsyncScope scope;
  napi_async_execute_callback execute;
  napi_async_complete_callback complete;
  void* data;
  std::shared_ptr<Turn> turn = nullptr;  // Set while it is queued.
  bool deleted = false;
};

class WorkJob final : public gyre::loop::Job {
 public:
  explicit WorkJob(Work& work) : Job({.name = kOperation}), work_(work), turn_(work.turn) {}

  bool Step() override {
    ran_ = !turn_->claimed.exchange(true);
    if (ran_) work_.execute(work_.env, work_.data);
    return false;
  }

  void Complete() override {
    if (ran_) work_.Complete(napi_ok);
  }

  gyre::loop::CallbackId callback_id() const override { return turn_->done.id(); }

 private:
  Work& work_;  // Not to be touched once it has been cancelled.
  const std::shared_ptr<Turn> turn_;
  bool ran_ = false;
};

Work& From(napi_async_work work) { return *reinterpret_cast<Work*>(work); }

}  // namespace

napi_status napi_create_async_work(napi_env env, napi_value async_resource,
                                   napi_value async_resource_name,
                                   napi_async_execute_callback execute,
                                   napi_async_complete_callback complete, void* data,
                                   napi_async_work* result) {
  return Plain(env, {async_resource_name, execute, result}, [&] {
    AsyncScope scope(env);
    const napi_status status =
        scope.Open(async_resource, async_resource_name, AsyncScope::Hold::kStrongly);
    if (status != napi_ok) return status;
    auto* work = new Work{
        .env = env, .scope = scope, .execute = execute, .complete = complete, .data = data};
    return Give(result, reinterpret_cast<napi_async_work>(work));
  });
}

napi_status napi_delete_async_work(napi_env env, napi_async_work work) {
  return Plain(env, {work}, [&] {
    From(work).scope.Close();
    From(work).deleted = true;
    if (From(work).turn == nullptr) delete &From(work);
    return napi_ok;
  });
}

napi_status napi_queue_async_work(napi_env env, napi_async_work work) {
  return Basic(env, {work}, [&] {
    if (From(work).turn != nullptr) return napi_generic_failure;
    Host& host = env->host;
    From(work).turn =
        std::make_shared<Turn>(host.NewCallback(gyre::loop::Queue::kPool, kOperation));
    ++host.unfinished;
    host.runtime().loop().Submit(std::make_unique<WorkJob>(From(work)));
    return napi_ok;
  });
}

napi_status napi_cancel_async_work(napi_env env, napi_async_work work) {
  return Basic(env, {work}, [&] {
    Turn* turn = From(work).turn.get();
    if (turn == nullptr || turn->claimed.exchange(true)) return napi_generic_failure;
    // The completion must not wait for the work that is ahead of it in the pool.
    env->host.courier()->Post([work] { From(work).Complete(napi_cancelled); });
    return napi_ok;
  });
}
