// What Buffer cannot do quickly in JavaScript: text, comparison and search. Every range is clamped
// to its bytes, since a script can lie to lib/ about a length.

#include <simdutf_c.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/utf8.h"

namespace gyre {
namespace {

using Text = v8::Local<v8::String>;
// Empty when the string would be longer than V8 allows.
using MaybeText = std::optional<Text>;

constexpr size_t kMaxTextLength = v8::String::kMaxLength;
constexpr uint64_t kHighBits = 0x8080808080808080;

Bytes Window(Bytes bytes, size_t offset, size_t size) {
  const Bytes rest = bytes.subspan(std::min(offset, bytes.size()));
  return rest.first(std::min(size, rest.size()));
}

Bytes Between(Bytes bytes, size_t start, size_t end) {
  return Window(bytes, start, end > start ? end - start : 0);
}

char* AsChars(Bytes bytes) { return reinterpret_cast<char*>(bytes.data()); }

// Null at an odd address.
uint16_t* AsUnits(Bytes bytes) {
  const bool is_even = reinterpret_cast<uintptr_t>(bytes.data()) % 2 == 0;
  return is_even ? reinterpret_cast<uint16_t*>(bytes.data()) : nullptr;
}

MaybeText IfMade(v8::MaybeLocal<v8::String> maybe) {
  Text text;
  return maybe.ToLocal(&text) ? MaybeText(text) : std::nullopt;
}

bool IsAscii(Bytes bytes) { return simdutf_validate_ascii(AsChars(bytes), bytes.size()); }

bool IsUtf8(Bytes bytes) { return simdutf_validate_utf8(AsChars(bytes), bytes.size()); }

int32_t MaxStringLength() { return v8::String::kMaxLength; }

uint32_t Utf8Length(v8::Isolate* isolate, Text text) { return text->Utf8LengthV2(isolate); }

// Gives the bytes written, and puts the UTF-16 units read in `count`, a Uint32Array.
uint32_t EncodeInto(v8::Isolate* isolate, Text text, Bytes target, Bytes count) {
  size_t read = 0;
  const size_t written = bind::WriteUtf8(isolate, text, {AsChars(target), target.size()}, &read);
  const auto units = static_cast<uint32_t>(read);
  if (count.size() == sizeof(units)) std::memcpy(count.data(), &units, sizeof(units));
  return written;
}

uint32_t WriteUtf8(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  return EncodeInto(isolate, text, Window(bytes, offset, room), {});
}

uint32_t WriteLatin1(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  const Bytes target = Window(bytes, offset, std::min<size_t>(room, text->Length()));
  if (!target.empty()) text->WriteOneByteV2(isolate, 0, target.size(), target.data());
  return target.size();
}

void WriteUnits(v8::Isolate* isolate, Text text, size_t length, uint16_t* units) {
  const v8::String::ValueView view(isolate, text);
  if (view.is_one_byte()) {
    simdutf_convert_latin1_to_utf16le(reinterpret_cast<const char*>(view.data8()), length,
                                      reinterpret_cast<char16_t*>(units));
  } else {
    std::copy_n(view.data16(), length, units);
  }
}

uint32_t WriteUtf16(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  const Bytes target = Window(bytes, offset, room);
  const size_t length = std::min<size_t>(target.size() / 2, text->Length());
  if (length == 0) return 0;
  if (uint16_t* units = AsUnits(target)) {
    WriteUnits(isolate, text, length, units);
  } else {
    std::vector<uint16_t> aligned(length);
    WriteUnits(isolate, text, length, aligned.data());
    std::memcpy(target.data(), aligned.data(), length * 2);
  }
  return length * 2;
}

MaybeText ReadUtf8(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  return IfMade(bind::ReadUtf8(isolate, {AsChars(source), source.size()}));
}

MaybeText ReadLatin1(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() > kMaxTextLength) return std::nullopt;
  return IfMade(v8::String::NewFromOneByte(isolate, source.data(), v8::NewStringType::kNormal,
                                           static_cast<int>(source.size())));
}

MaybeText ReadAscii(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() > kMaxTextLength || IsAscii(source)) {
    return ReadLatin1(isolate, bytes, start, end);
  }
  const size_t count = (source.size() / sizeof(uint64_t)) + 1;
  const auto words = std::make_unique_for_overwrite<uint64_t[]>(count);
  words[count - 1] = 0;
  std::memcpy(words.get(), source.data(), source.size());
  for (size_t i = 0; i < count; ++i) words[i] &= ~kHighBits;
  return ReadLatin1(isolate, {reinterpret_cast<uint8_t*>(words.get()), source.size()}, 0,
                    source.size());
}

