// Node-API: strings.

#include <v8-primitive.h>

#include <algorithm>
#include <climits>
#include <string>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

using Kind = v8::NewStringType;

v8::MaybeLocal<v8::String> FromLatin1(v8::Isolate* isolate, const char* text, Kind kind, int size) {
  return v8::String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t*>(text), kind, size);
}

v8::MaybeLocal<v8::String> FromUtf16(v8::Isolate* isolate, const char16_t* text, Kind kind,
                                     int size) {
  return v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(text), kind, size);
}

template <typename Char, typename Make>
napi_status WithText(napi_env env, const Char* text, size_t length, napi_value* result, Make make) {
  const bool fits = length == NAPI_AUTO_LENGTH || length <= INT_MAX;
  return Plain(env, {text != nullptr || length == 0, result, fits}, [&] {
    if (length == NAPI_AUTO_LENGTH) length = std::char_traits<Char>::length(text);
    return length > INT_MAX ? napi_generic_failure : Give(result, make(length));
  });
}

template <typename Char, typename Decode>
napi_status Copy(napi_env env, const Char* text, size_t length, napi_value* result, Kind kind,
                 Decode decode) {
  return WithText(env, text, length, result, [&](size_t size) {
    return decode(env->isolate, text, kind, static_cast<int>(size));
  });
}

template <typename Resource, typename Unit>
class LentText final : public Resource {
 public:
  LentText(napi_env env, Finalizer finalizer, size_t length)
      : loan_(env, finalizer), data_(static_cast<const Unit*>(finalizer.data)), length_(length) {}

  const Unit* data() const override { return data_; }
  size_t length() const override { return length_; }

 private:
  Loan loan_;
  const Unit* data_;
  size_t length_;
};

template <typename Unit, typename Char, typename Resource>
napi_status Lend(napi_env env, Char* text, size_t length, Finalizer finalizer, napi_value* result,
                 bool* copied, v8::MaybeLocal<v8::String> (*adopt)(v8::Isolate*, Resource*)) {
  static constexpr Char kNothing = 0;
  // V8 wants an address even for no text.
  finalizer.data = text != nullptr ? text : const_cast<Char*>(&kNothing);
  if (text == nullptr) finalizer.callback = nullptr;
  Give(copied, false);
  return WithText(env, text, length, result, [&](size_t size) -> v8::MaybeLocal<v8::String> {
    if (size > v8::String::kMaxLength) return {};
    return adopt(env->isolate, new LentText<Resource, Unit>(env, finalizer, size));
  });
}

// With no buffer, gives the whole length. Otherwise writes what fits before a NUL.
template <typename Char, typename Measure, typename Write>
napi_status Read(napi_env env, napi_value value, Char* buffer, size_t capacity, size_t* result,
                 Measure measure, Write write) {
  return Plain(env, {value}, [&] {
    if (!ToLocal(value)->IsString()) return napi_string_expected;
    const auto text = ToLocal<v8::String>(value);
    if (buffer == nullptr)
      return result != nullptr ? Give(result, measure(text)) : napi_invalid_arg;
    if (capacity == 0) return Give(result, 0);
    const size_t written = write(text, capacity - 1);
    buffer[written] = 0;
    return Give(result, written);
  });
}

size_t UnitsIn(v8::Local<v8::String> text) { return text->Length(); }

}  // namespace

napi_status napi_create_string_latin1(napi_env env, const char* str, size_t length,
                                      napi_value* result) {
  return Copy(env, str, length, result, Kind::kNormal, FromLatin1);
}

napi_status napi_create_string_utf8(napi_env env, const char* str, size_t length,
                                    napi_value* result) {
  return Copy(env, str, length, result, Kind::kNormal, v8::String::NewFromUtf8);
}

napi_status napi_create_string_utf16(napi_env env, const char16_t* str, size_t length,
                                     napi_value* result) {
  return Copy(env, str, length, result, Kind::kNormal, FromUtf16);
}

napi_status node_api_create_property_key_latin1(napi_env env, const char* str, size_t length,
                                                napi_value* result) {
  return Copy(env, str, length, result, Kind::kInternalized, FromLatin1);
}

napi_status node_api_create_property_key_utf8(napi_env env, const char* str, size_t length,
                                              napi_value* result) {
  return Copy(env, str, length, result, Kind::kInternalized, v8::String::NewFromUtf8);
}

napi_status node_api_create_property_key_utf16(napi_env env, const char16_t* str, size_t length,
                                               napi_value* result) {
  return Copy(env, str, length, result, Kind::kInternalized, FromUtf16);
}

napi_status node_api_create_external_string_latin1(napi_env env, char* str, size_t length,
                                                   napi_finalize finalize_callback,
                                                   void* finalize_hint, napi_value* result,
                                                   bool* copied) {
  return Lend<char>(env, str, length, {.callback = finalize_callback, .hint = finalize_hint},
                    result, copied, v8::String::NewExternalOneByte);
}

napi_status node_api_create_external_string_utf16(napi_env env, char16_t* str, size_t length,
                                                  napi_finalize finalize_callback,
                                                  void* finalize_hint, napi_value* result,
                                                  bool* copied) {
  return Lend<uint16_t>(env, str, length, {.callback = finalize_callback, .hint = finalize_hint},
                        result, copied, v8::String::NewExternalTwoByte);
}

napi_status napi_get_value_string_latin1(napi_env env, napi_value value, char* buf, size_t bufsize,
                                         size_t* result) {
  return Read(env, value, buf, bufsize, result, UnitsIn, [&](auto text, size_t room) {
    const size_t size = std::min(room, UnitsIn(text));
    text->WriteOneByteV2(env->isolate, 0, size, reinterpret_cast<uint8_t*>(buf));
    return size;
  });
}

napi_status napi_get_value_string_utf8(napi_env env, napi_value value, char* buf, size_t bufsize,
                                       size_t* result) {
  auto measure = [&](auto text) { return text->Utf8LengthV2(env->isolate); };
  return Read(env, value, buf, bufsize, result, measure, [&](auto text, size_t room) {
    return text->WriteUtf8V2(env->isolate, buf, room, v8::String::WriteFlags::kReplaceInvalidUtf8);
  });
}

napi_status napi_get_value_string_utf16(napi_env env, napi_value value, char16_t* buf,
                                        size_t bufsize, size_t* result) {
  return Read(env, value, buf, bufsize, result, UnitsIn, [&](auto text, size_t room) {
    const size_t size = std::min(room, UnitsIn(text));
    text->WriteV2(env->isolate, 0, size, reinterpret_cast<uint16_t*>(buf));
    return size;
  });
}
