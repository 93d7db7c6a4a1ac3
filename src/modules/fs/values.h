// What the file bindings hand to JavaScript; lib/types/fs.d.ts shows the other side. Any thread may
// make these, and the isolate's thread converts them.

#ifndef GYRE_SRC_MODULES_FS_VALUES_H_
#define GYRE_SRC_MODULES_FS_VALUES_H_

#include <uv.h>

#include <array>
#include <cstdint>
#include <string>

#include "src/bind/convert.h"

namespace gyre::fs {

// A file name: decoded as UTF-8, or if `raw`, one character for each byte.
struct Name {
  std::string bytes;
  bool raw;
};

// An array of numbers or of BigInts. Only the times are ever negative.
template <size_t Count>
struct Fields {
  std::array<uint64_t, Count> values;
  size_t first_signed;
  bool bigint;
};

using StatFields = Fields<18>;

inline StatFields FieldsOf(const uv_stat_t& stat, bool bigint) {
  auto bits = [](int64_t time) { return static_cast<uint64_t>(time); };
  return {
      .values = {stat.st_dev, stat.st_mode, stat.st_nlink, stat.st_uid, stat.st_gid, stat.st_rdev,
                 stat.st_blksize, stat.st_ino, stat.st_size, stat.st_blocks,
                 bits(stat.st_atim.tv_sec), bits(stat.st_atim.tv_nsec), bits(stat.st_mtim.tv_sec),
                 bits(stat.st_mtim.tv_nsec), bits(stat.st_ctim.tv_sec), bits(stat.st_ctim.tv_nsec),
                 bits(stat.st_birthtim.tv_sec), bits(stat.st_birthtim.tv_nsec)},
      .first_signed = 10,
      .bigint = bigint};
}

}  // namespace gyre::fs

namespace gyre::bind {

template <>
struct ToJs<fs::Name> {
  static MaybeValue Convert(v8::Isolate* isolate, const fs::Name& name) {
    if (!name.raw) return ToValue(isolate, name.bytes);
    return ToValue(isolate, v8::String::NewFromOneByte(
                                isolate, reinterpret_cast<const uint8_t*>(name.bytes.data()),
                                v8::NewStringType::kNormal, static_cast<int>(name.bytes.size())));
  }
};

template <size_t Count>
struct ToJs<fs::Fields<Count>> {
  static MaybeValue Convert(v8::Isolate* isolate, const fs::Fields<Count>& fields) {
    std::array<v8::Local<v8::Value>, Count> elements;
    for (size_t i = 0; i < Count; ++i) {
      const uint64_t value = fields.values[i];
      const auto signed_value = static_cast<int64_t>(value);
      const bool is_signed = i >= fields.first_signed;
      if (fields.bigint) {
        elements[i] = is_signed ? v8::BigInt::New(isolate, signed_value)
                                : v8::BigInt::NewFromUnsigned(isolate, value);
      } else {
        elements[i] = v8::Number::New(
            isolate, is_signed ? static_cast<double>(signed_value) : static_cast<double>(value));
      }
    }
    return v8::Array::New(isolate, elements.data(), Count);
  }
};

}  // namespace gyre::bind

#endif  // GYRE_SRC_MODULES_FS_VALUES_H_
