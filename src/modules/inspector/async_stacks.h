// Tells V8 which call scheduled each of the loop's callbacks. It follows promises by itself.

#ifndef GYRE_SRC_MODULES_INSPECTOR_ASYNC_STACKS_H_
#define GYRE_SRC_MODULES_INSPECTOR_ASYNC_STACKS_H_

#include <vector>

#include "src/loop/observer.h"
#include "src/modules/inspector/protocol.h"

namespace gyre::inspector {

class AsyncStacks : public loop::Observer {
 public:
  // Null to stop.
  void ReportTo(v8_inspector::V8Inspector* engine) {
    engine_ = engine;
    running_.clear();
  }

  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override {
    if (engine_ == nullptr) return;
    engine_->asyncTaskScheduled(ViewOf(info.operation), TaskOf(id), /*recurring=*/true);
  }

  void Entered(loop::CallbackId id, std::string_view /*event*/) override {
    if (engine_ == nullptr) return;
    running_.push_back(id);
    engine_->asyncTaskStarted(TaskOf(id));
  }

  void Left() override {
    if (running_.empty()) return;
    engine_->asyncTaskFinished(TaskOf(running_.back()));
    running_.pop_back();
  }

  void Dropped(loop::CallbackId id) override {
    if (engine_ != nullptr) engine_->asyncTaskCanceled(TaskOf(id));
  }

 private:
  // V8 names its own tasks by odd numbers.
  static void* TaskOf(loop::CallbackId id) {
    return reinterpret_cast<void*>((id + 1) * 2);  // NOLINT(performance-no-int-to-ptr)
  }

  v8_inspector::V8Inspector* engine_ = nullptr;
  std::vector<loop::CallbackId> running_;
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_ASYNC_STACKS_H_
