#include "src/modules/addons/host.h"

#include <algorithm>
#include <ranges>

#include "src/modules/addons/env.h"

namespace gyre::addons {

void Courier::Post(absl::AnyInvocable<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (loop_ == nullptr) return;
  loop_->inbox().Post([self = shared_from_this(), task = std::move(task)]() mutable {
    if (self->loop_ != nullptr) task();  // Only this thread changes it.
  });
}

void Courier::Dismiss() {
  const std::scoped_lock lock(mutex_);
  loop_ = nullptr;
}

Host::Host() = default;

Host::~Host() {
  if (memory_ > 0) AdjustMemory(-memory_);
}

void Host::Attach(Runtime& runtime, v8::Local<v8::Array> services) {
  v8::Isolate* isolate = runtime.isolate();
  auto run_task = [](const v8::FunctionCallbackInfo<v8::Value>& info) {
    Host& host = Runtime::From(info.GetIsolate()).State<Host>();
    if (host.task_ != nullptr) (*std::exchange(host.task_, nullptr))();
  };
  // V8 refuses these only to a runtime that is being terminated, which will load no addon.
  v8::Local<v8::Function> function;
  if (!v8::Function::New(runtime.context(), run_task).ToLocal(&function)) return;
  function->SetName(bind::Intern(isolate, "addon"));
  run_task_.Reset(isolate, function);
  for (uint32_t i = 0; i < kServiceCount; ++i) {
    v8::Local<v8::Value> service;
    if (!services->Get(runtime.context(), i).ToLocal(&service)) return;
    services_[i].Reset(isolate, service.As<v8::Function>());
  }
  runtime_ = &runtime;
  courier_ = std::make_shared<Courier>(runtime.loop());
  wrap_key_.Reset(isolate, v8::Private::New(isolate));
  tag_key_.Reset(isolate, v8::Private::New(isolate));
  runtime.BeforeTeardown([this] { Close(); });
}

napi_env Host::NewEnv(std::string url, int32_t version) {
  return envs_.emplace_back(std::make_unique<Env>(*this, std::move(url), version)).get();
}

v8::MaybeLocal<v8::Value> Host::Ask(Service service,
                                    std::initializer_list<v8::Local<v8::Value>> arguments) {
  if (!runtime_->can_call_js()) return {};
  v8::Isolate* isolate = runtime_->isolate();
  return services_[service].Get(isolate)->Call(
      runtime_->context(), v8::Undefined(isolate), static_cast<int>(arguments.size()),
      const_cast<v8::Local<v8::Value>*>(arguments.begin()));
}

Callback Host::NewCallback(loop::Queue queue, const char* operation) {
  const v8::HandleScope scope(runtime_->isolate());
  Callback callback(*runtime_, run_task_.Get(runtime_->isolate()));
  if (runtime_->can_call_js()) callback.Announce(queue, operation);
  return callback;
}

void Host::RunFromLoop(const Callback& callback, const char* event,
                       absl::FunctionRef<void()> task) {
  const v8::HandleScope scope(runtime_->isolate());
  task_ = &task;
  // The checkpoint too may call addons, and must not be started again from inside itself.
  ++depth;
  callback.Call(event);
  if (std::exchange(task_, nullptr) != nullptr) task();
  --depth;
}

void Host::RunFromLoop(const char* operation, absl::FunctionRef<void()> task) {
  RunFromLoop(NewCallback(loop::Queue::kEngine, operation), "run", task);
}

bool Host::AddCleanupHook(napi_cleanup_hook hook, void* argument) {
  const Hook key(hook, argument);
  if (hook_places_.contains(key)) return false;
  hook_places_[key] = hooks_.insert(hooks_.end(), key);
  return true;
}

void Host::RemoveCleanupHook(napi_cleanup_hook hook, void* argument) {
  if (const auto place = hook_places_.extract({hook, argument})) hooks_.erase(place.mapped());
}

int64_t Host::AdjustMemory(int64_t change) {
  // V8 aborts if it is given back more than it was told of.
  change = std::max(change, -memory_);
  runtime_->isolate()->AdjustAmountOfExternalAllocatedMemory(change);
  return memory_ += change;
}

// Work comes before the hooks, which may free what it uses, and finalizers come last for the same
// reason. Each of the three may give rise to more of the others.
void Host::Close() {
  loop::Loop& loop = runtime_->loop();
  auto wait = [&] {
    while (unfinished > 0 && uv_loop_alive(loop.uv()) != 0) {
      loop.TakeReadyEvents();
      if (unfinished > 0) uv_sleep(1);
    }
  };
  loop.Stop();
  ++depth;
  do {
    wait();
    while (!hooks_.empty()) {
      const v8::HandleScope scope(runtime_->isolate());
      const auto [hook, argument] = hooks_.back();
      RemoveCleanupHook(hook, argument);
      hook(argument);
    }
    wait();
    courier_->Dismiss();
    for (const auto& env : std::views::reverse(envs_)) env->FinalizeAll();
  } while (!hooks_.empty());
}

}  // namespace gyre::addons
