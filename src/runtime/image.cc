// Layout: the entry count (8 bytes), the entries sorted by name, their names, then their contents.

#include "src/runtime/image.h"

#include <algorithm>
#include <cstring>

namespace gyre {

std::string Image::Pack(const std::map<std::string, std::string>& entries) {
  const uint64_t count = entries.size();
  std::string packed(sizeof(count) + (count * sizeof(Entry)), '\0');
  auto append = [&packed](std::string_view bytes) {
    constexpr size_t kAlignment = 8;  // V8 copies a code cache that is not aligned.
    packed.resize((packed.size() + kAlignment - 1) / kAlignment * kAlignment);
    const Range range = {.offset = static_cast<uint32_t>(packed.size()),
                         .size = static_cast<uint32_t>(bytes.size())};
    packed += bytes;
    return range;
  };
  // Names go together, so that a search touches few pages.
  std::vector<Entry> index;
  index.reserve(count);
  for (const auto& [name, content] : entries)
    index.push_back({.name = append(name), .content = {}});
  auto entry = index.begin();
  for (const auto& [name, content] : entries) (entry++)->content = append(content);
  std::memcpy(packed.data(), &count, sizeof(count));
  std::memcpy(packed.data() + sizeof(count), index.data(), count * sizeof(Entry));
  return packed;
}

Image::Image(std::string_view packed) : packed_(packed) {
  uint64_t count = 0;
  std::memcpy(&count, packed.data(), sizeof(count));
  entries_ = {reinterpret_cast<const Entry*>(packed.data() + sizeof(count)), count};
}

std::optional<std::string_view> Image::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      entries_, name, {}, [this](const Entry& entry) { return At(entry.name); });
  if (found == entries_.end() || At(found->name) != name) return std::nullopt;
  return At(found->content);
}

std::vector<std::string_view> Image::List(std::string_view prefix) const {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries_) {
    const std::string_view name = At(entry.name);
    if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
  }
  return names;
}

}  // namespace gyre
