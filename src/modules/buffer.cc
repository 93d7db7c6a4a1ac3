// What Buffer cannot do quickly in JavaScript: text, comparison and search. Every range is clamped
// to its bytes, since a script can lie to lib/ about a length.

#include <unicode/ustring.h>
#include <unicode/utf8.h>
#include <v8-object.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "src/bind/bind.h"

namespace gyre {
namespace {

using Text = v8::Local<v8::String>;
// Empty when the string would be longer than V8 allows.
using MaybeText = std::optional<Text>;

constexpr size_t kMaxTextLength = v8::String::kMaxLength;
constexpr size_t kLongText = 256;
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

bool IsAscii(Bytes bytes) {
  uint64_t seen = 0;
  size_t at = 0;
  for (uint64_t word = 0; (seen & kHighBits) == 0 && at + sizeof(word) <= bytes.size();
       at += sizeof(word)) {
    std::memcpy(&word, &bytes[at], sizeof(word));
    seen |= word;
  }
  for (; (seen & kHighBits) == 0 && at < bytes.size(); ++at) seen |= bytes[at];
  return (seen & kHighBits) == 0;
}

bool IsUtf8(Bytes bytes) {
  if (IsAscii(bytes)) return true;
  const auto size = static_cast<int64_t>(bytes.size());
  UChar32 code_point = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside the macro of ICU.
  for (int64_t at = 0; at < size && code_point >= 0;) U8_NEXT(bytes.data(), at, size, code_point);
  return code_point >= 0;
}

int32_t MaxStringLength() { return v8::String::kMaxLength; }

uint32_t Utf8Length(v8::Isolate* isolate, Text text) { return text->Utf8LengthV2(isolate); }

// The UTF-16 units read and the bytes written.
std::pair<size_t, size_t> EncodeInto(v8::Isolate* isolate, Text text, Bytes target) {
  size_t read = 0;
  const size_t written = text->WriteUtf8V2(isolate, AsChars(target), target.size(),
                                           v8::String::WriteFlags::kReplaceInvalidUtf8, &read);
  return {read, written};
}

uint32_t WriteUtf8(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  return EncodeInto(isolate, text, Window(bytes, offset, room)).second;
}

uint32_t WriteLatin1(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  const Bytes target = Window(bytes, offset, std::min<size_t>(room, text->Length()));
  if (!target.empty()) text->WriteOneByteV2(isolate, 0, target.size(), target.data());
  return target.size();
}

uint32_t WriteUtf16(v8::Isolate* isolate, Bytes bytes, Text text, size_t offset, size_t room) {
  const Bytes target = Window(bytes, offset, room);
  const size_t length = std::min<size_t>(target.size() / 2, text->Length());
  if (length == 0) return 0;
  if (uint16_t* units = AsUnits(target)) {
    text->WriteV2(isolate, 0, length, units);
  } else {
    std::vector<uint16_t> aligned(length);
    text->WriteV2(isolate, 0, length, aligned.data());
    std::memcpy(target.data(), aligned.data(), length * 2);
  }
  return length * 2;
}

// ICU replaces malformed bytes just as V8 does, and takes one pass where V8 takes two.
MaybeText ReadLongUtf8(v8::Isolate* isolate, Bytes source) {
  constexpr UChar32 kReplacement = 0xfffd;
  const auto size = static_cast<int32_t>(source.size());
  const auto units = std::make_unique_for_overwrite<uint16_t[]>(size);
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(reinterpret_cast<UChar*>(units.get()), size, &length, AsChars(source), size,
                       kReplacement, nullptr, &status);
  if (U_FAILURE(status)) return std::nullopt;
  return IfMade(
      v8::String::NewFromTwoByte(isolate, units.get(), v8::NewStringType::kNormal, length));
}

MaybeText ReadUtf8(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() > kMaxTextLength) return std::nullopt;
  if (source.size() >= kLongText && !IsAscii(source)) return ReadLongUtf8(isolate, source);
  return IfMade(v8::String::NewFromUtf8(isolate, AsChars(source), v8::NewStringType::kNormal,
                                        static_cast<int>(source.size())));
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
  std::vector<uint64_t> words((source.size() / sizeof(uint64_t)) + 1);
  std::memcpy(words.data(), source.data(), source.size());
  for (uint64_t& word : words) word &= ~kHighBits;
  return ReadLatin1(isolate, {reinterpret_cast<uint8_t*>(words.data()), source.size()}, 0,
                    source.size());
}

MaybeText ReadUtf16(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() / 2 > kMaxTextLength) return std::nullopt;
  const size_t length = source.size() / 2;
  std::vector<uint16_t> aligned(AsUnits(source) == nullptr ? length : 0);
  if (!aligned.empty()) std::memcpy(aligned.data(), source.data(), length * 2);
  return IfMade(v8::String::NewFromTwoByte(isolate,
                                           aligned.empty() ? AsUnits(source) : aligned.data(),
                                           v8::NewStringType::kNormal, static_cast<int>(length)));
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

// Detaching then needs a key that no script has.
void ForbidDetach(v8::Isolate* isolate, v8::Local<v8::ArrayBuffer> memory) {
  memory->SetDetachKey(v8::Object::New(isolate));
}

uint32_t PaddingToAlign(Bytes bytes, uint32_t alignment) {
  return -reinterpret_cast<uintptr_t>(bytes.data()) & (alignment - 1);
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
    Bind<&ForbidDetach>("forbidDetach"),
    Bind<&PaddingToAlign>("paddingToAlign"),
};
const Facility kBuffer("buffer", kFunctions);

}  // namespace
}  // namespace gyre
