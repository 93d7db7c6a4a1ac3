// Conversions between C++ and JavaScript values: one FromJs and one ToJs for each type.
// FromJs checks and never coerces, so it runs no user code. Isolate thread only.

#ifndef GYRE_SRC_BIND_CONVERT_H_
#define GYRE_SRC_BIND_CONVERT_H_

#include <v8-array-buffer.h>
#include <v8-container.h>
#include <v8-isolate.h>
#include <v8-local-handle.h>
#include <v8-primitive.h>
#include <v8-promise.h>
#include <v8-proxy.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "src/base/owned_bytes.h"
#include "src/base/uv_result.h"

namespace gyre::bind {

// The bytes of a buffer or view. Valid until JavaScript next runs.
using Bytes = std::span<uint8_t>;

// The same, kept allocated for as long as this lives. A script may still shrink a resizable buffer
// and so unmap them. The kernel answers that with EFAULT, but our own code would crash: work that
// touches them later, in user space, must allow for it.
struct HeldBytes {
  Bytes bytes;
  std::shared_ptr<v8::BackingStore> store;
};

// A string (as UTF-8) or bytes, with no NUL in it.
struct Path {
  std::string text;
  const char* c_str() const { return text.c_str(); }
};

void ThrowError(v8::Isolate* isolate, std::string_view message);
void ThrowTypeError(v8::Isolate* isolate, std::string_view message);
void ThrowRangeError(v8::Isolate* isolate, std::string_view message);

// For a property name or other short text of our own.
v8::Local<v8::String> Intern(v8::Isolate* isolate, std::string_view text);
std::string ToUtf8(v8::Isolate* isolate, v8::Local<v8::String> text);

// FromJs<T>::Convert(isolate, value) gives nothing when the value is not a T.
template <typename T>
struct FromJs;

template <>
struct FromJs<bool> {
  static std::optional<bool> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    if (!value->IsBoolean()) return std::nullopt;
    return value->IsTrue();
  }
};

template <>
struct FromJs<double> {
  static std::optional<double> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    if (!value->IsNumber()) return std::nullopt;
    return value.As<v8::Number>()->Value();
  }
};

// A safe integer, or a BigInt that fits.
std::optional<int64_t> ToInteger(v8::Local<v8::Value> value);

template <std::integral T>
struct FromJs<T> {
  static std::optional<T> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    const std::optional<int64_t> integer = ToInteger(value);
    if (!integer || !std::in_range<T>(*integer)) return std::nullopt;
    return static_cast<T>(*integer);
  }
};

template <>
struct FromJs<std::string> {
  static std::optional<std::string> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <>
struct FromJs<Bytes> {
  static std::optional<Bytes> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <>
struct FromJs<HeldBytes> {
  static std::optional<HeldBytes> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <>
struct FromJs<Path> {
  static std::optional<Path> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <typename T>
struct FromJs<v8::Local<T>> {
  static std::optional<v8::Local<T>> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    if (!Matches(value)) return std::nullopt;
    return value.As<T>();
  }