MaybeText ReadUtf16(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() / 2 > kMaxTextLength) return std::nullopt;
  const size_t length = source.size() / 2;
  std::vector<uint16_t> aligned(AsUnits(source) == nullptr ? length : 0);
  if (!aligned.empty()) std::memcpy(aligned.data(), source.data(), length * 2);
  const uint16_t* units = aligned.empty() ? AsUnits(source) : aligned.data();
  // V8 would narrow such text too, but a character at a time.
  if (length > 0) {
    const auto latin1 = std::make_unique_for_overwrite<char[]>(length);
    if (simdutf_convert_utf16le_to_latin1(reinterpret_cast<const char16_t*>(units), length,
                                          latin1.get()) == length) {
      return ReadLatin1(isolate, {reinterpret_cast<uint8_t*>(latin1.get()), length}, 0, length);
    }
  }
  return IfMade(v8::String::NewFromTwoByte(isolate, units, v8::NewStringType::kNormal,
                                           static_cast<int>(length)));
}

void Copy(Bytes source, size_t from, Bytes target, size_t to, size_t size) {
  source = Window(source, from, size);
  target = Window(target, to, source.size());
  if (!target.empty()) std::memmove(target.data(), source.data(), target.size());
}

int32_t Compare(Bytes a, Bytes b) {
  const int order =
      std::string_view(AsChars(a), a.size()).compare(std::string_view(AsChars(b), b.size()));
  return std::clamp(order, -1, 1);
}

// Looks for the first byte, with vector instructions, for as long as that is rare. Then memmem
// takes over, whose time is linear whatever the bytes are.
const uint8_t* FindFirst(Bytes bytes, Bytes needle) {
  constexpr ptrdiff_t kBytesPerMiss = 64;
  const uint8_t* at = bytes.data();
  const uint8_t* end = at + bytes.size();
  const auto size = static_cast<ptrdiff_t>(needle.size());
  for (ptrdiff_t spent = 0; end - at >= size && spent <= at - bytes.data() + kBytesPerMiss; ++at) {
    at = static_cast<const uint8_t*>(std::memchr(at, needle[0], end - at - size + 1));
    if (at == nullptr || std::memcmp(at, needle.data(), size) == 0) return at;
    spent += kBytesPerMiss + size;
  }
  return static_cast<const uint8_t*>(memmem(at, end - at, needle.data(), size));
}

// The last that begins among the first `count` bytes.
const uint8_t* FindLast(const uint8_t* bytes, size_t count, Bytes needle) {
  while (const auto* at = static_cast<const uint8_t*>(memrchr(bytes, needle[0], count))) {
    if (std::memcmp(at, needle.data(), needle.size()) == 0) return at;
    count = at - bytes;
  }
  return nullptr;
}

// Where a match that ends by `stop` begins: the first from `start` on, or the last up to it.
double Find(Bytes bytes, Bytes needle, size_t start, size_t stop, bool forward) {
  bytes = Window(bytes, 0, stop);
  if (needle.empty() || needle.size() > bytes.size()) return -1;
  const uint8_t* match =
      forward ? FindFirst(Between(bytes, start, stop), needle)
              : FindLast(bytes.data(), std::min(start, bytes.size() - needle.size()) + 1, needle);
  return match == nullptr ? -1 : static_cast<double>(match - bytes.data());
}

double FindByte(Bytes bytes, uint8_t byte, size_t start, size_t stop, bool forward) {
  return Find(bytes, Bytes(&byte, 1), start, stop, forward);
}

constexpr Binding kFunctions[] = {
    Bind<&IsAscii>("isAscii"),
    Bind<&IsUtf8>("isUtf8"),
    Bind<&MaxStringLength>("maxStringLength"),
    Bind<&Utf8Length>("utf8Length"),
    Bind<&EncodeInto>("encodeInto"),
    Bind<&WriteUtf8>("writeUtf8"),
    Bind<&WriteLatin1>("writeLatin1"),
    Bind<&WriteUtf16>("writeUtf16"),
    Bind<&ReadUtf8>("readUtf8"),
    Bind<&ReadLatin1>("readLatin1"),
    Bind<&ReadAscii>("readAscii"),
    Bind<&ReadUtf16>("readUtf16"),
    Bind<&Copy>("copy"),
    Bind<&Compare>("compare"),
    Bind<&Find>("find"),
    Bind<&FindByte>("findByte"),
};
const Facility kBuffer("buffer", kFunctions);

}  // namespace
}  // namespace gyre
