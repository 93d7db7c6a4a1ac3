#include "src/modules/zlib/engine.h"

#include <brotli/decode.h>
#include <brotli/encode.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <climits>
#include <string_view>

#include "src/modules/owned.h"
#include "src/modules/zlib/deflate.h"

namespace gyre::compression {
namespace {

// Brotli's functions advance a pointer and a count for each side.
template <typename Call>
auto WithCursors(Buffers& buffers, Call call) {
  const uint8_t* input = buffers.input.data();
  uint8_t* output = buffers.output.data();
  size_t unread = buffers.input.size();
  size_t unfilled = buffers.output.size();
  const auto result = call(&unread, &input, &unfilled, &output, nullptr);
  buffers.Leave(unread, unfilled);
  return result;
}

class BrotliEncoder final : public Engine {
 public:
  bool Configure(Settings settings) {
    if (!state_) return false;
    for (const auto& [key, value] : settings.parameters) {
      const auto parameter = static_cast<BrotliEncoderParameter>(key);
      if (BrotliEncoderSetParameter(state_.get(), parameter, value) == 0) return false;
    }
    if (settings.dictionary.empty()) return true;
    dictionary_ = std::move(settings.dictionary);
    prepared_.reset(BrotliEncoderPrepareDictionary(BROTLI_SHARED_DICTIONARY_RAW, dictionary_.size(),
                                                   dictionary_.data(), BROTLI_MAX_QUALITY, nullptr,
                                                   nullptr, nullptr));
    return prepared_ && BrotliEncoderAttachPreparedDictionary(state_.get(), prepared_.get()) != 0;
  }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    const auto operation = static_cast<BrotliEncoderOperation>(flush);
    const int succeeded = WithCursors(buffers, [&](auto... cursors) {
      return BrotliEncoderCompressStream(state_.get(), operation, cursors...);
    });
    if (succeeded != 0) return std::nullopt;
    return Failure{"Compression failed", -1, "ERR_BROTLI_COMPRESSION_FAILED"};
  }

 private:
  std::vector<uint8_t> dictionary_;
  Owned<BrotliEncoderPreparedDictionary, BrotliEncoderDestroyPreparedDictionary> prepared_;
  Owned<BrotliEncoderState, BrotliEncoderDestroyInstance> state_{
      BrotliEncoderCreateInstance(nullptr, nullptr, nullptr)};
};

class BrotliDecoder final : public Engine {
 public:
  bool Configure(Settings settings) {
    if (!state_) return false;
    for (const auto& [key, value] : settings.parameters) {
      const auto parameter = static_cast<BrotliDecoderParameter>(key);
      if (BrotliDecoderSetParameter(state_.get(), parameter, value) == 0) return false;
    }
    dictionary_ = std::move(settings.dictionary);
    return dictionary_.empty() ||
           BrotliDecoderAttachDictionary(state_.get(), BROTLI_SHARED_DICTIONARY_RAW,
                                         dictionary_.size(), dictionary_.data()) != 0;
  }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    const BrotliDecoderResult result = WithCursors(buffers, [&](auto... cursors) {
      return BrotliDecoderDecompressStream(state_.get(), cursors...);
    });
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state_.get());
      return Failure{"Decompression failed", code,
                     std::string("ERR_") + BrotliDecoderErrorString(code)};
    }
    if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && flush == BROTLI_OPERATION_FINISH &&
        !buffers.output.empty()) {
      return Truncated();
    }
    return std::nullopt;
  }

 private:
  std::vector<uint8_t> dictionary_;
  Owned<BrotliDecoderState, BrotliDecoderDestroyInstance> state_{
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr)};
};

bool Failed(size_t zstd_result) { return ZSTD_isError(zstd_result) != 0; }

Failure ZstdFailure(size_t result) {
  const ZSTD_ErrorCode number = ZSTD_getErrorCode(result);
  Failure failure = {ZSTD_getErrorName(result), number, "ZSTD_error_GENERIC"};
  for (const auto& [name, value] : Constants()) {
    if (std::string_view(name).starts_with("ZSTD_error_") && value == static_cast<int>(number)) {
      failure.code = name;
    }
  }
  return failure;
}

// Returns 0 once nothing is left to flush, or a frame has been read.
template <typename Call>
size_t WithZstdBuffers(Buffers& buffers, Call call) {
  ZSTD_inBuffer input = {.src = buffers.input.data(), .size = buffers.input.size(), .pos = 0};
  ZSTD_outBuffer output = {.dst = buffers.output.data(), .size = buffers.output.size(), .pos = 0};
  const size_t result = call(&output, &input);
  buffers.Leave(input.size - input.pos, output.size - output.pos);
  return result;
}

