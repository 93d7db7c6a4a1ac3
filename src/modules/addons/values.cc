// Node-API: primitives other than strings, dates, promises, conversions and scripts.

#include <v8-date.h>
#include <v8-promise.h>
#include <v8-script.h>

#include <climits>
#include <cmath>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

template <typename Make>
napi_status Create(napi_env env, napi_value* result, Make make) {
  return Plain(env, {result}, [&] { return Give(result, make(env->isolate)); });
}

template <typename T, typename Convert>
napi_status GetNumber(napi_env env, napi_value value, T* result, Convert convert) {
  return Plain(env, {value, result}, [&] {
    if (!ToLocal(value)->IsNumber()) return napi_number_expected;
    return Give(result, convert(ToLocal<v8::Number>(value)->Value()));
  });
}

// As `>>> 0` does.
uint32_t LowBits(double number) {
  constexpr double kModulus = 0x1p32;
  if (!std::isfinite(number)) return 0;
  if (std::abs(number) >= kModulus) number = std::fmod(number, kModulus);
  return static_cast<uint32_t>(static_cast<int64_t>(number));
}

int64_t Saturate(double number) {
  constexpr double kBound = 0x1p63;
  if (!std::isfinite(number)) return 0;
  if (number >= kBound) return INT64_MAX;
  return number <= -kBound ? INT64_MIN : static_cast<int64_t>(number);
}

template <typename T>
napi_status GetBigInt(napi_env env, napi_value value, T* result, bool* lossless,
                      T (v8::BigInt::*read)(bool*) const) {
  return Plain(env, {value, result, lossless}, [&] {
    if (!ToLocal(value)->IsBigInt()) return napi_bigint_expected;
    return Give(result, (*ToLocal<v8::BigInt>(value)->*read)(lossless));
  });
}

template <typename T>
napi_status Coerce(napi_env env, napi_value value, napi_value* result, napi_status failure,
                   v8::MaybeLocal<T> (v8::Value::*convert)(v8::Local<v8::Context>) const) {
  return Scripted(env, {value, result}, [&] {
    return Give(result, (*ToLocal(value)->*convert)(env->context())) == napi_ok ? napi_ok : failure;
  });
}

napi_valuetype TypeOf(v8::Local<v8::Value> value) {
  if (value->IsNumber()) return napi_number;
  if (value->IsString()) return napi_string;
  if (value->IsFunction()) return napi_function;
  if (value->IsExternal()) return napi_external;
  if (value->IsObject()) return napi_object;
  if (value->IsBoolean()) return napi_boolean;
  if (value->IsUndefined()) return napi_undefined;
  if (value->IsSymbol()) return napi_symbol;
  return value->IsBigInt() ? napi_bigint : napi_null;
}

// A deferred is a reference to the resolver, so that teardown frees one that was never settled.
napi_status Settle(napi_env env, napi_deferred deferred, napi_value value,
                   decltype(&v8::Promise::Resolver::Resolve) settle) {
  return Scripted(env, {deferred, value}, [&] {
    auto* reference = reinterpret_cast<Reference*>(deferred);
    const auto resolver = reference->value().As<v8::Promise::Resolver>();
    reference->Delete();
    return Succeeded((*resolver->*settle)(env->context(), ToLocal(value)));
  });
}

}  // namespace

napi_status napi_get_undefined(napi_env env, napi_value* result) {
  return Create(env, result, v8::Undefined);
}

napi_status napi_get_null(napi_env env, napi_value* result) {
  return Create(env, result, v8::Null);
}

napi_status napi_get_global(napi_env env, napi_value* result) {
  return Plain(env, {result}, [&] { return Give(result, env->context()->Global()); });
}

napi_status napi_get_boolean(napi_env env, bool value, napi_value* result) {
  return Create(env, result, value ? v8::True : v8::False);
}

napi_status napi_create_double(napi_env env, double value, napi_value* result) {
  return Create(env, result, [&](auto* isolate) { return v8::Number::New(isolate, value); });
}

napi_status napi_create_int32(napi_env env, int32_t value, napi_value* result) {
  return Create(env, result, [&](auto* isolate) { return v8::Integer::New(isolate, value); });
}

napi_status napi_create_uint32(napi_env env, uint32_t value, napi_value* result) {
  return napi_create_double(env, value, result);
}

napi_status napi_create_int64(napi_env env, int64_t value, napi_value* result) {
  return napi_create_double(env, static_cast<double>(value), result);
}

napi_status napi_create_bigint_int64(napi_env env, int64_t value, napi_value* result) {
  return Create(env, result, [&](auto* isolate) { return v8::BigInt::New(isolate, value); });
}

napi_status napi_create_bigint_uint64(napi_env env, uint64_t value, napi_value* result) {
  return Create(env, result,
                [&](auto* isolate) { return v8::BigInt::NewFromUnsigned(isolate, value); });
}

napi_status napi_create_bigint_words(napi_env env, int sign_bit, size_t word_count,
                                     const uint64_t* words, napi_value* result) {
  return Scripted(env, {words, result, word_count <= INT_MAX}, [&] {
    const int count = static_cast<int>(word_count);
    return Give(result, v8::BigInt::NewFromWords(env->context(), sign_bit, count, words));
  });
}

napi_status napi_create_symbol(napi_env env, napi_value description, napi_value* result) {
  return Plain(env, {result}, [&] {
    if (description != nullptr && !ToLocal(description)->IsString()) return napi_string_expected;
    return Give(result, v8::Symbol::New(env->isolate, ToLocal<v8::String>(description)));
  });
}

