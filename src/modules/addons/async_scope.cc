// Node-API: async contexts, callback scopes and napi_make_callback.

#include "src/modules/addons/async_scope.h"

#include <memory>
#include <utility>

namespace gyre::addons {
namespace {

// For a service whose failure the addon cannot act on. Only a full stack or termination causes one.
v8::MaybeLocal<v8::Value> AskQuietly(napi_env env, Host::Service service,
                                     std::initializer_list<v8::Local<v8::Value>> arguments) {
  const v8::TryCatch try_catch(env->isolate);
  return env->host.Ask(service, arguments);
}

}  // namespace

napi_status AsyncScope::Open(napi_value resource, napi_value name, Hold hold) {
  if (!env_->host.runtime().can_call_js()) return napi_ok;
  v8::Isolate* isolate = env_->isolate;
  const v8::HandleScope scope(isolate);
  const v8::TryCatch try_catch(isolate);
  v8::Local<v8::Value> object = v8::Undefined(isolate);
  if (resource != nullptr && !ToLocal(resource)->ToObject(env_->context()).ToLocal(&object)) {
    return napi_object_expected;
  }
  v8::Local<v8::Value> type;
  if (!ToLocal(name)->ToString(env_->context()).ToLocal(&type)) return napi_string_expected;
  v8::Local<v8::Value> made;
  const auto weakly = v8::Boolean::New(isolate, hold == Hold::kWeakly);
  if (env_->host.Ask(Host::kCreateScope, {object, type, weakly}).ToLocal(&made)) {
    scope_ = new Reference(env_, made, 1, Reference::Owner::kAddon);
  }
  return napi_ok;
}

void AsyncScope::Close() {
  if (scope_ == nullptr) return;
  const v8::HandleScope scope(env_->isolate);
  AskQuietly(env_, Host::kDestroyScope, {scope_->value()});
  std::exchange(scope_, nullptr)->Delete();
}

bool AsyncScope::Enter() {
  const v8::HandleScope scope(env_->isolate);
  return scope_ != nullptr && !AskQuietly(env_, Host::kEnterScope, {scope_->value()}).IsEmpty();
}

void AsyncScope::Leave(napi_env env) {
  const v8::HandleScope scope(env->isolate);
  AskQuietly(env, Host::kLeaveScope, {});
}

void AsyncScope::Run(absl::FunctionRef<void()> code, Host::Service report) {
  napi_env env = env_;
  const bool entered = Enter();
  env->RunAddonAndReport(code, report);
  if (entered) Leave(env);
}

}  // namespace gyre::addons

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

// A napi_callback_scope.
struct CallbackScope {
  bool entered;
};

bool EnterIfAny(napi_async_context context) {
  return context != nullptr && reinterpret_cast<AsyncScope*>(context)->Enter();
}

}  // namespace

napi_status napi_async_init(napi_env env, napi_value async_resource, napi_value async_resource_name,
                            napi_async_context* result) {
  return Plain(env, {async_resource_name, result}, [&] {
    auto scope = std::make_unique<AsyncScope>(env);
    // An addon may wait for the resource's finalizer before it destroys the context.
    const napi_status status =
        scope->Open(async_resource, async_resource_name, AsyncScope::Hold::kWeakly);
    if (status != napi_ok) return status;
    return Give(result, reinterpret_cast<napi_async_context>(scope.release()));
  });
}

napi_status napi_async_destroy(napi_env env, napi_async_context async_context) {
  return Plain(env, {async_context}, [&] {
    const std::unique_ptr<AsyncScope> scope(reinterpret_cast<AsyncScope*>(async_context));
    scope->Close();
    return napi_ok;
  });
}

napi_status napi_make_callback(napi_env env, napi_async_context async_context, napi_value recv,
                               napi_value func, size_t argc, const napi_value* argv,
                               napi_value* result) {
  return WithObject(env, recv, {}, [&](v8::Local<v8::Object> receiver) {
    napi_status status = napi_ok;
    v8::Global<v8::Value> returned;
    auto call = [&] {
      const bool entered = EnterIfAny(async_context);
      napi_value value = nullptr;
      status = napi_call_function(env, FromLocal(receiver), func, argc, argv, &value);
      returned.Reset(env->isolate, ToLocal(value));
      if (entered) AsyncScope::Leave(env);
    };
    if (env->host.depth > 0) {
      call();
    } else {
      // The checkpoint may call the addon, which must not find an exception waiting.
      v8::Global<v8::Value> thrown;
      env->host.RunFromLoop("addon.callback", [&] {
        call();
        thrown = std::move(env->exception);
      });
      env->exception = std::move(thrown);
    }
    return status == napi_ok ? Give(result, returned.Get(env->isolate)) : status;
  });
}

napi_status napi_open_callback_scope(napi_env env, napi_value /*resource_object*/,
                                     napi_async_context context, napi_callback_scope* result) {
  return Plain(env, {result}, [&] {
    ++env->open_callback_scopes;
    ++env->host.depth;
    return Give(result, reinterpret_cast<napi_callback_scope>(
                            new CallbackScope{.entered = EnterIfAny(context)}));
  });
}

napi_status napi_close_callback_scope(napi_env env, napi_callback_scope scope) {
  return Plain(env, {scope}, [&] {
    if (env->open_callback_scopes == 0) return napi_callback_scope_mismatch;
    --env->open_callback_scopes;
    const std::unique_ptr<CallbackScope> closing(reinterpret_cast<CallbackScope*>(scope));
    if (closing->entered) AsyncScope::Leave(env);
    if (--env->host.depth == 0 && env->exception.IsEmpty()) {
      env->host.RunFromLoop("addon.callback", [] {});
    }
    return napi_ok;
  });
}
