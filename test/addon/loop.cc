// Work on the pool, calls from other threads, and calls from libuv.

#include <uv.h>

#include <semaphore>
#include <thread>

#include "test/addon/expose.h"

namespace addon {
namespace {

// A function of the script's, kept for later.
struct Kept {
  Kept(napi_env env, napi_value function) : env(env) {
    napi_create_reference(env, function, 1, &reference);
  }
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept() { napi_delete_reference(env, reference); }

  napi_value Get() const {
    napi_value function = nullptr;
    napi_get_reference_value(env, reference, &function);
    return function;
  }

  napi_env env;
  napi_ref reference = nullptr;
};

void CallWith(napi_env env, napi_value function, uintptr_t number) {
  napi_value argument = nullptr;
  napi_create_uint32(env, number, &argument);
  napi_call_function(env, function, function, 1, &argument, nullptr);
}

struct Work {
  Kept done;
  napi_async_work handle = nullptr;
  std::binary_semaphore started{0};
  std::binary_semaphore may_end{0};
};

// The work lasts until LetWorkEnd(). Then `done` gets the status.
napi_status QueueWork(napi_env env, napi_value done, Work** result) {
  auto* work = *result = new Work{.done = {env, done}};
  auto execute = [](napi_env /*env*/, void* data) {
    static_cast<Work*>(data)->started.release();
    static_cast<Work*>(data)->may_end.acquire();
  };
  auto complete = [](napi_env env, napi_status status, void* data) {
    auto* ended = static_cast<Work*>(data);
    CallWith(env, ended->done.Get(), status);
    napi_delete_async_work(env, ended->handle);
    delete ended;
  };
  napi_create_async_work(env, nullptr, NewText(env, "TestWork"), execute, complete, work,
                         &work->handle);
  return napi_queue_async_work(env, work->handle);
}

napi_status AwaitWorkStart(Work* work) {
  work->started.acquire();
  return napi_ok;
}

napi_status LetWorkEnd(Work* work) {
  work->may_end.release();
  return napi_ok;
}

// In one call, since a termination between the two would leave work that never ends.
napi_status QueueBriefWork(napi_env env, napi_value done) {
  Work* work = nullptr;
  const napi_status status = QueueWork(env, done, &work);
  return status == napi_ok ? LetWorkEnd(work) : status;
}

napi_status CancelWork(napi_env env, Work* work) {
  return napi_cancel_async_work(env, work->handle);
}

// `function` gets each call's data. What is never delivered is printed.
napi_status CreateThreadsafe(napi_env env, napi_value function, size_t most_queued, size_t threads,
                             napi_finalize finalize, void* context,
                             napi_threadsafe_function* result) {
  auto deliver = [](napi_env env, napi_value function, void* /*context*/, void* data) {
    const auto number = reinterpret_cast<uintptr_t>(data);
    if (env == nullptr) {
      Print("dropped " + std::to_string(number));
    } else {
      CallWith(env, function, number);
    }
  };
  return napi_create_threadsafe_function(env, function, nullptr, NewText(env, "TestCalls"),
                                         most_queued, threads, nullptr, finalize, context, deliver,
                                         result);
}

// A new thread makes blocking calls with `first` and upwards, and then releases the function.
napi_status CallFromThread(napi_threadsafe_function function, uintptr_t first, uintptr_t count) {
  std::thread([=] {
    for (uintptr_t i = first; i < first + count; ++i) {
      const napi_status status =
          napi_call_threadsafe_function(function, reinterpret_cast<void*>(i), napi_tsfn_blocking);
      if (status != napi_ok) return;
    }
    napi_release_threadsafe_function(function, napi_tsfn_release);
  }).detach();
  return napi_ok;
}

struct Timer {
  Kept function;
  napi_async_context context;
  bool opens_scope;
  uv_timer_t handle = {};
};

void Fire(uv_timer_t* handle) {
  auto* timer = static_cast<Timer*>(handle->data);
  napi_env env = timer->function.env;
  napi_handle_scope handles = nullptr;
  napi_open_handle_scope(env, &handles);
  napi_value function = timer->function.Get();
  if (timer->opens_scope) {
    napi_callback_scope scope = nullptr;
    napi_open_callback_scope(env, function, timer->context, &scope);
    CallWith(env, function, 0);
    Print("closing the scope");
    napi_close_callback_scope(env, scope);
  } else {
    napi_make_callback(env, timer->context, function, function, 0, nullptr, nullptr);
  }
  Print("back in the addon");
  napi_close_handle_scope(env, handles);
  uv_close(reinterpret_cast<uv_handle_t*>(handle),
           [](uv_handle_t* closed) { delete static_cast<Timer*>(closed->data); });
}

napi_status CallFromLibuv(napi_env env, napi_value function, napi_async_context context,
                          bool opens_scope) {
  uv_loop_t* loop = nullptr;
  const napi_status status = napi_get_uv_event_loop(env, &loop);
  auto* timer =
      new Timer{.function = {env, function}, .context = context, .opens_scope = opens_scope};
  uv_timer_init(loop, &timer->handle);
  timer->handle.data = timer;
  uv_timer_start(&timer->handle, Fire, 5, 0);
  return status;
}

}  // namespace

void ExposeLoop(Group group) {
  EXPOSE(napi_async_init);
  EXPOSE(napi_async_destroy);
  EXPOSE(napi_make_callback);
  EXPOSE(napi_get_threadsafe_function_context);
  EXPOSE(napi_call_threadsafe_function);
  EXPOSE(napi_acquire_threadsafe_function);
  EXPOSE(napi_release_threadsafe_function);
  EXPOSE(napi_ref_threadsafe_function);
  EXPOSE(napi_unref_threadsafe_function);
  EXPOSE(QueueWork);
  EXPOSE(AwaitWorkStart);
  EXPOSE(LetWorkEnd);
  EXPOSE(QueueBriefWork);
  EXPOSE(CancelWork);
  EXPOSE(CreateThreadsafe);
  EXPOSE(CallFromThread);
  EXPOSE(CallFromLibuv);
}

}  // namespace addon
