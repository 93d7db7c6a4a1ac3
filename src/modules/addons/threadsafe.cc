// Node-API: functions that any thread may call.

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "src/loop/devices.h"
#include "src/modules/addons/async_scope.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

// The type of the mailbox, by which the explorer knows that an addon's threads ring it.
constexpr char kHandleType[] = "ThreadSafeFunction";

// It frees itself once the loop has finalized it and every thread has let go, in either order.
class ThreadsafeFunction {
 public:
  struct Settings {
    size_t most_queued;  // 0 for no limit.
    size_t threads;
    void* context;
    napi_threadsafe_function_call_js call_js;
    Finalizer finalizer;
  };

  ThreadsafeFunction(napi_env env, napi_value function, AsyncScope scope, const Settings& settings)
      : env_(env),
        settings_(settings),
        scope_(scope),
        function_(new Reference(env, ToLocal(function), 1, Reference::Owner::kAddon)),
        callback_(env->host.NewCallback(gyre::loop::Queue::kHandle, kHandleType)),
        threads_(settings.threads) {
    gyre::loop::Loop& loop = env->host.runtime().loop();
    mailbox_ = &loop.world().devices().NewMailbox(loop, [this] { Deliver(); });
    mailbox_->SetType(kHandleType);
    mailbox_->SetRef(true);
    bell_ = mailbox_->bell();
    env->host.AddCleanupHook(CloseForTeardown, this);
  }

  static ThreadsafeFunction& From(napi_threadsafe_function function) {
    return *reinterpret_cast<ThreadsafeFunction*>(function);
  }

  // Any thread may call these four.
  void* context() const { return settings_.context; }

  napi_status Call(void* data, bool may_block) {
    std::unique_lock lock(mutex_);
    auto can_go_on = [this] {
      return closing_ || settings_.most_queued == 0 || queue_.size() < settings_.most_queued;
    };
    if (!may_block && !can_go_on()) return napi_queue_full;
    has_room_.wait(lock, can_go_on);
    if (!closing_) {
      queue_.push_back(data);
      Ring();
      return napi_ok;
    }
    if (threads_ == 0) return napi_invalid_arg;
    --threads_;  // A thread that is told so must not use the function again.
    FreeIfUnused(std::move(lock));
    return napi_closing;
  }

  napi_status Acquire() {
    const std::scoped_lock lock(mutex_);
    if (closing_) return napi_closing;
    ++threads_;
    return napi_ok;
  }

  napi_status Release(bool abort) {
    std::unique_lock lock(mutex_);
    if (threads_ == 0) return napi_invalid_arg;
    --threads_;
    if (!closing_ && (abort || threads_ == 0)) {
      closing_ = abort;
      has_room_.notify_all();
      Ring();
    }
    FreeIfUnused(std::move(lock));
    return napi_ok;
  }

  void SetRef(bool ref) {
    if (mailbox_ != nullptr) mailbox_->SetRef(ref);
  }

 private:
  // With the lock held. There is a delivery for each call, and one for the end.
  void Ring() { bell_->SetBacklog(queue_.size() + (closing_ || threads_ == 0 ? 1 : 0)); }

  void Deliver() {
    if (mailbox_ == nullptr) return;
    std::unique_lock lock(mutex_);
    if (closing_ || queue_.empty()) {
      const bool ended = closing_ || threads_ == 0;
      lock.unlock();
      if (ended) Close();
      return;
    }
    void* data = queue_.front();
    queue_.pop_front();
    has_room_.notify_one();
    lock.unlock();
    const bool is_strict = env_->version >= 10;
    env_->host.RunFromLoop(*callback_, "call", [&] {
      scope_.Run([&] { CallFunction(data); },
                 is_strict ? Host::kReportUncaught : Host::kReportIgnored);
    });
  }

  void CallFunction(void* data) {
    napi_value function = FromLocal(function_->value());
    if (settings_.call_js != nullptr) {
      settings_.call_js(env_, function, settings_.context, data);
    } else {
      napi_call_function(env_, FromLocal(v8::Undefined(env_->isolate)), function, 0, nullptr,
                         nullptr);
    }
  }

  static void CloseForTeardown(void* self) { static_cast<ThreadsafeFunction*>(self)->Close(); }

