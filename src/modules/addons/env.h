// One load of one addon in one runtime, and the frame that every Node-API function has. An
// exception waits here while the addon's code runs, and is thrown when that returns. The Host owns
// it. Loop thread only.

#ifndef GYRE_SRC_MODULES_ADDONS_ENV_H_
#define GYRE_SRC_MODULES_ADDONS_ENV_H_

#include <v8-context.h>
#include <v8-exception.h>
#include <v8-object.h>

#include <initializer_list>
#include <string>

#include "absl/functional/function_ref.h"
#include "src/base/intrusive_list.h"
#include "src/modules/addons/api.h"
#include "src/modules/addons/host.h"
#include "src/modules/addons/reference.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the API's name.
struct napi_env__ {
  napi_env__(gyre::addons::Host& host, std::string url, int32_t version);
  napi_env__(const napi_env__&) = delete;
  napi_env__& operator=(const napi_env__&) = delete;
  ~napi_env__();

  // Runs some of the addon's code. Returns the exception that it left, if any.
  v8::Local<v8::Value> RunAddon(absl::FunctionRef<void()> code);
  // The same where no script is there to catch: the exception is an uncaught one.
  void RunAddonAndReport(absl::FunctionRef<void()> code,
                         gyre::addons::Host::Service report = gyre::addons::Host::kReportUncaught);

  void FinalizeDue();
  void FinalizeAll();

  v8::Local<v8::Context> context() const { return host.runtime().context(); }

  gyre::addons::Host& host;
  v8::Isolate* const isolate;
  const std::string url;
  const int32_t version;

  napi_extended_error_info last_error = {};
  v8::Global<v8::Value> exception;
  gyre::addons::Finalizer instance_data;
  int open_handle_scopes = 0;
  int open_callback_scopes = 0;
  bool collecting = false;  // A finalizer is running inside the collector.
  bool closing = false;

  // Every reference is in one of these.
  gyre::IntrusiveList<gyre::addons::Reference> without_finalizer;
  gyre::IntrusiveList<gyre::addons::Reference> with_finalizer;
  gyre::IntrusiveList<gyre::addons::Reference> due;
};

namespace gyre::addons {

using Env = napi_env__;
using Body = absl::FunctionRef<napi_status()>;

// A pointer that must not be null, or a condition that must hold, for the arguments to be valid.
struct Needed {
  template <typename T>
  Needed(T value) : met(static_cast<bool>(value)) {}  // NOLINT(google-explicit-constructor)
  bool met;
};
using Needs = std::initializer_list<Needed>;

// Each of these checks `env` and `needs`, runs the body and records its status.
// For a function that leaves V8's heap alone.
napi_status Basic(napi_env env, Needs needs, Body body);
// For one that uses the heap but runs no script and throws nothing.
napi_status Plain(napi_env env, Needs needs, Body body);
// For the rest. It refuses to start while an exception waits, and keeps the one that V8 throws.
napi_status Scripted(napi_env env, Needs needs, Body body);

// Stores a result, unless the addon passed null for it.
template <typename T, typename Value>
  requires std::convertible_to<Value, T>
napi_status Give(T* result, Value value) {
  if (result != nullptr) *result = value;
  return napi_ok;
}

template <typename T>
napi_status Give(napi_value* result, v8::Local<T> value) {
  return Give(result, FromLocal(value));
}

template <typename T>
napi_status Give(napi_value* result, v8::MaybeLocal<T> value) {
  return value.IsEmpty() ? napi_generic_failure : Give(result, value.ToLocalChecked());
}

inline napi_status Give(bool* result, v8::Maybe<bool> value) {
  return value.IsNothing() ? napi_generic_failure : Give(result, value.FromJust());
}

inline napi_status Succeeded(v8::Maybe<bool> outcome) {
  return outcome.FromMaybe(false) ? napi_ok : napi_generic_failure;
}

// All of a napi_is_* function.
inline napi_status Is(napi_env env, napi_value value, bool* result,
                      bool (v8::Value::*test)() const) {
  return Plain(env, {value, result}, [&] { return Give(result, (*ToLocal(value)->*test)()); });
}

// Scripted(), for a function whose subject is first converted to an object.
napi_status WithObject(napi_env env, napi_value object, Needs needs,
                       absl::FunctionRef<napi_status(v8::Local<v8::Object>)> body);

// `text` may end at a NUL, if `length` is NAPI_AUTO_LENGTH.
v8::MaybeLocal<v8::String> NewName(napi_env env, const char* text,
                                   size_t length = NAPI_AUTO_LENGTH);

}  // namespace gyre::addons

#endif  // GYRE_SRC_MODULES_ADDONS_ENV_H_
