#include "src/modules/inspector/mailroom.h"

#include <v8-platform.h>

#include <chrono>
#include <utility>

namespace gyre::inspector {

struct Mailroom::Opening {
  ~Opening() {
    std::deque<Job> dropped;  // Destroyed outside the lock: a job's destructor may post.
    const std::scoped_lock lock(mailroom->mutex_);
    mailroom->runtime_ = nullptr;
    dropped.swap(mailroom->jobs_);
  }

  std::shared_ptr<Mailroom> mailroom;
};

class Mailroom::ServeTask : public v8::Task {
 public:
  void Run() override { Of(*Runtime::Current())->Serve(); }
};

const std::shared_ptr<Mailroom>& Mailroom::Of(Runtime& runtime) {
  std::shared_ptr<Mailroom>& mailroom = runtime.State<Opening>().mailroom;
  if (mailroom == nullptr) {
    mailroom = std::make_shared<Mailroom>();
    mailroom->runtime_ = &runtime;
  }
  return mailroom;
}

void Mailroom::Post(Job job) {
  const std::scoped_lock lock(mutex_);
  if (runtime_ == nullptr) return;
  jobs_.push_back(std::move(job));
  posted_.notify_one();
  if (jobs_.size() == 1) Summon();
}

void Mailroom::Summon() {
  runtime_->isolate()->RequestInterrupt([](v8::Isolate*, void*) { ServeTask().Run(); }, nullptr);
  runtime_->loop().inbox().Post([runtime = runtime_] {
    ServeTask task;
    runtime->RunEngineTask(task);
  });
}

void Mailroom::RunFirst(std::unique_lock<std::mutex>& lock) {
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  const v8::HandleScope scope(runtime_->isolate());
  const v8::Context::Scope context_scope(runtime_->context());
  job(*runtime_);
}

void Mailroom::Serve() {
  if (std::exchange(serving_, true)) return;
  for (std::unique_lock lock(mutex_); !jobs_.empty(); lock.lock()) RunFirst(lock);
  serving_ = false;
}

void Mailroom::ServeUntil(absl::FunctionRef<bool()> is_done) {
  // Runtime::Terminate() wakes nobody.
  constexpr std::chrono::milliseconds kTerminationCheck(50);
  const bool was_serving = std::exchange(serving_, true);
  while (!is_done() && runtime_->can_call_js()) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait_for(lock, kTerminationCheck, [this] { return !jobs_.empty(); })) continue;
    RunFirst(lock);
  }
  serving_ = was_serving;
  // What is left must not run yet: it may be meant for the next pause.
  if (const std::scoped_lock lock(mutex_); !jobs_.empty()) Summon();
}

}  // namespace gyre::inspector