 private:
  static bool Matches(v8::Local<v8::Value> value) {
    if constexpr (std::same_as<T, v8::Value>)
      return true;
    else if constexpr (std::same_as<T, v8::Object>)
      return value->IsObject();
    else if constexpr (std::same_as<T, v8::String>)
      return value->IsString();
    else if constexpr (std::same_as<T, v8::Symbol>)
      return value->IsSymbol();
    else if constexpr (std::same_as<T, v8::Function>)
      return value->IsFunction();
    else if constexpr (std::same_as<T, v8::Array>)
      return value->IsArray();
    else if constexpr (std::same_as<T, v8::Promise>)
      return value->IsPromise();
    else if constexpr (std::same_as<T, v8::Proxy>)
      return value->IsProxy();
    else if constexpr (std::same_as<T, v8::ArrayBuffer>)
      return value->IsArrayBuffer();
    else if constexpr (std::same_as<T, v8::ArrayBufferView>)
      return value->IsArrayBufferView();
    else
      static_assert(sizeof(T*) == 0, "take a Local<Value> and check it");
  }
};

// undefined, null or a missing argument is nullopt.
template <typename T>
struct FromJs<std::optional<T>> {
  static std::optional<std::optional<T>> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
    using Result = std::optional<std::optional<T>>;
    if (value->IsNullOrUndefined()) return Result(std::in_place);
    std::optional<T> converted = FromJs<T>::Convert(isolate, value);
    if (!converted) return std::nullopt;
    return Result(std::in_place, std::move(converted));
  }
};

// Reading an element can run a getter, so lib/ passes arrays of its own making.
template <typename T>
struct FromJs<std::vector<T>> {
  static std::optional<std::vector<T>> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
    if (!value->IsArray()) return std::nullopt;
    const v8::Local<v8::Array> array = value.As<v8::Array>();
    const v8::Local<v8::Context> context = isolate->GetCurrentContext();
    std::vector<T> items;
    for (uint32_t i = 0, length = array->Length(); i < length; ++i) {
      v8::Local<v8::Value> element;
      if (!array->Get(context, i).ToLocal(&element)) return std::nullopt;
      auto item = FromJs<T>::Convert(isolate, element);
      if (!item) return std::nullopt;
      items.push_back(std::move(*item));
    }
    return items;
  }
};

// ToJs<T>::Convert(isolate, value) is empty only when it has thrown.
template <typename T>
struct ToJs;

using MaybeValue = v8::MaybeLocal<v8::Value>;

template <typename T>
MaybeValue ToValue(v8::Isolate* isolate, T&& value) {
  return ToJs<std::decay_t<T>>::Convert(isolate, std::forward<T>(value));
}

template <>
struct ToJs<bool> {
  static MaybeValue Convert(v8::Isolate* isolate, bool value) {
    return v8::Boolean::New(isolate, value);
  }
};

template <typename T>
  requires std::integral<T> || std::floating_point<T> || std::is_enum_v<T>
struct ToJs<T> {
  static MaybeValue Convert(v8::Isolate* isolate, T value) {
    return v8::Number::New(isolate, static_cast<double>(value));
  }
};

template <>
struct ToJs<std::string_view> {
  static MaybeValue Convert(v8::Isolate* isolate, std::string_view utf8);
};
template <>
struct ToJs<std::string> : ToJs<std::string_view> {};
template <>
struct ToJs<const char*> : ToJs<std::string_view> {};
template <>
struct ToJs<char*> : ToJs<std::string_view> {};

// Becomes an ArrayBuffer.
template <>
struct ToJs<OwnedBytes> {
  static MaybeValue Convert(v8::Isolate* isolate, OwnedBytes bytes);
};

template <>
struct ToJs<UvError> {
  static MaybeValue Convert(v8::Isolate* isolate, UvError error) {
    return ToValue(isolate, error.code);
  }
};

template <>
struct ToJs<std::monostate> {
  static MaybeValue Convert(v8::Isolate* isolate, std::monostate /*nothing*/) {
    return v8::Undefined(isolate);
  }
};

template <typename T>
struct ToJs<v8::Local<T>> {
  static MaybeValue Convert(v8::Isolate* /*isolate*/, v8::Local<T> value) { return value; }
};

template <typename T>
struct ToJs<v8::MaybeLocal<T>> {
  static MaybeValue Convert(v8::Isolate* /*isolate*/, v8::MaybeLocal<T> value) {
    return value.FromMaybe(v8::Local<T>());
  }
};

// nullopt becomes undefined.
template <typename T>
struct ToJs<std::optional<T>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::optional<T> value) {
    return value ? ToValue(isolate, std::move(*value)) : v8::Undefined(isolate);
  }
};

template <typename... Ts>
struct ToJs<std::variant<Ts...>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::variant<Ts...> value) {
    return std::visit([isolate](auto& held) { return ToValue(isolate, std::move(held)); }, value);
  }
};

// Vectors, tuples and pairs become arrays.
template <typename T>
struct ToJs<std::vector<T>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::vector<T> items) {
    v8::LocalVector<v8::Value> elements(isolate, items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      if (!ToValue(isolate, std::move(items[i])).ToLocal(&elements[i])) return {};
    }
    return v8::Array::New(isolate, elements.data(), elements.size());
  }
};

template <typename... Ts>
struct ToJs<std::tuple<Ts...>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::tuple<Ts...> items) {
    std::array<v8::Local<v8::Value>, sizeof...(Ts)> elements;
    auto convert = [&](Ts&... item) {
      size_t i = 0;
      return (ToValue(isolate, std::move(item)).ToLocal(&elements[i++]) && ...);
    };
    if (!std::apply(convert, items)) return {};
    return v8::Array::New(isolate, elements.data(), elements.size());
  }
};

template <typename A, typename B>
struct ToJs<std::pair<A, B>> : ToJs<std::tuple<A, B>> {};

}  // namespace gyre::bind

#endif  // GYRE_SRC_BIND_CONVERT_H_
