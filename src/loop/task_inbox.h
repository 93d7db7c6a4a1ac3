// Tasks that any thread may post and the loop runs in poll (S44). They never keep it alive.

#ifndef GYRE_SRC_LOOP_TASK_INBOX_H_
#define GYRE_SRC_LOOP_TASK_INBOX_H_

#include <uv.h>

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "absl/functional/any_invocable.h"

namespace gyre::loop {

class Loop;

class TaskInbox {
 public:
  using Task = absl::AnyInvocable<void()>;

  void Open(Loop& loop);
  // Drops what is waiting, and whatever is posted later.
  void Close();

  // Any thread.
  void Post(Task task, double delay_ms = 0);

  // Runs the tasks posted so far that are due. False if there were none.
  bool RunDue();

  // For a world that does the poll phase itself: only its calls of RunDue() run tasks there.
  void LeaveToWorld() { left_to_world_ = true; }

  // Whether RunDue() has nothing to do.
  bool IsQuiet();

  // Makes the next poll run the delayed tasks that are due, and returns the time until the next.
  double PrepareForPoll();

 private:
  struct Posted {
    Task task;
    double delay_ms;
  };

  Loop* loop_ = nullptr;
  uv_async_t wake_;
  bool left_to_world_ = false;
  std::multimap<double, Task> delayed_;  // By deadline.

  std::mutex mutex_;
  bool open_ = false;
  std::deque<Posted> posted_;
  std::atomic<bool> any_posted_ = false;  // Read without the lock.
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_TASK_INBOX_H_
