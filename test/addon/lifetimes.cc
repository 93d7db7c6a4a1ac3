// Scopes, references, finalizers and teardown.

#include <uv.h>

#include "test/addon/expose.h"

namespace addon {
namespace {

napi_status EscapeTwice(napi_env env, napi_value* escaped, napi_status* second) {
  napi_escapable_handle_scope outer = nullptr;
  napi_open_escapable_handle_scope(env, &outer);
  napi_escape_handle(env, outer, NewText(env, "escaped"), escaped);
  napi_value again = nullptr;
  *second = napi_escape_handle(env, outer, *escaped, &again);
  napi_close_escapable_handle_scope(env, outer);
  // This would take the place of a handle that had not escaped.
  napi_handle_scope inner = nullptr;
  napi_open_handle_scope(env, &inner);
  NewText(env, "other");
  return napi_close_handle_scope(env, inner);
}

// These two leave the reference to the runtime.
napi_status Wrap(napi_env env, napi_value object, void* data, napi_finalize finalize, void* hint) {
  return napi_wrap(env, object, data, finalize, hint, nullptr);
}

napi_status AddFinalizer(napi_env env, napi_value object, void* hint) {
  return napi_add_finalizer(env, object, nullptr, Finalize, hint, nullptr);
}

napi_status AddPostingFinalizer(napi_env env, napi_value object, void* hint) {
  auto post = [](napi_env env, void* data, void* hint) {
    Print("collected");
    node_api_post_finalizer(env, Finalize, data, hint);
  };
  return napi_add_finalizer(env, object, nullptr, post, hint, nullptr);
}

napi_status AddThrowingFinalizer(napi_env env, napi_value object) {
  auto fail = [](napi_env env, void*, void*) { napi_throw_error(env, nullptr, "in a finalizer"); };
  return napi_add_finalizer(env, object, nullptr, fail, nullptr, nullptr);
}

void Hook(void* id) { Print("hook " + std::to_string(reinterpret_cast<uintptr_t>(id))); }

napi_status AddHook(napi_env env, void* id) { return napi_add_env_cleanup_hook(env, Hook, id); }

napi_status RemoveHook(napi_env env, void* id) {
  return napi_remove_env_cleanup_hook(env, Hook, id);
}

// The hook ends only when a timer of its own has fired and closed.
napi_status AddAsyncHook(napi_env env, napi_async_cleanup_hook_handle* handle) {
  uv_loop_t* loop = nullptr;
  napi_get_uv_event_loop(env, &loop);
  static constexpr uv_close_cb kEnd = [](uv_handle_t* timer) {
    Print("async hook ended");
    napi_remove_async_cleanup_hook(static_cast<napi_async_cleanup_hook_handle>(timer->data));
    delete reinterpret_cast<uv_timer_t*>(timer);
  };
  auto start = [](napi_async_cleanup_hook_handle started, void* loop) {
    auto* timer = new uv_timer_t{.data = started};
    uv_timer_init(static_cast<uv_loop_t*>(loop), timer);
    uv_timer_start(
        timer, [](uv_timer_t* due) { uv_close(reinterpret_cast<uv_handle_t*>(due), kEnd); }, 1, 0);
  };
  return napi_add_async_cleanup_hook(env, start, loop, handle);
}

}  // namespace

void ExposeLifetimes(Group group) {
  EXPOSE(napi_create_reference);
  EXPOSE(napi_delete_reference);
  EXPOSE(napi_reference_ref);
  EXPOSE(napi_reference_unref);
  EXPOSE(napi_get_reference_value);
  EXPOSE(napi_create_external);
  EXPOSE(napi_get_value_external);
  EXPOSE(napi_wrap);
  EXPOSE(napi_unwrap);
  EXPOSE(napi_remove_wrap);
  EXPOSE(napi_set_instance_data);
  EXPOSE(napi_get_instance_data);
  EXPOSE(napi_adjust_external_memory);
  EXPOSE(napi_remove_async_cleanup_hook);
  EXPOSE(EscapeTwice);
  EXPOSE(Wrap);
  EXPOSE(AddFinalizer);
  EXPOSE(AddPostingFinalizer);
  EXPOSE(AddThrowingFinalizer);
  EXPOSE(AddHook);
  EXPOSE(RemoveHook);
  EXPOSE(AddAsyncHook);
}

}  // namespace addon
