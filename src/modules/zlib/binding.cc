// Runs compression engines for lib/, on the spot or on the thread pool.

#include <zlib-ng.h>

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/pool.h"
#include "src/modules/zlib/engine.h"

namespace gyre::compression {
namespace {

// A job takes the engine with it, so closing the codec meanwhile harms nothing.
struct Lease {
  std::unique_ptr<Engine> engine;
  bool busy = false;
};

struct Codec : Native<Codec> {
  std::shared_ptr<Lease> lease;
};

// `parameters` holds each key followed by its value.
template <std::unique_ptr<Engine> (*OpenEngine)(Settings)>
std::unique_ptr<Codec> Open(bool compress, bool single_member, std::vector<int> parameters,
                            std::optional<Bytes> dictionary, std::optional<uint64_t> pledged_size) {
  Settings settings;
  settings.compress = compress;
  settings.single_member = single_member;
  settings.pledged_size = pledged_size;
  for (size_t i = 0; i + 1 < parameters.size(); i += 2) {
    settings.parameters.emplace_back(parameters[i], parameters[i + 1]);
  }
  if (dictionary) settings.dictionary.assign(dictionary->begin(), dictionary->end());
  std::unique_ptr<Engine> engine = OpenEngine(std::move(settings));
  if (!engine) return nullptr;
  auto codec = std::make_unique<Codec>();
  codec->lease = std::make_shared<Lease>(std::move(engine));
  return codec;
}

void Close(Codec& codec) { codec.lease.reset(); }

bool IsIdle(v8::Isolate* isolate, const Codec& codec) {
  const bool idle = codec.lease && !codec.lease->busy;
  if (!idle) bind::ThrowError(isolate, "The zlib stream is closed, or a write is in progress");
  return idle;
}

void Tune(v8::Isolate* isolate, Codec& codec, int level, int strategy) {
  if (IsIdle(isolate, codec)) codec.lease->engine->Tune(level, strategy);
}

struct Work {
  bool Step(const loop::Operation& /*operation*/) {
    Buffers buffers = {.input = input.bytes, .output = output.bytes};
    failure = lease->engine->Run(flush, buffers);
    progress = {input.bytes.size() - buffers.input.size(),
                output.bytes.size() - buffers.output.size()};
    return false;
  }

  std::variant<std::pair<size_t, size_t>, std::tuple<std::string, int, std::string>> Result() {
    lease->busy = false;
    if (failure) return std::tuple(failure->message, failure->number, failure->code);
    return progress;
  }

  std::shared_ptr<Lease> lease;
  int flush;
  HeldBytes input;
  HeldBytes output;
  std::optional<Failure> failure = std::nullopt;
  std::pair<size_t, size_t> progress = {};
};

// Gives the bytes read and written, or a failure's message, number and code.
bind::MaybeValue Run(Runtime& runtime, Codec& codec, int flush, HeldBytes input, HeldBytes output,
                     std::optional<Callback> done) {
  if (!IsIdle(runtime.isolate(), codec)) return {};
  for (const HeldBytes* side : {&input, &output}) {
    if (side->bytes.size() > std::numeric_limits<uint32_t>::max() ||
        (done && side->store->IsResizableByUserJavaScript())) {
      bind::ThrowRangeError(runtime.isolate(), "zlib needs buffers of a fixed size, under 4 GiB");
      return {};
    }
  }
  codec.lease->busy = true;
  return Perform(runtime, {.name = "zlib.write"}, std::move(done),
                 Work{.lease = codec.lease,
                      .flush = flush,
                      .input = std::move(input),
                      .output = std::move(output)});
}

uint32_t Crc32(Bytes data, uint32_t seed) {
  // Given a null pointer, zlib would ignore the seed.
  return data.empty() ? seed : zng_crc32_z(seed, data.data(), data.size());
}

constexpr Binding kFunctions[] = {
    Bind<&Open<OpenDeflate>>("openDeflate"),
    Bind<&Open<OpenBrotli>>("openBrotli"),
    Bind<&Open<OpenZstd>>("openZstd"),
    Bind<&Close>("close"),
    Bind<&Tune>("tune"),
    Bind<&Run>("run"),
    Bind<&Crc32>("crc32"),
    Bind<&Constants>("constants"),
};
const Facility kZlib("zlib", kFunctions);

}  // namespace
}  // namespace gyre::compression
