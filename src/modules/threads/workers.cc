// binding('workers'): starts and steers threads, and tells a thread about itself.

#include <v8-function.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/loop/devices.h"
#include "src/modules/threads/thread.h"
#include "src/runtime/callback.h"

namespace gyre::threads {
namespace {

using Strings = std::vector<std::string>;
// Each a name and, if there is one, a value.
using Pairs = std::vector<Strings>;

// What a worker will be started with, and then its thread. Pinned while that runs.
struct Worker : Native<Worker> {
  Options options;
  size_t stack_size = 0;
  std::optional<Thread> thread;
  loop::Mailbox* mailbox = nullptr;  // Hears of the thread's end.
};

int NewThreadId() {
  static std::atomic<int> last_id = 0;
  return ++last_id;
}

std::unique_ptr<Worker> Create(Runtime& runtime, std::string name, Strings exec_argv,
                               const Pairs& flags) {
  auto worker = std::make_unique<Worker>();
  Options& options = worker->options;
  options.thread_id = NewThreadId();
  options.thread_name = std::move(name);
  options.argv0 = runtime.options().argv0;
  options.exec_argv = std::move(exec_argv);
  options.environment = runtime.options().environment;
  for (const Strings& flag : flags) {
    if (flag.empty()) continue;
    options.flags.push_back(
        {.name = flag[0], .value = flag.size() > 1 ? std::optional(flag[1]) : std::nullopt});
  }
  return worker;
}

int IdOf(const Worker& worker) { return worker.options.thread_id; }

// Otherwise it shares its parent's.
void SetEnvironment(Worker& worker, const Pairs& variables) {
  worker.options.environment = Environment::NewEmpty();
  for (const Strings& pair : variables) {
    if (pair.size() == 2) worker.options.environment->Set(pair[0], pair[1]);
  }
}

std::tuple<size_t, size_t, size_t> DefaultLimits() {
  const MemoryLimits limits = Runtime::DefaultLimits();
  return {limits.young_generation, limits.old_generation, limits.code_range};
}

void SetLimits(Worker& worker, size_t young, size_t old, size_t code_range, size_t stack) {
  worker.options.limits = {
      .young_generation = young, .old_generation = old, .code_range = code_range};
  worker.stack_size = stack;
}

int Start(Runtime& runtime, Worker& worker, v8::Local<v8::Value> brief, Callback on_end) {
  std::optional<Cargo> cargo = Cargo::Load(runtime.isolate(), brief);
  if (!cargo || worker.thread || worker.stack_size == 0) return UV_EINVAL;
  on_end.Announce(loop::Queue::kHandle, "Worker");
  auto finish = [&worker, on_end = std::move(on_end)] {
    const Thread::Ending ending = worker.thread->Join();
    std::exchange(worker.mailbox, nullptr)->Close([&worker] { worker.Unpin(); });
    on_end.Call("exit", ending.status, ending.out_of_memory, ending.start_error);
  };
  loop::Mailbox& mailbox =
      runtime.loop().world().devices().NewMailbox(runtime.loop(), std::move(finish));
  mailbox.SetType("Worker");
  worker.thread.emplace(runtime, worker.options, std::move(*cargo), worker.stack_size);
  if (const int status = worker.thread->Start(mailbox.bell()); status != 0) {
    mailbox.Close();
    return status;
  }
  mailbox.SetRef(true);
  worker.mailbox = &mailbox;
  worker.Pin();
  return 0;
}

std::tuple<int, bool, int> Join(Worker& worker) {
  const Thread::Ending ending = worker.thread ? worker.thread->Join() : Thread::Ending();
  return {ending.status, ending.out_of_memory, ending.start_error};
}

void SetRef(Worker& worker, bool ref) {
  if (worker.mailbox != nullptr) worker.mailbox->SetRef(ref);
}

void Terminate(Worker& worker) {
  if (worker.thread) worker.thread->Terminate();
}

void Interrupt(Worker& worker) {
  if (worker.thread) worker.thread->Interrupt();
}

std::tuple<uint64_t, uint64_t> IdleAndActive(Worker& worker) {
  if (!worker.thread) return {0, 0};
  return worker.thread->IdleAndActive();
}

// A thread's own side.

int OwnId(Runtime& runtime) { return runtime.options().thread_id; }

Cargo TakeBrief(Runtime& runtime) { return std::exchange(runtime.State<Inheritance>().brief, {}); }

void OnInterrupt(Runtime& runtime, v8::Local<v8::Function> answer) {
  runtime.State<Inheritance>().on_interrupt.Reset(runtime.isolate(), answer);
}

constexpr Binding kFunctions[] = {
    Bind<&Create>("create"),
    Bind<&IdOf>("idOf"),
    Bind<&SetEnvironment>("setEnvironment"),
    Bind<&DefaultLimits>("defaultLimits"),
    Bind<&SetLimits>("setLimits"),
    Bind<&Start>("start"),
    Bind<&Join>("join"),
    Bind<&SetRef>("setRef"),
    Bind<&Terminate>("terminate"),
    Bind<&Interrupt>("interrupt"),
    Bind<&IdleAndActive>("idleAndActive"),
    Bind<&OwnId>("ownId"),
    Bind<&TakeBrief>("takeBrief"),
    Bind<&OnInterrupt>("onInterrupt"),
};
const Facility kWorkers("workers", kFunctions);

}  // namespace
}  // namespace gyre::threads
