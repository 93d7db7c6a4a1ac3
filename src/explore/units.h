// The units that the explorer counts and names things in.

#ifndef GYRE_SRC_EXPLORE_UNITS_H_
#define GYRE_SRC_EXPLORE_UNITS_H_

#include <cstdint>
#include <limits>
#include <string_view>

namespace gyre::explore {

// A length of time, or an instant counted from the start of the run.
using Micros = int64_t;

constexpr Micros kMillisecond = 1000;
constexpr Micros kSecond = 1000 * kMillisecond;
constexpr Micros kNever = std::numeric_limits<Micros>::max();

// Names something by what caused it, so that it has the same name in runs that differ elsewhere.
// It fits a JavaScript number. Schedule files hold keys: changing how they are made needs a new
// version of that format.
using Key = uint64_t;

constexpr Key Derive(Key cause, std::string_view name, uint64_t ordinal = 0) {
  constexpr uint64_t kFnvPrime = 0x100000001b3;
  constexpr int kKeyBits = 48;
  uint64_t hash = (cause ^ 0xcbf29ce484222325) * kFnvPrime;
  for (const char byte : name) hash = (hash ^ static_cast<uint8_t>(byte)) * kFnvPrime;
  hash = (hash ^ ordinal) * kFnvPrime;
  return (hash ^ (hash >> 29)) & ((uint64_t{1} << kKeyBits) - 1);
}

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_UNITS_H_
