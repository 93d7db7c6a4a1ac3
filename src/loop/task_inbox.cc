#include "src/loop/task_inbox.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/loop/loop.h"
#include "src/loop/require.h"

namespace gyre::loop {

void TaskInbox::Open(Loop& loop) {
  loop_ = &loop;
  auto run = [](uv_async_t* wake) {
    TaskInbox& inbox = Loop::From(wake->loop).inbox();
    if (!inbox.left_to_world_) inbox.RunDue();
  };
  Require(uv_async_init(loop.uv(), &wake_, run), "make the event loop");
  uv_unref(reinterpret_cast<uv_handle_t*>(&wake_));
  open_ = true;
}

void TaskInbox::Close() {
  std::deque<Posted> dropped;  // Destroyed outside the lock: a task's destructor may post.
  {
    const std::scoped_lock lock(mutex_);
    open_ = false;
    dropped.swap(posted_);
  }
  delayed_.clear();
  uv_close(reinterpret_cast<uv_handle_t*>(&wake_), nullptr);
}

void TaskInbox::Post(Task task, double delay_ms) {
  const std::scoped_lock lock(mutex_);
  if (!open_) return;
  posted_.push_back({.task = std::move(task), .delay_ms = delay_ms});
  any_posted_ = true;
  uv_async_send(&wake_);
}

bool TaskInbox::RunDue() {
  std::deque<Posted> batch;
  {
    const std::scoped_lock lock(mutex_);
    batch.swap(posted_);
    any_posted_ = false;
  }
  bool ran = false;
  for (Posted& posted : batch) {
    if (posted.delay_ms > 0) {
      delayed_.emplace(loop_->NowMs() + std::ceil(posted.delay_ms), std::move(posted.task));
    } else {
      posted.task();
      ran = true;
    }
  }
  while (!delayed_.empty() && delayed_.begin()->first <= loop_->NowMs()) {
    delayed_.extract(delayed_.begin()).mapped()();
    ran = true;
  }
  return ran;
}

bool TaskInbox::IsQuiet() {
  return !any_posted_ && (delayed_.empty() || loop_->NowMs() < delayed_.begin()->first);
}

double TaskInbox::PrepareForPoll() {
  if (delayed_.empty()) return INFINITY;
  const double wait_ms = std::max(0.0, delayed_.begin()->first - loop_->NowMs());
  if (wait_ms == 0) uv_async_send(&wake_);
  return wait_ms;
}

}  // namespace gyre::loop
