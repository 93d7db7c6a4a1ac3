// What V8's hidden class says of an object: its kind, and how many named properties it has. Listing
// an object's symbols or an array's names takes ten times as long, and nearly always finds none.

#ifndef GYRE_SRC_RUNTIME_OUTLINE_H_
#define GYRE_SRC_RUNTIME_OUTLINE_H_

#include <v8-isolate.h>
#include <v8-value.h>

#include <cstdint>

namespace gyre {

struct Outline {
  // As in lib/base/outline.js. Only an array has elements, and none of those is an accessor.
  enum class Kind : uint8_t { kUnknown, kObject, kArray, kDate, kMap, kSet };

  static Outline Of(v8::Local<v8::Value> value);

  // V8 has no API for this, so the build stops unless the pinned one answers as described.
  static bool MatchEngine(v8::Isolate* isolate);

  bool operator==(const Outline&) const = default;

  Kind kind = Kind::kUnknown;
  // Symbols, private fields and what is not enumerable count too. An array's `length` does not.
  int named = 0;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_OUTLINE_H_