napi_status node_api_symbol_for(napi_env env, const char* utf8description, size_t length,
                                napi_value* result) {
  return Plain(env, {result}, [&] {
    napi_value key = nullptr;
    const napi_status status = napi_create_string_utf8(env, utf8description, length, &key);
    if (status != napi_ok) return status;
    return Give(result, v8::Symbol::For(env->isolate, ToLocal<v8::String>(key)));
  });
}

napi_status napi_typeof(napi_env env, napi_value value, napi_valuetype* result) {
  return Plain(env, {value, result}, [&] { return Give(result, TypeOf(ToLocal(value))); });
}

napi_status napi_get_value_double(napi_env env, napi_value value, double* result) {
  return GetNumber(env, value, result, [](double number) { return number; });
}

napi_status napi_get_value_int32(napi_env env, napi_value value, int32_t* result) {
  return GetNumber(env, value, result,
                   [](double number) { return static_cast<int32_t>(LowBits(number)); });
}

napi_status napi_get_value_uint32(napi_env env, napi_value value, uint32_t* result) {
  return GetNumber(env, value, result, LowBits);
}

napi_status napi_get_value_int64(napi_env env, napi_value value, int64_t* result) {
  return GetNumber(env, value, result, Saturate);
}

napi_status napi_get_value_bool(napi_env env, napi_value value, bool* result) {
  return Plain(env, {value, result}, [&] {
    if (!ToLocal(value)->IsBoolean()) return napi_boolean_expected;
    return Give(result, ToLocal(value)->IsTrue());
  });
}

napi_status napi_get_value_bigint_int64(napi_env env, napi_value value, int64_t* result,
                                        bool* lossless) {
  return GetBigInt(env, value, result, lossless, &v8::BigInt::Int64Value);
}

napi_status napi_get_value_bigint_uint64(napi_env env, napi_value value, uint64_t* result,
                                         bool* lossless) {
  return GetBigInt(env, value, result, lossless, &v8::BigInt::Uint64Value);
}

napi_status napi_get_value_bigint_words(napi_env env, napi_value value, int* sign_bit,
                                        size_t* word_count, uint64_t* words) {
  return Plain(env, {value, word_count}, [&] {
    if (!ToLocal(value)->IsBigInt()) return napi_bigint_expected;
    const auto number = ToLocal<v8::BigInt>(value);
    if (sign_bit == nullptr && words == nullptr) return Give(word_count, number->WordCount());
    if (sign_bit == nullptr || words == nullptr) return napi_invalid_arg;
    int count = static_cast<int>(std::min<size_t>(*word_count, INT_MAX));
    number->ToWordsArray(sign_bit, &count, words);
    return Give(word_count, count);
  });
}

napi_status napi_coerce_to_bool(napi_env env, napi_value value, napi_value* result) {
  return Scripted(env, {value, result},
                  [&] { return Give(result, ToLocal(value)->ToBoolean(env->isolate)); });
}

napi_status napi_coerce_to_number(napi_env env, napi_value value, napi_value* result) {
  return Coerce(env, value, result, napi_number_expected, &v8::Value::ToNumber);
}

napi_status napi_coerce_to_object(napi_env env, napi_value value, napi_value* result) {
  return Coerce(env, value, result, napi_object_expected, &v8::Value::ToObject);
}

napi_status napi_coerce_to_string(napi_env env, napi_value value, napi_value* result) {
  return Coerce(env, value, result, napi_string_expected, &v8::Value::ToString);
}

napi_status napi_strict_equals(napi_env env, napi_value lhs, napi_value rhs, bool* result) {
  return Scripted(env, {lhs, rhs, result},
                  [&] { return Give(result, ToLocal(lhs)->StrictEquals(ToLocal(rhs))); });
}

napi_status napi_create_date(napi_env env, double time, napi_value* result) {
  return Scripted(env, {result}, [&] { return Give(result, v8::Date::New(env->context(), time)); });
}

napi_status napi_is_date(napi_env env, napi_value value, bool* is_date) {
  return Is(env, value, is_date, &v8::Value::IsDate);
}

napi_status napi_get_date_value(napi_env env, napi_value value, double* result) {
  return Scripted(env, {value, result}, [&] {
    if (!ToLocal(value)->IsDate()) return napi_date_expected;
    return Give(result, ToLocal<v8::Date>(value)->ValueOf());
  });
}

napi_status napi_create_promise(napi_env env, napi_deferred* deferred, napi_value* promise) {
  return Scripted(env, {deferred, promise}, [&] {
    v8::Local<v8::Promise::Resolver> resolver;
    if (!v8::Promise::Resolver::New(env->context()).ToLocal(&resolver)) return napi_generic_failure;
    *deferred =
        reinterpret_cast<napi_deferred>(new Reference(env, resolver, 1, Reference::Owner::kAddon));
    return Give(promise, resolver->GetPromise());
  });
}

napi_status napi_resolve_deferred(napi_env env, napi_deferred deferred, napi_value resolution) {
  return Settle(env, deferred, resolution, &v8::Promise::Resolver::Resolve);
}

napi_status napi_reject_deferred(napi_env env, napi_deferred deferred, napi_value rejection) {
  return Settle(env, deferred, rejection, &v8::Promise::Resolver::Reject);
}

napi_status napi_is_promise(napi_env env, napi_value value, bool* is_promise) {
  return Is(env, value, is_promise, &v8::Value::IsPromise);
}

napi_status napi_run_script(napi_env env, napi_value script, napi_value* result) {
  return Scripted(env, {script, result}, [&] {
    if (!ToLocal(script)->IsString()) return napi_string_expected;
    v8::Local<v8::Script> compiled;
    if (!v8::Script::Compile(env->context(), ToLocal<v8::String>(script)).ToLocal(&compiled)) {
      return napi_generic_failure;
    }
    return Give(result, compiled->Run(env->context()));
  });
}
