#include "src/runtime/engine.h"

#include <libplatform/libplatform.h>
#include <v8-initialization.h>
#include <v8-platform.h>

#include <atomic>
#include <utility>

#include "src/runtime/runtime.h"

namespace gyre {
namespace {

using v8::SourceLocation;
using TaskPtr = std::unique_ptr<v8::Task>;

// Any thread may post.
class LoopTaskRunner : public v8::TaskRunner {
 public:
  explicit LoopTaskRunner(Runtime& runtime) : runtime_(runtime) {}

  bool IdleTasksEnabled() override { return false; }
  bool NonNestableTasksEnabled() const override { return true; }
  bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  void Post(TaskPtr task, double delay_s) {
    runtime_.loop().inbox().Post(
        [&runtime = runtime_, task = std::move(task)] { runtime.RunEngineTask(*task); },
        delay_s * 1000);
  }
  void PostTaskImpl(TaskPtr task, const SourceLocation& /*from*/) override {
    Post(std::move(task), 0);
  }
  void PostNonNestableTaskImpl(TaskPtr task, const SourceLocation& /*from*/) override {
    Post(std::move(task), 0);
  }
  void PostDelayedTaskImpl(TaskPtr task, double delay_s, const SourceLocation& /*from*/) override {
    Post(std::move(task), delay_s);
  }
  void PostNonNestableDelayedTaskImpl(TaskPtr task, double delay_s,
                                      const SourceLocation& /*from*/) override {
    Post(std::move(task), delay_s);
  }

  Runtime& runtime_;
};

}  // namespace

// Background work goes to V8's default platform.
class Engine::Platform : public v8::Platform {
 public:
  explicit Platform(std::unique_ptr<v8::Platform> workers) : workers_(std::move(workers)) {}

  void Attach(Runtime* runtime) {
    runner_ = runtime != nullptr ? std::make_shared<LoopTaskRunner>(*runtime) : nullptr;
    world_ = runtime != nullptr ? &runtime->loop().world() : nullptr;
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* /*isolate*/,
                                                          v8::TaskPriority /*priority*/) override {
    return runner_;
  }
  double CurrentClockTimeMillis() override {
    loop::World* world = world_;
    return world != nullptr ? world->WallTimeMs() : SystemClockTimeMillis();
  }
  // The collector paces itself by these, so they stay real whatever the world.
  double CurrentClockTimeMillisecondsHighResolution() override { return SystemClockTimeMillis(); }
  double MonotonicallyIncreasingTime() override { return workers_->MonotonicallyIncreasingTime(); }

  v8::PageAllocator* GetPageAllocator() override { return workers_->GetPageAllocator(); }
  v8::TracingController* GetTracingController() override {
    return workers_->GetTracingController();
  }
  int NumberOfWorkerThreads() override { return workers_->NumberOfWorkerThreads(); }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority,
                                               std::unique_ptr<v8::JobTask> task,
                                               const SourceLocation& from) override {
    return workers_->CreateJob(priority, std::move(task), from);
  }
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, TaskPtr task,
                                  const SourceLocation& from) override {
    workers_->PostTaskOnWorkerThread(priority, std::move(task), from);
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, TaskPtr task, double delay_s,
                                         const SourceLocation& from) override {
    workers_->PostDelayedTaskOnWorkerThread(priority, std::move(task), delay_s, from);
  }

  std::unique_ptr<v8::Platform> workers_;
  std::shared_ptr<LoopTaskRunner> runner_;
  std::atomic<loop::World*> world_ = nullptr;
};

std::vector<std::string> Engine::ApplyFlags(const std::vector<std::string>& flags) {
  std::vector<std::string> unknown;
  for (std::string flag : flags) {
    std::string program = "gyre";
    std::array<char*, 2> argv = {program.data(), flag.data()};
    int argc = argv.size();
    v8::V8::SetFlagsFromCommandLine(&argc, argv.data(), /*remove_flags=*/true);
    if (argc > 1) unknown.push_back(flag);
  }
  return unknown;
}

Engine::Engine(Threads threads) {
  // v8.setFlagsFromString() would otherwise abort the process.
  v8::V8::SetFlagsFromString("--no-freeze-flags-after-init");
  v8::V8::SetFlagsFromString("--js-source-phase-imports");
  if (threads == Threads::kNone) v8::V8::SetFlagsFromString("--single-threaded");
  platform_ = std::make_unique<Platform>(threads == Threads::kNone
                                             ? v8::platform::NewSingleThreadedDefaultPlatform()
                                             : v8::platform::NewDefaultPlatform());
  v8::V8::InitializePlatform(platform_.get());
  v8::V8::Initialize();
}

Engine::~Engine() {
  v8::V8::Dispose();
  v8::V8::DisposePlatform();
}

void Engine::Attach(Runtime* runtime) { platform_->Attach(runtime); }

}  // namespace gyre
