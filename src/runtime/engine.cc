#include "src/runtime/engine.h"

#include <libplatform/libplatform.h>
#include <v8-initialization.h>
#include <v8-platform.h>

#include <algorithm>
#include <mutex>
#include <optional>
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

// Background work goes to V8's default platform, whose threads start when first needed.
class Engine::Platform : public v8::Platform {
 public:
  explicit Platform(int pool_size)
      : worker_count_(
            std::clamp(pool_size > 0 ? pool_size : static_cast<int>(uv_available_parallelism()) - 1,
                       1, kMostWorkers)) {}

  void Hold() { held_.emplace(); }
  void Release() {
    auto held = std::exchange(held_, std::nullopt);
    for (auto& [task, delay_s] : *held) {
      Workers().PostDelayedTaskOnWorkerThread(v8::TaskPriority::kUserVisible, std::move(task),
                                              delay_s);
    }
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate,
                                                          v8::TaskPriority /*priority*/) override {
    return std::make_shared<LoopTaskRunner>(Runtime::From(isolate));
  }
  double CurrentClockTimeMillis() override {
    const Runtime* runtime = Runtime::Current();
    return runtime != nullptr ? runtime->loop().world().WallTimeMs() : SystemClockTimeMillis();
  }
  // The collector paces itself by these, so they stay real whatever the world.
  double CurrentClockTimeMillisecondsHighResolution() override { return SystemClockTimeMillis(); }
  double MonotonicallyIncreasingTime() override { return basics_->MonotonicallyIncreasingTime(); }

  v8::PageAllocator* GetPageAllocator() override { return basics_->GetPageAllocator(); }
  v8::TracingController* GetTracingController() override { return basics_->GetTracingController(); }
  int NumberOfWorkerThreads() override { return worker_count_; }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority,
                                               std::unique_ptr<v8::JobTask> task,
                                               const SourceLocation& /*from*/) override {
    return v8::platform::NewDefaultJobHandle(this, priority, std::move(task), worker_count_);
  }
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, TaskPtr task,
                                  const SourceLocation& from) override {
    if (held_) {
      held_->emplace_back(std::move(task), 0);
    } else {
      Workers().PostTaskOnWorkerThread(priority, std::move(task), from);
    }
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, TaskPtr task, double delay_s,
                                         const SourceLocation& from) override {
    if (held_) {
      held_->emplace_back(std::move(task), delay_s);
    } else {
      Workers().PostDelayedTaskOnWorkerThread(priority, std::move(task), delay_s, from);
    }
  }

  v8::Platform& Workers() {
    std::call_once(workers_started_,
                   [this] { workers_ = v8::platform::NewDefaultPlatform(worker_count_); });
    return *workers_;
  }

  static constexpr int kMostWorkers = 16;

  const int worker_count_;
  const std::unique_ptr<v8::Platform> basics_ = v8::platform::NewSingleThreadedDefaultPlatform();
  std::optional<std::vector<std::pair<TaskPtr, double>>> held_;  // With their delays.
  std::once_flag workers_started_;
  std::unique_ptr<v8::Platform> workers_;
};

std::vector<std::string> Engine::ApplyFlags(const std::vector<std::string>& flags) {
  // V8 aborts on a name of a kilobyte.
  constexpr size_t kLongestName = 1000;
  std::vector<std::string> unknown;
  for (std::string flag : flags) {
    if (flag.substr(0, flag.find('=')).size() > kLongestName) {
      unknown.push_back(flag);
      continue;
    }
    std::string program = "gyre";
    std::array<char*, 2> argv = {program.data(), flag.data()};
    int argc = argv.size();
    v8::V8::SetFlagsFromCommandLine(&argc, argv.data(), /*remove_flags=*/true);
    if (argc > 1) unknown.push_back(flag);
  }
  return unknown;
}

Engine::Engine(int pool_size) : platform_(std::make_unique<Platform>(pool_size)) {
  // v8.setFlagsFromString() would otherwise abort the process.
  v8::V8::SetFlagsFromString("--no-freeze-flags-after-init");
  v8::V8::SetFlagsFromString("--js-source-phase-imports");
  // Freed on another thread, Buffers' memory is reused late and both threads fight over malloc.
  v8::V8::SetFlagsFromString("--no-concurrent-array-buffer-sweeping");
  v8::V8::InitializePlatform(platform_.get());
  v8::V8::Initialize();
}

Engine::~Engine() {
  v8::V8::Dispose();
  v8::V8::DisposePlatform();
}

void Engine::HoldBackgroundTasks() { platform_->Hold(); }
void Engine::ReleaseBackgroundTasks() { platform_->Release(); }

}  // namespace gyre
