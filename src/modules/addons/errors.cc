// Node-API: statuses, errors and exceptions.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

// By status. Addons pass these on as the messages of their errors, which programs match.
constexpr std::array<const char*, napi_cannot_run_js + 1> kStatusTexts = {
    nullptr,
    "Invalid argument",
    "An object was expected",
    "A string was expected",
    "A string or symbol was expected",
    "A function was expected",
    "A number was expected",
    "A boolean was expected",
    "An array was expected",
    "Unknown failure",
    "An exception is pending",
    "The async work item was cancelled",
    "napi_escape_handle already called on scope",
    "Invalid handle scope usage",
    "Invalid callback scope usage",
    "Thread-safe function queue is full",
    "Thread-safe function handle is closing",
    "A bigint was expected",
    "A date was expected",
    "An arraybuffer was expected",
    "A detachable arraybuffer was expected",
    "Main thread would deadlock",
    "External buffers are not allowed",
    "Cannot run JavaScript",
};

using MakeError = v8::Local<v8::Value> (*)(v8::Local<v8::String>, v8::Local<v8::Value>);

napi_status Create(napi_env env, napi_value code, napi_value message, napi_value* result,
                   MakeError make) {
  return Plain(env, {message, result}, [&] {
    if (!ToLocal(message)->IsString() || (code != nullptr && !ToLocal(code)->IsString())) {
      return napi_string_expected;
    }
    const auto error = make(ToLocal<v8::String>(message), {}).As<v8::Object>();
    if (error.IsEmpty()) return napi_generic_failure;
    const v8::Local<v8::String> key = gyre::bind::Intern(env->isolate, "code");
    if (code != nullptr &&
        error->CreateDataProperty(env->context(), key, ToLocal(code)).IsNothing()) {
      return napi_generic_failure;
    }
    return Give(result, error);
  });
}

napi_status Throw(napi_env env, const char* code, const char* message, MakeError make) {
  return Scripted(env, {message}, [&] {
    napi_value code_value = nullptr;
    napi_value text = nullptr;
    napi_value error = nullptr;
    if (code != nullptr) napi_create_string_utf8(env, code, NAPI_AUTO_LENGTH, &code_value);
    napi_create_string_utf8(env, message, NAPI_AUTO_LENGTH, &text);
    const napi_status status = Create(env, code_value, text, &error, make);
    return status == napi_ok ? napi_throw(env, error) : status;
  });
}

std::string TextOf(const char* text, size_t length) {
  if (text == nullptr) return "";
  return length == NAPI_AUTO_LENGTH ? std::string(text) : std::string(text, length);
}

}  // namespace

napi_status napi_get_last_error_info(napi_env env, const napi_extended_error_info** result) {
  // The one function that leaves the last status as it is.
  if (env == nullptr || result == nullptr) return Basic(env, {}, [] { return napi_invalid_arg; });
  env->last_error.error_message = kStatusTexts[env->last_error.error_code];
  return Give(result, &env->last_error);
}

napi_status napi_create_error(napi_env env, napi_value code, napi_value msg, napi_value* result) {
  return Create(env, code, msg, result, v8::Exception::Error);
}

napi_status napi_create_type_error(napi_env env, napi_value code, napi_value msg,
                                   napi_value* result) {
  return Create(env, code, msg, result, v8::Exception::TypeError);
}

napi_status napi_create_range_error(napi_env env, napi_value code, napi_value msg,
                                    napi_value* result) {
  return Create(env, code, msg, result, v8::Exception::RangeError);
}

napi_status node_api_create_syntax_error(napi_env env, napi_value code, napi_value msg,
                                         napi_value* result) {
  return Create(env, code, msg, result, v8::Exception::SyntaxError);
}

napi_status napi_throw(napi_env env, napi_value error) {
  return Scripted(env, {error}, [&] {
    env->exception.Reset(env->isolate, ToLocal(error));
    return napi_ok;
  });
}

napi_status napi_throw_error(napi_env env, const char* code, const char* msg) {
  return Throw(env, code, msg, v8::Exception::Error);
}

napi_status napi_throw_type_error(napi_env env, const char* code, const char* msg) {
  return Throw(env, code, msg, v8::Exception::TypeError);
}

napi_status napi_throw_range_error(napi_env env, const char* code, const char* msg) {
  return Throw(env, code, msg, v8::Exception::RangeError);
}

napi_status node_api_throw_syntax_error(napi_env env, const char* code, const char* msg) {
  return Throw(env, code, msg, v8::Exception::SyntaxError);
}

napi_status napi_is_error(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsNativeError);
}

napi_status napi_is_exception_pending(napi_env env, bool* result) {
  return Plain(env, {result}, [&] { return Give(result, !env->exception.IsEmpty()); });
}

napi_status napi_get_and_clear_last_exception(napi_env env, napi_value* result) {
  return Plain(env, {result}, [&] {
    if (env->exception.IsEmpty()) return Give(result, v8::Undefined(env->isolate));
    Give(result, env->exception.Get(env->isolate));
    env->exception.Reset();
    return napi_ok;
  });
}

napi_status napi_fatal_exception(napi_env env, napi_value err) {
  return Scripted(env, {err}, [&] {
    env->host.Ask(Host::kReportUncaught, {ToLocal(err)});
    return napi_ok;
  });
}

void napi_fatal_error(const char* location, size_t location_len, const char* message,
                      size_t message_len) {
  std::fprintf(stderr, "FATAL ERROR: %s %s\n", TextOf(location, location_len).c_str(),
               TextOf(message, message_len).c_str());
  std::abort();
}
