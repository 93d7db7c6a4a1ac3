// binding('httpParser'), for lib/protocols/http/reader.js. It calls no JavaScript.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/http/parser.h"

namespace gyre::http {
namespace {

constexpr size_t kMaxInput = size_t{1} << 30;
// Small enough that the text of any head fits in a JavaScript string.
constexpr uint32_t kMaxHeadLimit = 1 << 26;

struct Reader : Native<Reader> {
  Parser parser;
};

std::unique_ptr<Reader> Create() { return std::make_unique<Reader>(); }

void Reset(Reader& reader, bool reads_requests, uint8_t validation, uint32_t limit,
           bool is_bodiless) {
  reader.parser.Reset({.reads_requests = reads_requests,
                       .validation = std::min(Validation{validation}, Validation::kInsecure),
                       .head_limit = std::min(limit, kMaxHeadLimit),
                       .is_bodiless = is_bodiless});
}

// Stores the step in `out`, and returns the Latin-1 text of a finished head or of the trailers.
bind::MaybeValue Read(v8::Isolate* isolate, Reader& reader, Bytes input, uint32_t offset,
                      Bytes out) {
  const Bytes rest = input.subspan(std::min<size_t>(offset, input.size()));
  const Step step = reader.parser.Read(
      {reinterpret_cast<const char*>(rest.data()), std::min(rest.size(), kMaxInput)});
  if (out.size() >= sizeof step) std::memcpy(out.data(), &step, sizeof step);
  if ((step.flags & (kHead | kEnd)) == 0) return v8::String::Empty(isolate);
  const std::string& text = reader.parser.text();
  return bind::ToValue(isolate, v8::String::NewFromOneByte(
                                    isolate, reinterpret_cast<const uint8_t*>(text.data()),
                                    v8::NewStringType::kNormal, static_cast<int>(text.size())));
}

void SkipBody(Reader& reader) { reader.parser.SkipBody(); }

std::pair<const char*, const char*> LastFault(Reader& reader) {
  return {reader.parser.fault().code, reader.parser.fault().reason};
}

std::vector<std::string> MethodNames() {
  std::vector<std::string> names;
  for (const std::string_view method : Methods()) names.emplace_back(method, 0, method.size() - 1);
  return names;
}

constexpr Binding kFunctions[] = {
    Bind<&Create>("create"),     Bind<&Reset>("reset"),     Bind<&Read>("read"),
    Bind<&SkipBody>("skipBody"), Bind<&LastFault>("fault"), Bind<&MethodNames>("methods"),
};
const Facility kHttpParser("httpParser", kFunctions);

}  // namespace
}  // namespace gyre::http
