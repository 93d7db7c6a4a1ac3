// Node-API: hooks that run at teardown.

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

// A napi_async_cleanup_hook_handle. Once it has started, teardown waits for the addon to remove it.
struct AsyncHook {
  static void Start(void* pointer) {
    auto& self = *static_cast<AsyncHook*>(pointer);
    self.started = true;
    ++self.host->unfinished;
    self.hook(static_cast<napi_async_cleanup_hook_handle>(pointer), self.argument);
  }

  Host* host;
  napi_async_cleanup_hook hook;
  void* argument;
  bool started = false;
};

}  // namespace

napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook fun, void* arg) {
  return Basic(env, {fun},
               [&] { return env->host.AddCleanupHook(fun, arg) ? napi_ok : napi_invalid_arg; });
}

napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook fun, void* arg) {
  return Basic(env, {fun}, [&] {
    env->host.RemoveCleanupHook(fun, arg);
    return napi_ok;
  });
}

napi_status napi_add_async_cleanup_hook(napi_env env, napi_async_cleanup_hook hook, void* arg,
                                        napi_async_cleanup_hook_handle* remove_handle) {
  return Basic(env, {hook}, [&] {
    auto* added = new AsyncHook{.host = &env->host, .hook = hook, .argument = arg};
    env->host.AddCleanupHook(AsyncHook::Start, added);
    return Give(remove_handle, reinterpret_cast<napi_async_cleanup_hook_handle>(added));
  });
}

napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle remove_handle) {
  if (remove_handle == nullptr) return napi_invalid_arg;
  auto* hook = reinterpret_cast<AsyncHook*>(remove_handle);
  hook->host->RemoveCleanupHook(AsyncHook::Start, hook);
  if (hook->started) --hook->host->unfinished;
  delete hook;
  return napi_ok;
}
