// One interface over the six compressors and decompressors. An engine knows nothing of V8, and
// may be used from any thread, by one at a time.

#ifndef GYRE_SRC_MODULES_ZLIB_ENGINE_H_
#define GYRE_SRC_MODULES_ZLIB_ENGINE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "src/modules/named_constant.h"

namespace gyre::compression {

struct Failure {
  std::string message;
  int number;
  std::string code;
};

// What is left to read and to fill. Each is at most 4 GiB, zlib's limit.
struct Buffers {
  std::span<const uint8_t> input;
  std::span<uint8_t> output;

  void Leave(size_t unread, size_t unfilled) {
    input = input.last(unread);
    output = output.last(unfilled);
  }
};

struct Settings {
  bool compress = false;
  // Whether to stop after a first gzip member.
  bool single_member = false;
  // The library's own keys with their values; for zlib, DeflateKey.
  std::vector<std::pair<int, int>> parameters;
  std::vector<uint8_t> dictionary;
  std::optional<uint64_t> pledged_size;
};

enum DeflateKey : uint8_t { kWindowBits, kLevel, kMemLevel, kStrategy, kDeflateKeyCount };

class Engine {
 public:
  virtual ~Engine() = default;

  // Works until the input is used up, the output is full or the compressed stream has ended.
  // `flush` is one of the library's own modes.
  virtual std::optional<Failure> Run(int flush, Buffers& buffers) = 0;

  // Changes deflate's level and strategy for the input that follows.
  virtual void Tune(int /*level*/, int /*strategy*/) {}
};

// Null if the library refuses the settings.
std::unique_ptr<Engine> OpenDeflate(Settings settings);
std::unique_ptr<Engine> OpenBrotli(Settings settings);
std::unique_ptr<Engine> OpenZstd(Settings settings);

NamedConstants Constants();

}  // namespace gyre::compression

#endif  // GYRE_SRC_MODULES_ZLIB_ENGINE_H_
