#include "src/modules/addons/env.h"

#include <algorithm>
#include <climits>
#include <ranges>
#include <utility>

namespace {

[[noreturn]] void Misused(const char* message) {
  napi_fatal_error(nullptr, 0, message, NAPI_AUTO_LENGTH);
}

}  // namespace

napi_env__::napi_env__(gyre::addons::Host& host, std::string url, int32_t version)
    : host(host), isolate(host.runtime().isolate()), url(std::move(url)), version(version) {}

napi_env__::~napi_env__() {
  for (const auto* list : {&without_finalizer, &with_finalizer, &due}) {
    for (const gyre::addons::Reference* reference : list->ToVector()) delete reference;
  }
}

v8::Local<v8::Value> napi_env__::RunAddon(absl::FunctionRef<void()> code) {
  const std::pair scopes(open_handle_scopes, open_callback_scopes);
  last_error = {};
  ++host.depth;
  code();
  --host.depth;
  if (scopes != std::pair(open_handle_scopes, open_callback_scopes)) {
    Misused("A native addon returned without closing a scope that it had opened");
  }
  if (exception.IsEmpty()) return {};
  const v8::Local<v8::Value> error = exception.Get(isolate);
  exception.Reset();
  const bool can_throw = host.runtime().can_call_js() && !isolate->IsExecutionTerminating();
  return can_throw ? error : v8::Local<v8::Value>();
}

void napi_env__::RunAddonAndReport(absl::FunctionRef<void()> code,
                                   gyre::addons::Host::Service report) {
  const v8::HandleScope scope(isolate);
  const v8::Local<v8::Value> error = RunAddon(code);
  if (!error.IsEmpty()) host.Ask(report, {error});
}

void napi_env__::FinalizeDue() {
  while (!due.empty()) due.front().Finalize();
}

// Newest first, since what is made later may depend on what was made before.
void napi_env__::FinalizeAll() {
  closing = true;
  while (!due.empty() || !with_finalizer.empty() || instance_data.callback != nullptr) {
    for (gyre::addons::Reference* reference : with_finalizer.ToVector() | std::views::reverse) {
      reference->MakeDue();
    }
    if (due.empty()) {
      const gyre::addons::Finalizer last = instance_data;
      instance_data.callback = nullptr;
      RunAddonAndReport([&] { last.Run(this); });
    }
    FinalizeDue();
  }
}

namespace gyre::addons {
namespace {

bool AreMet(Needs needs) { return std::ranges::all_of(needs, &Needed::met); }

}  // namespace

napi_status Basic(napi_env env, Needs needs, Body body) {
  if (env == nullptr) return napi_invalid_arg;
  const napi_status status = AreMet(needs) ? body() : napi_invalid_arg;
  env->last_error = {.error_code = status};
  return status;
}

napi_status Plain(napi_env env, Needs needs, Body body) {
  if (env != nullptr && env->collecting) {
    Misused(
        "Finalizer is calling a function that may affect GC state. An addon that is built with "
        "NAPI_EXPERIMENTAL must put such work off with node_api_post_finalizer.");
  }
  return Basic(env, needs, body);
}

napi_status Scripted(napi_env env, Needs needs, Body body) {
  return Plain(env, {}, [&] {
    if (!env->exception.IsEmpty()) return napi_pending_exception;
    if (!env->host.runtime().can_call_js() || env->isolate->IsExecutionTerminating()) {
      return env->version >= 10 ? napi_cannot_run_js : napi_pending_exception;
    }
    if (!AreMet(needs)) return napi_invalid_arg;
    const v8::TryCatch try_catch(env->isolate);
    const napi_status status = body();
    if (!try_catch.HasCaught()) return status;
    if (!try_catch.HasTerminated()) env->exception.Reset(env->isolate, try_catch.Exception());
    return status == napi_ok || status == napi_generic_failure ? napi_pending_exception : status;
  });
}

napi_status WithObject(napi_env env, napi_value object, Needs needs,
                       absl::FunctionRef<napi_status(v8::Local<v8::Object>)> body) {
  return Scripted(env, {object, AreMet(needs)}, [&] {
    v8::Local<v8::Object> converted;
    if (!ToLocal(object)->ToObject(env->context()).ToLocal(&converted)) return napi_object_expected;
    return body(converted);
  });
}

v8::MaybeLocal<v8::String> NewName(napi_env env, const char* text, size_t length) {
  if (length != NAPI_AUTO_LENGTH && length > INT_MAX) return {};
  return v8::String::NewFromUtf8(env->isolate, text, v8::NewStringType::kInternalized,
                                 static_cast<int>(length));
}

}  // namespace gyre::addons

using gyre::addons::Basic;
using gyre::addons::Give;

napi_status napi_get_version(napi_env env, uint32_t* result) {
  return Basic(env, {result}, [&] { return Give(result, gyre::addons::kNewestVersion); });
}

napi_status napi_set_instance_data(napi_env env, void* data, napi_finalize finalize_cb,
                                   void* finalize_hint) {
  return Basic(env, {}, [&] {
    env->instance_data = {.callback = finalize_cb, .data = data, .hint = finalize_hint};
    return napi_ok;
  });
}

napi_status napi_get_instance_data(napi_env env, void** data) {
  return Basic(env, {data}, [&] { return Give(data, env->instance_data.data); });
}

napi_status node_api_get_module_file_name(napi_env env, const char** result) {
  return Basic(env, {result}, [&] { return Give(result, env->url.c_str()); });
}

napi_status napi_get_uv_event_loop(napi_env env, uv_loop_t** loop) {
  return Basic(env, {loop}, [&] { return Give(loop, env->host.runtime().loop().uv()); });
}
