// Takes a JSON text that V8 writes. It stays in pieces, since the whole may be too long for a
// string.

#ifndef GYRE_SRC_MODULES_CHUNK_COLLECTOR_H_
#define GYRE_SRC_MODULES_CHUNK_COLLECTOR_H_

#include <v8-profiler.h>

#include <string>
#include <vector>

namespace gyre {

struct ChunkCollector final : v8::OutputStream {
  static constexpr int kChunkSize = 64 * 1024;

  int GetChunkSize() override { return kChunkSize; }
  WriteResult WriteAsciiChunk(char* data, int size) override {
    chunks.emplace_back(data, size);
    return kContinue;
  }
  void EndOfStream() override {}

  std::vector<std::string> chunks;
};

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_CHUNK_COLLECTOR_H_
