#include "src/bind/convert.h"

#include <v8-exception.h>

#include <cmath>
#include <cstdlib>

#include "src/bind/utf8.h"

namespace gyre::bind {
namespace {

constexpr double kMaxSafeInteger = 9007199254740991.0;

v8::Local<v8::String> NewMessage(v8::Isolate* isolate, std::string_view message) {
  constexpr size_t kLongestMessage = 1 << 20;
  message = message.substr(0, kLongestMessage);
  return ToValue(isolate, message).ToLocalChecked().As<v8::String>();
}

template <typename Buffer>
Bytes WholeOf(v8::Local<Buffer> buffer) {
  return {static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()};
}

}  // namespace

void ThrowError(v8::Isolate* isolate, std::string_view message) {
  isolate->ThrowException(v8::Exception::Error(NewMessage(isolate, message)));
}

void ThrowTypeError(v8::Isolate* isolate, std::string_view message) {
  isolate->ThrowException(v8::Exception::TypeError(NewMessage(isolate, message)));
}

void ThrowRangeError(v8::Isolate* isolate, std::string_view message) {
  isolate->ThrowException(v8::Exception::RangeError(NewMessage(isolate, message)));
}

v8::Local<v8::String> Intern(v8::Isolate* isolate, std::string_view text) {
  return v8::String::NewFromUtf8(isolate, text.data(), v8::NewStringType::kInternalized,
                                 static_cast<int>(text.size()))
      .ToLocalChecked();
}

std::string ToUtf8(v8::Isolate* isolate, v8::Local<v8::String> text) {
  if (text.IsEmpty()) return {};  // As V8 gives for a frame or a script with no name.
  std::string utf8(text->Utf8LengthV2(isolate), '\0');
  WriteUtf8(isolate, text, utf8);
  return utf8;
}

std::optional<int64_t> ToInteger(v8::Local<v8::Value> value) {
  if (value->IsInt32()) return value.As<v8::Int32>()->Value();
  if (value->IsNumber()) {
    const double number = value.As<v8::Number>()->Value();
    if (!(std::abs(number) <= kMaxSafeInteger)) return std::nullopt;
    const auto integer = static_cast<int64_t>(number);
    if (static_cast<double>(integer) == number) return integer;
  } else if (value->IsBigInt()) {
    bool lossless = false;
    const int64_t integer = value.As<v8::BigInt>()->Int64Value(&lossless);
    if (lossless) return integer;
  }
  return std::nullopt;
}

std::optional<std::string> FromJs<std::string>::Convert(v8::Isolate* isolate,
                                                        v8::Local<v8::Value> value) {
  if (!value->IsString()) return std::nullopt;
  return ToUtf8(isolate, value.As<v8::String>());
}

std::optional<Bytes> FromJs<Bytes>::Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
  if (value->IsArrayBufferView()) {
    const v8::Local<v8::ArrayBufferView> view = value.As<v8::ArrayBufferView>();
    const size_t length = view->ByteLength();
    if (length == 0) return Bytes();
    return Bytes(static_cast<uint8_t*>(view->Buffer()->Data()) + view->ByteOffset(), length);
  }
  if (value->IsArrayBuffer()) return WholeOf(value.As<v8::ArrayBuffer>());
  if (value->IsSharedArrayBuffer()) return WholeOf(value.As<v8::SharedArrayBuffer>());
  return std::nullopt;
}

std::optional<HeldBytes> FromJs<HeldBytes>::Convert(v8::Isolate* isolate,
                                                    v8::Local<v8::Value> value) {
  const std::optional<Bytes> bytes = FromJs<Bytes>::Convert(isolate, value);
  if (!bytes) return std::nullopt;
  if (value->IsArrayBufferView()) value = value.As<v8::ArrayBufferView>()->Buffer();
  return HeldBytes{.bytes = *bytes,
                   .store = value->IsArrayBuffer()
                                ? value.As<v8::ArrayBuffer>()->GetBackingStore()
                                : value.As<v8::SharedArrayBuffer>()->GetBackingStore()};
}

std::optional<Path> FromJs<Path>::Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
  Path path;
  if (value->IsString()) {
    path.text = ToUtf8(isolate, value.As<v8::String>());
  } else if (const std::optional<Bytes> bytes = FromJs<Bytes>::Convert(isolate, value)) {
    path.text.assign(bytes->begin(), bytes->end());
  } else {
    return std::nullopt;
  }
  if (path.text.find('\0') != std::string::npos) return std::nullopt;
  return path;
}

MaybeValue ToJs<std::string_view>::Convert(v8::Isolate* isolate, std::string_view utf8) {
  v8::Local<v8::String> text;
  if (!ReadUtf8(isolate, utf8).ToLocal(&text)) {
    ThrowRangeError(isolate, "Invalid string length");
    return {};
  }
  return text;
}

MaybeValue ToJs<OwnedBytes>::Convert(v8::Isolate* isolate, OwnedBytes bytes) {
  const size_t size = bytes.size();
  if (size == 0) return v8::ArrayBuffer::New(isolate, 0);
  auto release = [](void* data, size_t /*size*/, void* /*hint*/) { std::free(data); };
  return v8::ArrayBuffer::New(
      isolate, v8::ArrayBuffer::NewBackingStore(bytes.Release(), size, release, nullptr));
}

}  // namespace gyre::bind
