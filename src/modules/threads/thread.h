// A worker's thread, which makes a loop and a runtime, runs them and takes them down. Its parent's
// thread owns this object and calls its methods. Destroying it ends the thread and waits for that.

#ifndef GYRE_SRC_MODULES_THREADS_THREAD_H_
#define GYRE_SRC_MODULES_THREADS_THREAD_H_

#include <uv.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <tuple>

#include "src/loop/mailbox.h"
#include "src/loop/thread_world.h"
#include "src/modules/threads/cargo.h"
#include "src/runtime/runtime.h"

namespace gyre::threads {

// What a worker's runtime keeps, as its State, of its parent.
struct Inheritance {
  Cargo brief;
  // Called when the parent interrupts.
  v8::Global<v8::Function> on_interrupt;
};

class Thread {
 public:
  struct Ending {
    int status = 1;
    bool out_of_memory = false;
    int start_error = 0;  // A libuv code, if the thread had no loop.
  };

  Thread(Runtime& parent, Options options, Cargo brief, size_t stack_size);
  ~Thread();

  // Returns 0 or a libuv code. `on_end` is rung once.
  int Start(std::shared_ptr<loop::Mailbox::Bell> on_end);
  void Terminate();
  // Has the worker call its `on_interrupt` in the midst of whatever script it is running.
  void Interrupt();
  // Waits for the thread's end.
  Ending Join();

  // Nanoseconds that its loop has spent asleep and awake: zeros unless that is running.
  std::tuple<uint64_t, uint64_t> IdleAndActive();

 private:
  void Main();
  void RunProgram(loop::ThreadWorld& world, loop::Loop& loop);
  void Publish(Runtime* runtime, std::shared_ptr<loop::Mailbox::Bell> stop_bell);

  Runtime& parent_;
  const size_t stack_size_;
  uv_thread_t thread_ = {};
  bool joinable_ = false;

  // The new thread's, until it has ended.
  Options options_;
  Cargo brief_;
  std::unique_ptr<loop::ThreadWorld> world_;
  std::shared_ptr<loop::Mailbox::Bell> on_end_;
  Ending ending_;
  std::atomic<bool> ended_ = false;

  std::mutex mutex_;
  bool terminated_ = false;
  Runtime* runtime_ = nullptr;  // While it may be terminated.
  std::shared_ptr<loop::Mailbox::Bell> stop_bell_;
};

}  // namespace gyre::threads

#endif  // GYRE_SRC_MODULES_THREADS_THREAD_H_