  void Close() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
      has_room_.notify_all();
    }
    env_->host.RemoveCleanupHook(CloseForTeardown, this);
    ++env_->host.unfinished;
    std::exchange(mailbox_, nullptr)->Close([this] { Finalize(); });
  }

  // No thread touches the queue any more.
  void Finalize() {
    // The addon frees what was never delivered. That may need the context, so it comes first.
    for (void* data : queue_) {
      if (settings_.call_js != nullptr)
        settings_.call_js(nullptr, nullptr, settings_.context, data);
    }
    env_->host.RunFromLoop(*callback_, "close", [this] {
      if (settings_.finalizer.callback != nullptr) {
        scope_.Run([this] { settings_.finalizer.Run(env_); });
      }
      scope_.Close();
    });
    function_->Delete();
    callback_.reset();
    --env_->host.unfinished;
    std::unique_lock lock(mutex_);
    finalized_ = true;
    FreeIfUnused(std::move(lock));
  }

  void FreeIfUnused(std::unique_lock<std::mutex> lock) {
    if (!finalized_ || threads_ > 0) return;
    lock.unlock();
    delete this;
  }

  napi_env env_;
  const Settings settings_;
  AsyncScope scope_;
  Reference* function_;
  std::optional<gyre::Callback> callback_;
  gyre::loop::Mailbox* mailbox_;  // Null once it is closing.
  std::shared_ptr<gyre::loop::Mailbox::Bell> bell_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::deque<void*> queue_;
  size_t threads_;
  bool closing_ = false;
  bool finalized_ = false;
};

napi_status SetRef(napi_threadsafe_function function, bool ref) {
  if (function == nullptr) return napi_invalid_arg;
  ThreadsafeFunction::From(function).SetRef(ref);
  return napi_ok;
}

}  // namespace

napi_status napi_create_threadsafe_function(napi_env env, napi_value func,
                                            napi_value async_resource,
                                            napi_value async_resource_name, size_t max_queue_size,
                                            size_t initial_thread_count, void* thread_finalize_data,
                                            napi_finalize thread_finalize_cb, void* context,
                                            napi_threadsafe_function_call_js call_js_cb,
                                            napi_threadsafe_function* result) {
  return Plain(env, {async_resource_name, initial_thread_count > 0, result}, [&] {
    if (func == nullptr ? call_js_cb == nullptr : !ToLocal(func)->IsFunction()) {
      return napi_invalid_arg;
    }
    AsyncScope scope(env);
    const napi_status status =
        scope.Open(async_resource, async_resource_name, AsyncScope::Hold::kStrongly);
    if (status != napi_ok) return status;
    auto* function = new ThreadsafeFunction(
        env, func, scope,
        {.most_queued = max_queue_size,
         .threads = initial_thread_count,
         .context = context,
         .call_js = call_js_cb,
         .finalizer = {
             .callback = thread_finalize_cb, .data = thread_finalize_data, .hint = context}});
    return Give(result, reinterpret_cast<napi_threadsafe_function>(function));
  });
}

napi_status napi_get_threadsafe_function_context(napi_threadsafe_function func, void** result) {
  if (func == nullptr || result == nullptr) return napi_invalid_arg;
  return Give(result, ThreadsafeFunction::From(func).context());
}

napi_status napi_call_threadsafe_function(napi_threadsafe_function func, void* data,
                                          napi_threadsafe_function_call_mode is_blocking) {
  if (func == nullptr) return napi_invalid_arg;
  return ThreadsafeFunction::From(func).Call(data, is_blocking == napi_tsfn_blocking);
}

napi_status napi_acquire_threadsafe_function(napi_threadsafe_function func) {
  return func == nullptr ? napi_invalid_arg : ThreadsafeFunction::From(func).Acquire();
}

napi_status napi_release_threadsafe_function(napi_threadsafe_function func,
                                             napi_threadsafe_function_release_mode mode) {
  if (func == nullptr) return napi_invalid_arg;
  return ThreadsafeFunction::From(func).Release(mode == napi_tsfn_abort);
}

napi_status napi_ref_threadsafe_function(napi_env /*env*/, napi_threadsafe_function func) {
  return SetRef(func, true);
}

napi_status napi_unref_threadsafe_function(napi_env /*env*/, napi_threadsafe_function func) {
  return SetRef(func, false);
}
