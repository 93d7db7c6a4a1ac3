// The entry of the addon that calls every Node-API function, and the workings of expose.h.

#include <cstdio>
#include <cstdlib>

#include "test/addon/expose.h"

namespace addon {
namespace {

napi_value NullMark(napi_env env) {
  napi_value mark = nullptr;
  node_api_symbol_for(env, "NULL", NAPI_AUTO_LENGTH, &mark);
  return mark;
}

void Append(napi_env env, napi_value list, napi_value item) {
  uint32_t length = 0;
  napi_get_array_length(env, list, &length);
  napi_set_element(env, list, length, item != nullptr ? item : NullMark(env));
}

}  // namespace

Call::Call(napi_env env, napi_callback_info info) : env(env) {
  size_t count = inputs_.size();
  napi_get_cb_info(env, info, &count, inputs_.data(), nullptr, nullptr);
}

napi_value Call::Next() {
  napi_value input = inputs_.at(taken_++);
  bool is_null = false;
  napi_strict_equals(env, input, NullMark(env), &is_null);
  return is_null ? nullptr : input;
}

double Call::NextNumber() {
  double number = 0;
  napi_get_value_double(env, Next(), &number);
  return number;
}

uint64_t Call::NextWord() {
  napi_value input = Next();
  int64_t word = 0;
  bool lossless = false;
  if (napi_get_value_bigint_int64(env, input, &word, &lossless) != napi_ok) {
    napi_get_value_int64(env, input, &word);
  }
  return word;
}

void* Call::NextBytes() {
  napi_value input = Next();
  void* bytes = nullptr;
  size_t length = 0;
  if (napi_get_value_string_utf8(env, input, nullptr, 0, &length) == napi_ok) {
    std::vector<char>& text = texts_.emplace_back(length + 1);
    napi_get_value_string_utf8(env, input, text.data(), text.size(), &length);
    return text.data();
  }
  napi_get_typedarray_info(env, input, nullptr, nullptr, &bytes, nullptr, nullptr);
  return bytes;
}

napi_value* Call::NextList() {
  napi_value input = Next();
  uint32_t length = 0;
  napi_get_array_length(env, input, &length);
  std::vector<napi_value>& list = lists_.emplace_back(length);
  for (uint32_t i = 0; i < length; ++i) napi_get_element(env, input, i, &list[i]);
  return list.data();
}

void Call::Finish(napi_status status) {
  const napi_extended_error_info* last = nullptr;
  napi_get_last_error_info(env, &last);
  const char* text = last->error_message;
  bool threw = false;
  napi_value exception = nullptr;
  napi_value exceptions = nullptr;
  napi_is_exception_pending(env, &threw);
  napi_get_and_clear_last_exception(env, &exception);
  napi_create_array(env, &exceptions);
  if (threw) Append(env, exceptions, exception);
  napi_create_array(env, &result);
  AddNumber(status);
  Add(NewText(env, text != nullptr ? text : ""));
  Add(exceptions);
}

void Call::Add(napi_value output) const { Append(env, result, output); }

void Call::AddNumber(double output) const {
  napi_value value = nullptr;
  napi_create_double(env, output, &value);
  Add(value);
}

void Call::AddWord(uint64_t output, bool is_signed) const {
  napi_value value = nullptr;
  if (is_signed) {
    napi_create_bigint_int64(env, static_cast<int64_t>(output), &value);
  } else {
    napi_create_bigint_uint64(env, output, &value);
  }
  Add(value);
}

Group::Group(napi_env env, napi_value exports, const char* name) : env_(env) {
  napi_create_object(env, &object_);
  napi_set_named_property(env, exports, name, object_);
}

void Group::Add(const char* name, napi_callback callback, void* data) {
  napi_value function = nullptr;
  napi_create_function(env_, name, NAPI_AUTO_LENGTH, callback, data, &function);
  napi_set_named_property(env_, object_, name, function);
}

napi_value NewText(napi_env env, const char* text) {
  napi_value value = nullptr;
  napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value);
  return value;
}

void Print(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void FinalizeWithoutEnv(void* /*data*/, void* hint) {
  Print("finalized " + std::to_string(reinterpret_cast<uintptr_t>(hint)));
}

void Finalize(napi_env /*env*/, void* data, void* hint) { FinalizeWithoutEnv(data, hint); }

}  // namespace addon

extern "C" {

NAPI_MODULE_EXPORT int32_t node_api_module_get_api_version_v1() {
  const char* wanted = std::getenv("ADDON_VERSION");
  return wanted != nullptr ? static_cast<int32_t>(std::strtol(wanted, nullptr, 10)) : 10;
}

NAPI_MODULE_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  addon::ExposeValues({env, exports, "values"});
  addon::ExposeObjects({env, exports, "objects"});
  addon::ExposeBuffers({env, exports, "buffers"});
  addon::ExposeErrors({env, exports, "errors"});
  addon::ExposeLifetimes({env, exports, "lifetimes"});
  addon::ExposeLoop({env, exports, "loop"});
  return nullptr;
}
}
