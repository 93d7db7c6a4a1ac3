// What Buffer cannot do quickly in JavaScript: text, comparison and search. Every range is clamped
// to its bytes, since a script can lie to lib/ about a length.

#include <unicode/utf8.h>
#include <v8-object.h>

#include <algorithm>
#include <cstring>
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
constexpr uint8_t kAsciiMask = 0x7f;

Bytes Window(Bytes bytes, size_t offset, size_t size) {
  const Bytes rest = bytes.subspan(std::min(offset, bytes.size()));
  return rest.first(std::min(size, rest.size()));
}

Bytes Between(Bytes bytes, size_t start, size_t end) {
  return Window(bytes, start, end > start ? end - start : 0);
}

char* AsChars(Bytes bytes) { return reinterpret_cast<char*>(bytes.data()); }

MaybeText IfMade(v8::MaybeLocal<v8::String> maybe) {
  Text text;
  return maybe.ToLocal(&text) ? MaybeText(text) : std::nullopt;
}

bool IsAscii(Bytes bytes) {
  constexpr uint64_t kHighBits = 0x8080808080808080;
  uint64_t seen = 0;
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof(word) <= bytes.size(); at += sizeof(word)) {
    std::memcpy(&word, &bytes[at], sizeof(word));
    seen |= word;
  }
  for (; at < bytes.size(); ++at) seen |= bytes[at];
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
  // The target may be at an odd address.
  std::vector<uint16_t> units(std::min<size_t>(target.size() / 2, text->Length()));
  if (units.empty()) return 0;
  text->WriteV2(isolate, 0, units.size(), units.data());
  std::memcpy(target.data(), units.data(), units.size() * 2);
  return units.size() * 2;
}

MaybeText ReadUtf8(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() > kMaxTextLength) return std::nullopt;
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
  std::vector<uint8_t> masked(source.begin(), source.end());
  for (uint8_t& byte : masked) byte &= kAsciiMask;
  return ReadLatin1(isolate, masked, 0, masked.size());
}

MaybeText ReadUtf16(v8::Isolate* isolate, Bytes bytes, size_t start, size_t end) {
  const Bytes source = Between(bytes, start, end);
  if (source.size() / 2 > kMaxTextLength) return std::nullopt;
  std::vector<uint16_t> units(source.size() / 2);
  if (!units.empty()) std::memcpy(units.data(), source.data(), units.size() * 2);
  return IfMade(v8::String::NewFromTwoByte(isolate, units.data(), v8::NewStringType::kNormal,
                                           static_cast<int>(units.size())));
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

// Where a match that ends by `stop` begins: the first from `start` on, or the last up to it.
double Find(Bytes bytes, Bytes needle, size_t start, size_t stop, bool forward) {
  bytes = Window(bytes, 0, stop);
  if (needle.empty() || needle.size() > bytes.size()) return -1;
  if (!forward) {
    const size_t at = std::string_view(AsChars(bytes), bytes.size())
                          .rfind(std::string_view(AsChars(needle), needle.size()), start);
    return at == std::string_view::npos ? -1 : static_cast<double>(at);
  }
  const Bytes rest = Between(bytes, start, stop);
  const void* match = memmem(rest.data(), rest.size(), needle.data(), needle.size());
  if (match == nullptr) return -1;
  return static_cast<double>(static_cast<const uint8_t*>(match) - bytes.data());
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
