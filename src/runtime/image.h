// The read-only archive inside the binary: the start-up snapshot, every file of lib/, the npm
// bundles, and a code cache for each script. It is used in place and never copied.

#ifndef GYRE_SRC_RUNTIME_IMAGE_H_
#define GYRE_SRC_RUNTIME_IMAGE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gyre {

class Image {
 public:
  static constexpr std::string_view kSnapshot = "snapshot";
  static constexpr std::string_view kFilePrefix = "file/";
  static constexpr std::string_view kCachePrefix = "cache/";

  static std::string Pack(const std::map<std::string, std::string>& entries);

  // `packed` comes from Pack(), is 8-byte aligned, and outlives every isolate that uses it.
  explicit Image(std::string_view packed);

  std::optional<std::string_view> Find(std::string_view name) const;
  // The names that start with `prefix`, without it, sorted.
  std::vector<std::string_view> List(std::string_view prefix) const;

 private:
  struct Range {
    uint32_t offset;
    uint32_t size;
  };
  struct Entry {
    Range name;
    Range content;
  };

  std::string_view At(Range range) const { return packed_.substr(range.offset, range.size); }

  std::string_view packed_;
  std::span<const Entry> entries_;
};

// Defined by the //src/image target, which executables link.
const Image& EmbeddedImage();

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_IMAGE_H_
