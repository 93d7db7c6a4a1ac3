// Hands what a ValueSerializer wrote to JavaScript, without a copy.

#ifndef GYRE_SRC_MODULES_SERIALIZATION_RELEASED_H_
#define GYRE_SRC_MODULES_SERIALIZATION_RELEASED_H_

#include <v8-array-buffer.h>

#include <cstdlib>
#include <utility>

namespace gyre {

inline v8::Local<v8::ArrayBuffer> AdoptBuffer(v8::Isolate* isolate,
                                              std::pair<uint8_t*, size_t> released) {
  const auto [data, size] = released;
  auto free_data = [](void* bytes, size_t /*size*/, void* /*unused*/) { std::free(bytes); };
  return v8::ArrayBuffer::New(isolate,
                              v8::ArrayBuffer::NewBackingStore(data, size, free_data, nullptr));
}

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_SERIALIZATION_RELEASED_H_
