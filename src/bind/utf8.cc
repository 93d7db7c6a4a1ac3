#include "src/bind/utf8.h"

// The C interface, since the V8 library exports the C++ names of another version.
#include <simdutf_c.h>

#include <memory>
#include <optional>

namespace gyre::bind {
namespace {

constexpr size_t kLongText = 128;
constexpr auto kNormal = v8::NewStringType::kNormal;

v8::MaybeLocal<v8::String> ReadLatin1(v8::Isolate* isolate, const char* data, size_t size) {
  return v8::String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t*>(data), kNormal,
                                    static_cast<int>(size));
}

// Nothing unless the text is well formed and all of it fits.
std::optional<size_t> WriteWhole(const v8::String::ValueView& text, std::span<char> space) {
  const size_t length = text.length();
  if (text.is_one_byte()) {
    const auto* latin1 = reinterpret_cast<const char*>(text.data8());
    if (simdutf_utf8_length_from_latin1(latin1, length) > space.size()) return std::nullopt;
    return simdutf_convert_latin1_to_utf8(latin1, length, space.data());
  }
  const auto* units = reinterpret_cast<const char16_t*>(text.data16());
  if (!simdutf_validate_utf16(units, length) ||
      simdutf_utf8_length_from_utf16(units, length) > space.size()) {
    return std::nullopt;
  }
  return simdutf_convert_valid_utf16_to_utf8(units, length, space.data());
}

}  // namespace

size_t WriteUtf8(v8::Isolate* isolate, v8::Local<v8::String> text, std::span<char> space,
                 size_t* units_read) {
  const size_t length = text->Length();
  if (length >= kLongText && length <= space.size()) {
    if (const auto size = WriteWhole(v8::String::ValueView(isolate, text), space)) {
      if (units_read != nullptr) *units_read = length;
      return *size;
    }
  }
  return text->WriteUtf8V2(isolate, space.data(), space.size(),
                           v8::String::WriteFlags::kReplaceInvalidUtf8, units_read);
}

v8::MaybeLocal<v8::String> ReadUtf8(v8::Isolate* isolate, std::string_view utf8) {
  const char* data = utf8.data();
  const size_t size = utf8.size();
  if (size > v8::String::kMaxLength) return {};
  if (size >= kLongText) {
    if (simdutf_validate_ascii(data, size)) return ReadLatin1(isolate, data, size);
    const auto units = std::make_unique_for_overwrite<uint16_t[]>(size);
    char* latin1 = reinterpret_cast<char*>(units.get());
    const simdutf_result narrowed = simdutf_convert_utf8_to_latin1_with_errors(data, size, latin1);
    if (narrowed.error == SIMDUTF_ERROR_SUCCESS) return ReadLatin1(isolate, latin1, narrowed.count);
    auto* utf16 = reinterpret_cast<char16_t*>(units.get());
    if (const size_t length = simdutf_convert_utf8_to_utf16(data, size, utf16)) {
      return v8::String::NewFromTwoByte(isolate, units.get(), kNormal, static_cast<int>(length));
    }
  }
  return v8::String::NewFromUtf8(isolate, data, kNormal, static_cast<int>(size));
}

}  // namespace gyre::bind
