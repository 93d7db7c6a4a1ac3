// V8's process-wide state. Make one, once, before any runtime. It sends an isolate's foreground
// tasks to its runtime's loop, and gives `Date` the clock of the thread's runtime.

#ifndef GYRE_SRC_RUNTIME_ENGINE_H_
#define GYRE_SRC_RUNTIME_ENGINE_H_

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace gyre {

class Runtime;

class Engine {
 public:
  // Applies V8's own command-line flags, before the engine is made. Returns those it does not know.
  static std::vector<std::string> ApplyFlags(const std::vector<std::string>& flags);

  // Starts no thread, so the process may fork until its first runtime is made.
  // V8 gets `pool_size` threads for its background work, or if that is 0, one for each spare core.
  explicit Engine(int pool_size = 0);
  ~Engine();

  // Between these two, V8's background tasks wait and still no thread starts, so the process may
  // fork with a runtime too. Hold them before the runtime is made.
  void HoldBackgroundTasks();
  void ReleaseBackgroundTasks();

  // `prepare` will run on each worker's thread, before its JavaScript. Call it before any starts.
  void OnWorker(std::function<void(Runtime&)> prepare) {
    worker_preparations_.push_back(std::move(prepare));
  }
  void PrepareWorker(Runtime& runtime) const {
    for (const auto& prepare : worker_preparations_) prepare(runtime);
  }

 private:
  class Platform;
  std::unique_ptr<Platform> platform_;
  std::vector<std::function<void(Runtime&)>> worker_preparations_;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_ENGINE_H_
