#include "src/modules/zlib/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <utility>

namespace gyre::compression {
namespace {

class Deflater final : public Engine {
 public:
  explicit Deflater(Settings settings)
      : values_(DeflateValues(settings)), dictionary_(std::move(settings.dictionary)) {}
  ~Deflater() override { deflateEnd(&stream_); }

  void Tune(int level, int strategy) override {
    values_[kLevel] = level;
    values_[kStrategy] = strategy;
    retune_ = stream_.state != nullptr;
  }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    // Starting late keeps a quarter of a megabyte from streams that are never used.
    if (stream_.state == nullptr) {
      if (const int status = Start(); status != Z_OK) return Failure{"Init error", status, ""};
    }
    stream_.next_out = buffers.output.data();
    stream_.avail_out = buffers.output.size();
    stream_.avail_in = 0;
    if (retune_) {
      retune_ = deflateParams(&stream_, values_[kLevel], values_[kStrategy]) == Z_BUF_ERROR;
    }
    stream_.next_in = buffers.input.data();
    stream_.avail_in = buffers.input.size();
    const int status = deflate(&stream_, flush);
    buffers.Leave(stream_.avail_in, stream_.avail_out);

    if (status == Z_STREAM_END) return std::nullopt;
    if (status == Z_OK || status == Z_BUF_ERROR) {
      if (flush == Z_FINISH && !buffers.output.empty()) return Truncated();
      return std::nullopt;
    }
    return Failure{stream_.msg != nullptr ? stream_.msg : "zlib error", status, ""};
  }

 private:
  int Start() {
    const int bits = values_[kWindowBits];
    const int status = deflateInit2(&stream_, values_[kLevel], Z_DEFLATED, bits, values_[kMemLevel],
                                    values_[kStrategy]);
    const bool is_gzip = bits > MAX_WBITS;
    if (status != Z_OK || is_gzip || dictionary_.empty()) return status;
    return deflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size());
  }

  std::array<int, kDeflateKeyCount> values_;
  const std::vector<uint8_t> dictionary_;
  bool retune_ = false;
  z_stream stream_ = {};
};

}  // namespace

Failure Truncated() { return {"unexpected end of file", Z_BUF_ERROR, ""}; }

std::unique_ptr<Engine> OpenDeflater(Settings settings) {
  return std::make_unique<Deflater>(std::move(settings));
}

}  // namespace gyre::compression
