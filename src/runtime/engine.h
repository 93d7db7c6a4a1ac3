// V8's process-wide state. Make one, once, before any runtime. It sends V8's foreground tasks to
// the attached runtime's loop, and gives `Date` that loop's clock.

#ifndef GYRE_SRC_RUNTIME_ENGINE_H_
#define GYRE_SRC_RUNTIME_ENGINE_H_

#include <memory>
#include <string>
#include <vector>

namespace gyre {

class Runtime;

class Engine {
 public:
  // Applies V8's own command-line flags, before the engine is made. Returns those it does not know.
  static std::vector<std::string> ApplyFlags(const std::vector<std::string>& flags);

  // Starts no thread, so the process may fork until its first runtime is made.
  Engine();
  ~Engine();

  // Between these two, V8's background tasks wait and still no thread starts, so the process may
  // fork with a runtime too. Hold them before the runtime is made.
  void HoldBackgroundTasks();
  void ReleaseBackgroundTasks();

  // One runtime at a time. Null detaches.
  void Attach(Runtime* runtime);

 private:
  class Platform;
  std::unique_ptr<Platform> platform_;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_ENGINE_H_
