// Memory for Buffers that are about to be filled, which need not be cleared first.

#ifndef GYRE_SRC_MODULES_BUFFER_MEMORY_H_
#define GYRE_SRC_MODULES_BUFFER_MEMORY_H_

#include <cstdint>
#include <span>

namespace gyre {

// Has all of it cleared nonetheless, in every runtime. Call it before the first one starts.
void ZeroFillBuffers();

// Lets the kernel back a large block with huge pages, which saves most of its page faults.
void ExpectFilling(std::span<uint8_t> block);

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_BUFFER_MEMORY_H_
