// Decodes the character sets that V8 does not know, a chunk at a time, with ICU.

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"

namespace gyre {
namespace {

struct Converter : Native<Converter> {
  icu::LocalUConverterPointer icu;
};

// ICU's own substitute is U+001A for some character sets; the Encoding Standard's never is.
void Replace(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
             int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  constexpr UChar kReplacement = 0xfffd;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, &kReplacement, 1, 0, status);
}

// Null if ICU has no such character set.
std::unique_ptr<Converter> Open(const std::string& name, bool fatal) {
  UErrorCode status = U_ZERO_ERROR;
  auto converter = std::make_unique<Converter>();
  converter->icu.adoptInstead(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter->icu.getAlias(), fatal ? UCNV_TO_U_CALLBACK_STOP : Replace, nullptr,
                      nullptr, nullptr, &status);
  return U_SUCCESS(status) ? std::move(converter) : nullptr;
}

// Nothing if the input is malformed and that is fatal.
std::optional<v8::MaybeLocal<v8::String>> Decode(v8::Isolate* isolate, Converter& converter,
                                                 Bytes input, bool last) {
  // A byte gives at most a surrogate pair, and a few may be left from the chunk before.
  constexpr size_t kMostPending = 8;
  const size_t capacity = 2 * (input.size() + kMostPending);
  if (capacity > v8::String::kMaxLength) {
    bind::ThrowRangeError(isolate, "Too much text to decode at once: pass parts with stream: true");
    return std::nullopt;
  }
  std::vector<UChar> units(capacity);
  UChar* end = units.data();
  const char* source = input.empty() ? "" : reinterpret_cast<const char*>(input.data());
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter.icu.getAlias(), &end, end + capacity, &source, source + input.size(),
                 nullptr, static_cast<UBool>(last), &status);
  if (last || U_FAILURE(status)) ucnv_resetToUnicode(converter.icu.getAlias());
  if (U_FAILURE(status)) return std::nullopt;
  return v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(units.data()),
                                    v8::NewStringType::kNormal,
                                    static_cast<int>(end - units.data()));
}

constexpr Binding kFunctions[] = {Bind<&Open>("open"), Bind<&Decode>("decode")};
const Facility kCharset("charset", kFunctions);

}  // namespace
}  // namespace gyre
