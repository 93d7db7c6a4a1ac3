// Deflate, raw or in a zlib or gzip wrapper. zlib-ng decompresses, at twice zlib's speed. zlib
// compresses, because its bytes are Node's for short input and zlib-ng's are not.

#ifndef GYRE_SRC_MODULES_ZLIB_DEFLATE_H_
#define GYRE_SRC_MODULES_ZLIB_DEFLATE_H_

#include <array>
#include <memory>

#include "src/modules/zlib/engine.h"

namespace gyre::compression {

std::unique_ptr<Engine> OpenDeflater(Settings settings);
std::unique_ptr<Engine> OpenInflater(Settings settings);

// lib/ names zlib's codes, which the other formats borrow for this one.
Failure Truncated();

inline std::array<int, kDeflateKeyCount> DeflateValues(const Settings& settings) {
  std::array<int, kDeflateKeyCount> values = {};
  for (const auto& [key, value] : settings.parameters) {
    if (key >= 0 && key < kDeflateKeyCount) values[key] = value;
  }
  return values;
}

}  // namespace gyre::compression

#endif  // GYRE_SRC_MODULES_ZLIB_DEFLATE_H_
