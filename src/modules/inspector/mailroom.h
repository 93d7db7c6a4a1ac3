// How a debugger reaches a thread, whether that is running a script, asleep in poll or paused. It
// goes past the loop's seam on purpose: a debugger is no part of the run that it looks at.

#ifndef GYRE_SRC_MODULES_INSPECTOR_MAILROOM_H_
#define GYRE_SRC_MODULES_INSPECTOR_MAILROOM_H_

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/runtime/runtime.h"

namespace gyre::inspector {

class Mailroom {
 public:
  using Job = absl::AnyInvocable<void(Runtime&)>;

  // On the runtime's thread. The mailroom may outlive the runtime, and then drops its jobs.
  static const std::shared_ptr<Mailroom>& Of(Runtime& runtime);

  // Any thread. Jobs run in order, on the runtime's thread, with a HandleScope.
  void Post(Job job);

  // Runs jobs, and nothing else, until `is_done` or the runtime is terminated.
  void ServeUntil(absl::FunctionRef<bool()> is_done);

 private:
  struct Opening;
  class ServeTask;

  // Has the thread call Serve() as soon as it can.
  void Summon();
  void Serve();
  // Releases the lock.
  void RunFirst(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Job> jobs_;
  Runtime* runtime_ = nullptr;
  bool serving_ = false;  // A job that runs a script is not interrupted by the next.
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_MAILROOM_H_
