#include "src/modules/threads/thread.h"

#include <malloc.h>
#include <v8-exception.h>
#include <v8-function.h>

#include <cmath>
#include <utility>

#include "src/loop/devices.h"
#include "src/runtime/engine.h"

namespace gyre::threads {
namespace {

// Below what JavaScript may use, for the C++ that it calls when nearly out of stack.
constexpr size_t kStackReserve = size_t{512} << 10;

void AnswerInterrupt(v8::Isolate* isolate, void* /*data*/) {
  Runtime& runtime = Runtime::From(isolate);
  if (!runtime.can_call_js()) return;
  const v8::HandleScope scope(isolate);
  const auto answer = runtime.State<Inheritance>().on_interrupt.Get(isolate);
  if (answer.IsEmpty()) return;
  {
    // The interrupted script must not see an exception, such as a stack overflow.
    const v8::TryCatch try_catch(isolate);
    std::ignore = answer->Call(runtime.context(), answer, 0, nullptr);
  }
  if (!runtime.can_call_js()) isolate->TerminateExecution();
}

}  // namespace

Thread::Thread(Runtime& parent, Options options, Cargo brief, size_t stack_size)
    : parent_(parent),
      stack_size_(stack_size),
      options_(std::move(options)),
      brief_(std::move(brief)) {}

Thread::~Thread() {
  Terminate();
  Join();
}

int Thread::Start(std::shared_ptr<loop::Mailbox::Bell> on_end) {
  on_end_ = std::move(on_end);
  world_ = parent_.loop().world().NewThreadWorld();
  const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE,
                                       .stack_size = stack_size_ + kStackReserve};
  auto main = [](void* self) { static_cast<Thread*>(self)->Main(); };
  const int status = uv_thread_create_ex(&thread_, &options, main, this);
  joinable_ = status == 0;
  return status;
}

void Thread::Main() {
  const std::unique_ptr<loop::ThreadWorld> world = std::move(world_);
  loop::World& loop_world = world->Begin();
  uv_thread_setname(options_.thread_name.c_str());
  options_.limits.stack_address =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack_size_;
  if (auto made = loop::Loop::Make(loop_world); const auto* error = std::get_if<UvError>(&made)) {
    ending_.start_error = error->code;
  } else {
    RunProgram(*world, *std::get<std::unique_ptr<loop::Loop>>(made));
  }
  brief_ = {};
  // Each thread may take another of malloc's arenas, and each arena keeps what was freed in it.
  malloc_trim(0);
  ended_ = true;
  on_end_->SetBacklog(1);
  loop::World::WakeBlocked();
  world->End();
}

void Thread::RunProgram(loop::ThreadWorld& world, loop::Loop& loop) {
  Runtime runtime(parent_.engine(), loop, parent_.image(), std::move(options_));
  runtime.State<Inheritance>().brief = std::move(brief_);
  world.Attach(loop);
  loop::Mailbox& stop = loop.world().devices().NewMailbox(loop, [&runtime] { runtime.Exit(1); });
  stop.SetType("Worker");
  runtime.engine().PrepareWorker(runtime);
  Publish(&runtime, stop.bell());
  ending_.status = runtime.Run();
  ending_.out_of_memory = runtime.out_of_memory();
  Publish(nullptr, nullptr);
  runtime.isolate()->CancelTerminateExecution();
}

void Thread::Publish(Runtime* runtime, std::shared_ptr<loop::Mailbox::Bell> stop_bell) {
  const std::scoped_lock lock(mutex_);
  runtime_ = runtime;
  stop_bell_ = std::move(stop_bell);
  if (terminated_ && runtime != nullptr) runtime->Terminate();
}

void Thread::Terminate() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(terminated_, true) || runtime_ == nullptr) return;
  runtime_->Terminate();
  stop_bell_->SetBacklog(1);
  loop::World::WakeBlocked();
}

void Thread::Interrupt() {
  const std::scoped_lock lock(mutex_);
  if (runtime_ != nullptr) runtime_->isolate()->RequestInterrupt(AnswerInterrupt, nullptr);
}

Thread::Ending Thread::Join() {
  if (std::exchange(joinable_, false)) {
    parent_.loop().world().Block([this] { return ended_.load(); }, INFINITY);
    uv_thread_join(&thread_);
  }
  return ending_;
}

std::tuple<uint64_t, uint64_t> Thread::IdleAndActive() {
  const std::scoped_lock lock(mutex_);
  if (runtime_ == nullptr || runtime_->loop().first_run_ns() == 0) return {0, 0};
  loop::Loop& loop = runtime_->loop();
  const uint64_t idle = loop.IdleNs();
  return {idle, loop.world().MonotonicNs() - loop.first_run_ns() - idle};
}

}  // namespace gyre::threads
