#include "src/runtime/outline.h"

#include <v8-context.h>
#include <v8-internal.h>
#include <v8-primitive.h>
#include <v8-script.h>

#include <algorithm>
#include <array>
#include <utility>

#include "src/bind/convert.h"

namespace gyre {
namespace {

using v8::internal::Address;
using v8::internal::Internals;
using Kind = Outline::Kind;

// Of an object, and of its list of elements.
constexpr int kElementsOffset = 16;
constexpr int kLengthOffset = 8;
// Of a hidden class.
constexpr int kElementsKindOffset = Internals::kMapInstanceTypeOffset + 3;
constexpr int kElementsKindShift = 2;
constexpr int kLastPlainElementsKind = 5;
constexpr int kPropertiesOffset = Internals::kMapInstanceTypeOffset + 4;
constexpr int kCountShift = 10;
constexpr uint32_t kCountMask = 0x3ff;
constexpr uint32_t kIsDictionary = 1 << 21;

Kind KindOf(v8::Local<v8::Value> value, Address object) {
  if (Internals::GetInstanceType(object) == Internals::kJSObjectType) return Kind::kObject;
  if (value->IsArray()) return Kind::kArray;
  if (value->IsDate()) return Kind::kDate;
  if (value->IsMap()) return Kind::kMap;
  return value->IsSet() ? Kind::kSet : Kind::kUnknown;
}

}  // namespace

Outline Outline::Of(v8::Local<v8::Value> value) {
  const Address object = v8::internal::ValueHelper::ValueAsAddress(*value);
  if (!Internals::HasHeapObjectTag(object)) return {};
  const Kind kind = KindOf(value, object);
  if (kind == Kind::kUnknown) return {};
  const Address hidden_class = Internals::LoadMap(object);
  const auto properties = Internals::ReadRawField<uint32_t>(hidden_class, kPropertiesOffset);
  if ((properties & kIsDictionary) != 0) return {};
  const auto named = static_cast<int>((properties >> kCountShift) & kCountMask);
  if (kind == Kind::kArray) {
    const auto bits = Internals::ReadRawField<uint8_t>(hidden_class, kElementsKindOffset);
    if (bits >> kElementsKindShift > kLastPlainElementsKind) return {};
    return {.kind = kind, .named = named - 1};
  }
  const Address elements = Internals::ReadTaggedPointerField(object, kElementsOffset);
  if (Internals::ReadRawField<uint64_t>(elements, kLengthOffset) != 0) return {};
  return {.kind = kind, .named = named};
}

bool Outline::MatchEngine(v8::Isolate* isolate) {
  const auto samples = std::to_array<std::pair<const char*, Outline>>({
      {"({ a: 1, [Symbol()]: 2, get b() {} })", {.kind = Kind::kObject, .named = 3}},
      {"({ a: 1, 0: 2 })", {}},
      {"Object.create(null)", {}},
      {"new Proxy({}, {})", {}},
      {"[0.5, , 1]", {.kind = Kind::kArray}},
      {"Object.assign([{}], { a: 1 })", {.kind = Kind::kArray, .named = 1}},
      {"Object.defineProperty([], 0, { get() {} })", {}},
      {"new Date()", {.kind = Kind::kDate}},
      {"new Map([[1, 2]])", {.kind = Kind::kMap}},
      {"new Set([1])", {.kind = Kind::kSet}},
  });
  const v8::HandleScope scope(isolate);
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  return std::ranges::all_of(samples, [&](const auto& sample) {
    auto script = v8::Script::Compile(context, bind::Intern(isolate, sample.first));
    return Of(script.ToLocalChecked()->Run(context).ToLocalChecked()) == sample.second;
  });
}

}  // namespace gyre
