// What the addons of one runtime share: the way into their code from the loop, the functions of
// lib/loader/addons that they need, and their teardown. The runtime owns it. Loop thread only,
// except for the Courier.

#ifndef GYRE_SRC_MODULES_ADDONS_HOST_H_
#define GYRE_SRC_MODULES_ADDONS_HOST_H_

#include <v8-function.h>
#include <v8-persistent-handle.h>

#include <array>
#include <initializer_list>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/modules/addons/api.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre::addons {

// Brings a task from any thread, or from the collector, to a poll phase. It may outlive the
// runtime.
class Courier : public std::enable_shared_from_this<Courier> {
 public:
  explicit Courier(loop::Loop& loop) : loop_(&loop) {}

  void Post(absl::AnyInvocable<void()> task);
  // Drops the tasks that are waiting, and all later ones.
  void Dismiss();

 private:
  std::mutex mutex_;
  loop::Loop* loop_;
};

class Host {
 public:
  // In the order that lib/loader/addons/services.js lists them.
  enum Service : uint8_t {
    kCreateScope,
    kEnterScope,
    kLeaveScope,
    kDestroyScope,
    kMakeBuffer,
    kMarkUntransferable,
    kReportUncaught,
    kReportIgnored,
    kServiceCount
  };

  Host();
  ~Host();

  void Attach(Runtime& runtime, v8::Local<v8::Array> services);
  napi_env NewEnv(std::string url, int32_t version);

  // Empty if the service threw, or JavaScript is forbidden.
  v8::MaybeLocal<v8::Value> Ask(Service service,
                                std::initializer_list<v8::Local<v8::Value>> arguments);

  // For RunFromLoop(). Observers hear that it waits for `operation`.
  Callback NewCallback(loop::Queue queue, const char* operation);
  // Runs `task` as that callback, with a checkpoint after it. Once JavaScript is forbidden the task
  // still runs, so that an addon can free what it holds.
  void RunFromLoop(const Callback& callback, const char* event, absl::FunctionRef<void()> task);
  // The same for a task that nothing waited for.
  void RunFromLoop(const char* operation, absl::FunctionRef<void()> task);

  // Teardown runs the hooks, newest first. A hook is known by its function and its argument.
  bool AddCleanupHook(napi_cleanup_hook hook, void* argument);
  void RemoveCleanupHook(napi_cleanup_hook hook, void* argument);

  // Tells the collector of memory that addons hold for their objects. Returns the total.
  int64_t AdjustMemory(int64_t change);

  Runtime& runtime() const { return *runtime_; }
  const std::shared_ptr<Courier>& courier() const { return courier_; }
  v8::Local<v8::Private> wrap_key() const { return wrap_key_.Get(runtime_->isolate()); }
  v8::Local<v8::Private> tag_key() const { return tag_key_.Get(runtime_->isolate()); }

  // How many calls into addons, and callback scopes, are open. At 0, a running addon was called by
  // libuv itself, so that no checkpoint will follow unless it asks for one.
  int depth = 0;
  // Queued work and asynchronous hooks, for which teardown turns the loop.
  int unfinished = 0;

 private:
  using Hook = std::pair<napi_cleanup_hook, void*>;

  void Close();

  Runtime* runtime_ = nullptr;
  std::shared_ptr<Courier> courier_;
  std::array<v8::Global<v8::Function>, kServiceCount> services_;
  v8::Global<v8::Function> run_task_;
  absl::FunctionRef<void()>* task_ = nullptr;
  v8::Global<v8::Private> wrap_key_;
  v8::Global<v8::Private> tag_key_;
  std::vector<std::unique_ptr<napi_env__>> envs_;
  int64_t memory_ = 0;
  std::list<Hook> hooks_;
  std::map<Hook, std::list<Hook>::iterator> hook_places_;
};

}  // namespace gyre::addons

#endif  // GYRE_SRC_MODULES_ADDONS_HOST_H_
