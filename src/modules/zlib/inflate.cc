// A file of its own, since the headers of zlib and zlib-ng exclude each other.

#include <zlib-ng.h>

#include <utility>

#include "src/modules/zlib/deflate.h"

namespace gyre::compression {
namespace {

class Inflater final : public Engine {
 public:
  explicit Inflater(Settings settings) : settings_(std::move(settings)) {}
  ~Inflater() override { zng_inflateEnd(&stream_); }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    if (stream_.state == nullptr) {
      if (const int status = Start(); status != Z_OK) return Failure{"Init error", status, ""};
    }
    stream_.next_out = buffers.output.data();
    stream_.avail_out = buffers.output.size();
    stream_.next_in = buffers.input.data();
    stream_.avail_in = buffers.input.size();
    const int status = InflateMembers(flush);
    buffers.Leave(stream_.avail_in, stream_.avail_out);

    if (status == Z_STREAM_END) return std::nullopt;
    if (status == Z_OK || status == Z_BUF_ERROR) {
      if (flush == Z_FINISH && !buffers.output.empty()) return Truncated();
      return std::nullopt;
    }
    if (status == Z_NEED_DICT) {
      return Failure{has_dictionary() ? "Bad dictionary" : "Missing dictionary", status, ""};
    }
    return Failure{stream_.msg != nullptr ? stream_.msg : "zlib error", status, ""};
  }

 private:
  bool has_dictionary() const { return !settings_.dictionary.empty(); }

  int SetDictionary() {
    const std::vector<uint8_t>& dictionary = settings_.dictionary;
    return zng_inflateSetDictionary(&stream_, dictionary.data(), dictionary.size());
  }

  int Start() {
    const int bits = DeflateValues(settings_)[kWindowBits];
    if (const int status = zng_inflateInit2(&stream_, bits); status != Z_OK) return status;
    const bool may_be_gzip = bits > MAX_WBITS;
    if (may_be_gzip) return zng_inflateGetHeader(&stream_, &header_);
    // A zlib stream asks for its dictionary when it needs one. A raw one cannot.
    return bits < 0 && has_dictionary() ? SetDictionary() : Z_OK;
  }

  int InflateMembers(int flush) {
    int status = zng_inflate(&stream_, flush);
    if (status == Z_NEED_DICT && has_dictionary() && SetDictionary() == Z_OK) {
      status = zng_inflate(&stream_, flush);
    }
    // A gzip file is any number of members, and may be padded with zeros.
    while (status == Z_STREAM_END && header_.done == 1 && !settings_.single_member &&
           stream_.avail_in > 0 && *stream_.next_in != 0) {
      zng_inflateReset(&stream_);
      status = zng_inflate(&stream_, flush);
    }
    return status;
  }

  const Settings settings_;
  zng_stream stream_ = {};
  zng_gz_header header_ = {};
};

}  // namespace

std::unique_ptr<Engine> OpenInflater(Settings settings) {
  return std::make_unique<Inflater>(std::move(settings));
}

}  // namespace gyre::compression
