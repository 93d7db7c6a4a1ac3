// Uninitialized heap memory that any thread may fill and V8 can adopt without a copy.

#ifndef GYRE_SRC_BASE_OWNED_BYTES_H_
#define GYRE_SRC_BASE_OWNED_BYTES_H_

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>

namespace gyre {

class OwnedBytes {
 public:
  // Keeps the leading bytes. False, with nothing changed, when memory is short: sizes often come
  // from scripts.
  [[nodiscard]] bool Resize(size_t size) {
    void* moved = std::realloc(data_.get(), std::max<size_t>(size, 1));
    if (moved == nullptr) return false;
    std::ignore = data_.release();
    data_.reset(static_cast<uint8_t*>(moved));
    size_ = size;
    return true;
  }

  uint8_t* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }
  std::span<uint8_t> span() const { return {data(), size()}; }

  // The caller frees the result with std::free.
  uint8_t* Release() { return data_.release(); }

 private:
  struct Free {
    void operator()(uint8_t* data) const { std::free(data); }
  };

  std::unique_ptr<uint8_t, Free> data_;
  size_t size_ = 0;
};

}  // namespace gyre

#endif  // GYRE_SRC_BASE_OWNED_BYTES_H_