class ZstdEncoder final : public Engine {
 public:
  bool Configure(const Settings& settings) {
    if (!state_) return false;
    for (const auto& [key, value] : settings.parameters) {
      const auto parameter = static_cast<ZSTD_cParameter>(key);
      if (Failed(ZSTD_CCtx_setParameter(state_.get(), parameter, value))) return false;
    }
    unmet_pledge_ = settings.pledged_size;
    return !Failed(ZSTD_CCtx_loadDictionary(state_.get(), settings.dictionary.data(),
                                            settings.dictionary.size())) &&
           !Failed(ZSTD_CCtx_setPledgedSrcSize(
               state_.get(), settings.pledged_size.value_or(ZSTD_CONTENTSIZE_UNKNOWN)));
  }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    // Ending twice would add an empty frame.
    if (ended_ && buffers.input.empty()) return std::nullopt;
    const auto directive = static_cast<ZSTD_EndDirective>(flush);
    // zstd forgets the pledge when its first call is also its last.
    if (const auto pledge = std::exchange(unmet_pledge_, std::nullopt);
        pledge && directive == ZSTD_e_end && *pledge != buffers.input.size()) {
      return ZstdFailure(-static_cast<size_t>(ZSTD_error_srcSize_wrong));
    }
    size_t result = 0;
    do {
      result = WithZstdBuffers(buffers, [&](auto... sides) {
        return ZSTD_compressStream2(state_.get(), sides..., directive);
      });
      if (Failed(result)) return ZstdFailure(result);
    } while (!buffers.output.empty() &&
             (!buffers.input.empty() || (directive != ZSTD_e_continue && result != 0)));
    ended_ = directive == ZSTD_e_end && result == 0;
    return std::nullopt;
  }

 private:
  Owned<ZSTD_CCtx, ZSTD_freeCCtx> state_{ZSTD_createCCtx()};
  std::optional<uint64_t> unmet_pledge_;
  bool ended_ = false;
};

class ZstdDecoder final : public Engine {
 public:
  bool Configure(const Settings& settings) {
    if (!state_) return false;
    for (const auto& [key, value] : settings.parameters) {
      const auto parameter = static_cast<ZSTD_dParameter>(key);
      if (Failed(ZSTD_DCtx_setParameter(state_.get(), parameter, value))) return false;
    }
    return !Failed(ZSTD_DCtx_loadDictionary(state_.get(), settings.dictionary.data(),
                                            settings.dictionary.size()));
  }

  std::optional<Failure> Run(int flush, Buffers& buffers) override {
    do {
      const bool is_last_scrap = flush == ZSTD_e_end && buffers.input.size() < sizeof(uint32_t);
      if (after_frame_ && (is_last_scrap || !MayStartFrame(buffers.input))) return std::nullopt;
      const size_t result = WithZstdBuffers(
          buffers, [&](auto... sides) { return ZSTD_decompressStream(state_.get(), sides...); });
      if (Failed(result)) return ZstdFailure(result);
      after_frame_ = result == 0;
    } while (!buffers.input.empty() && !buffers.output.empty());
    if (flush == ZSTD_e_end && !after_frame_ && !buffers.output.empty()) return Truncated();
    return std::nullopt;
  }

 private:
  // Whether the input is, as far as it goes, the magic number of a data or a skippable frame.
  static bool MayStartFrame(std::span<const uint8_t> input) {
    uint32_t magic = 0;
    uint32_t known = 0;
    for (size_t i = 0; i < std::min(input.size(), sizeof(magic)); ++i) {
      magic |= uint32_t{input[i]} << (i * CHAR_BIT);
      known |= uint32_t{UINT8_MAX} << (i * CHAR_BIT);
    }
    return known != 0 &&
           (magic == (ZSTD_MAGICNUMBER & known) ||
            (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == (ZSTD_MAGIC_SKIPPABLE_START & known));
  }

  Owned<ZSTD_DCtx, ZSTD_freeDCtx> state_{ZSTD_createDCtx()};
  bool after_frame_ = false;
};

template <typename Kind>
std::unique_ptr<Engine> Open(Settings& settings) {
  auto engine = std::make_unique<Kind>();
  return engine->Configure(std::move(settings)) ? std::move(engine) : nullptr;
}

}  // namespace

std::unique_ptr<Engine> OpenDeflate(Settings settings) {
  return settings.compress ? OpenDeflater(std::move(settings)) : OpenInflater(std::move(settings));
}

std::unique_ptr<Engine> OpenBrotli(Settings settings) {
  return settings.compress ? Open<BrotliEncoder>(settings) : Open<BrotliDecoder>(settings);
}

std::unique_ptr<Engine> OpenZstd(Settings settings) {
  return settings.compress ? Open<ZstdEncoder>(settings) : Open<ZstdDecoder>(settings);
}

}  // namespace gyre::compression
