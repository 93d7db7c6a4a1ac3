#include "src/modules/buffer_memory.h"

#include <sys/mman.h>
#include <v8-object.h>

#include <memory>
#include <optional>

#include "src/bind/bind.h"

namespace gyre {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

bool g_zero_fills = false;

// Nothing if memory is short.
std::optional<v8::Local<v8::ArrayBuffer>> NewUnfilled(v8::Isolate* isolate, size_t size) {
  using Mode = v8::BackingStoreInitializationMode;
  v8::Local<v8::ArrayBuffer> memory;
  if (size > v8::ArrayBuffer::kMaxByteLength ||
      !v8::ArrayBuffer::MaybeNew(isolate, size,
                                 g_zero_fills ? Mode::kZeroInitialized : Mode::kUninitialized)
           .ToLocal(&memory)) {
    return std::nullopt;
  }
  ExpectFilling({static_cast<uint8_t*>(memory->Data()), size});
  return memory;
}

// Detaching then needs a key that no script has.
void ForbidDetach(v8::Isolate* isolate, v8::Local<v8::ArrayBuffer> memory) {
  memory->SetDetachKey(v8::Object::New(isolate));
}

uint32_t PaddingToAlign(Bytes bytes, uint32_t alignment) {
  return -reinterpret_cast<uintptr_t>(bytes.data()) & (alignment - 1);
}

constexpr Binding kFunctions[] = {
    Bind<&NewUnfilled>("newUnfilled"),
    Bind<&ForbidDetach>("forbidDetach"),
    Bind<&PaddingToAlign>("paddingToAlign"),
};
const Facility kBufferMemory("bufferMemory", kFunctions);

}  // namespace

void ZeroFillBuffers() { g_zero_fills = true; }

void ExpectFilling(std::span<uint8_t> block) {
  void* start = block.data();
  size_t size = block.size();
  if (std::align(kHugePage, kHugePage, start, size) == nullptr) return;
  madvise(start, size - (size % kHugePage), MADV_HUGEPAGE);
}

}  // namespace gyre
