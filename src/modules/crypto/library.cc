// binding('crypto'): randomness from the loop's world, and facts about OpenSSL.

#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/engine.h>
#include <openssl/rsa.h>
#include <openssl/ssl.h>

#include <array>
#include <string_view>

#include "src/modules/crypto/openssl.h"
#include "src/modules/named_constant.h"

namespace gyre::crypto {
namespace {

// The bytes are drawn at once, so that a seeded run repeats. Only the callback waits for the pool.
bind::MaybeValue FillRandom(Runtime& runtime, Bytes bytes, std::optional<Callback> done) {
  runtime.loop().world().FillRandom(bytes);
  if (!done) return v8::Undefined(runtime.isolate());
  return Compute(runtime, "crypto.random", std::move(done), [] { return Outcome(); });
}

// One for each 16 bytes.
v8::Local<v8::Array> FormatUuids(v8::Isolate* isolate, Bytes bytes, uint8_t version) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  constexpr auto kPlaces =
      std::to_array<size_t>({0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34});
  std::array<uint8_t, kPlaces.back() + 2> text;
  text.fill('-');
  v8::LocalVector<v8::Value> uuids(isolate);
  uuids.reserve(bytes.size() / kPlaces.size());
  for (; bytes.size() >= kPlaces.size(); bytes = bytes.subspan(kPlaces.size())) {
    for (size_t i = 0; i < kPlaces.size(); ++i) {
      text[kPlaces[i]] = kDigits[bytes[i] >> 4];
      text[kPlaces[i] + 1] = kDigits[bytes[i] & 0xf];
    }
    text[kPlaces[6]] = kDigits[version & 0xf];
    text[kPlaces[8]] = kDigits[((bytes[8] >> 4) & 0x3) | 0x8];
    uuids.push_back(
        v8::String::NewFromOneByte(isolate, text.data(), v8::NewStringType::kNormal, text.size())
            .ToLocalChecked());
  }
  return v8::Array::New(isolate, uuids.data(), uuids.size());
}

bool EqualInConstantTime(Bytes a, Bytes b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

bool IsFips() { return EVP_default_properties_is_fips_enabled(nullptr) == 1; }

// Nothing unless --secure-heap is in force.
std::optional<size_t> SecureHeapUsed() {
  return CRYPTO_secure_malloc_initialized() == 1 ? std::optional(CRYPTO_secure_used())
                                                 : std::nullopt;
}

// clang-format off
NamedConstants Constants() {
  return {
      GYRE_NAMED(OPENSSL_VERSION_NUMBER), GYRE_NAMED(SSL_OP_ALL),
      GYRE_NAMED(SSL_OP_ALLOW_NO_DHE_KEX), GYRE_NAMED(SSL_OP_ALLOW_UNSAFE_LEGACY_RENEGOTIATION),
      GYRE_NAMED(SSL_OP_CIPHER_SERVER_PREFERENCE), GYRE_NAMED(SSL_OP_CISCO_ANYCONNECT),
      GYRE_NAMED(SSL_OP_COOKIE_EXCHANGE), GYRE_NAMED(SSL_OP_CRYPTOPRO_TLSEXT_BUG),
      GYRE_NAMED(SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS), GYRE_NAMED(SSL_OP_LEGACY_SERVER_CONNECT),
      GYRE_NAMED(SSL_OP_NO_COMPRESSION), GYRE_NAMED(SSL_OP_NO_ENCRYPT_THEN_MAC),
      GYRE_NAMED(SSL_OP_NO_QUERY_MTU), GYRE_NAMED(SSL_OP_NO_RENEGOTIATION),
      GYRE_NAMED(SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION), GYRE_NAMED(SSL_OP_NO_SSLv2),
      GYRE_NAMED(SSL_OP_NO_SSLv3), GYRE_NAMED(SSL_OP_NO_TICKET), GYRE_NAMED(SSL_OP_NO_TLSv1),
      GYRE_NAMED(SSL_OP_NO_TLSv1_1), GYRE_NAMED(SSL_OP_NO_TLSv1_2), GYRE_NAMED(SSL_OP_NO_TLSv1_3),
      GYRE_NAMED(SSL_OP_PRIORITIZE_CHACHA), GYRE_NAMED(SSL_OP_TLS_ROLLBACK_BUG),
      GYRE_NAMED(DH_CHECK_P_NOT_SAFE_PRIME), GYRE_NAMED(DH_CHECK_P_NOT_PRIME),
      GYRE_NAMED(DH_UNABLE_TO_CHECK_GENERATOR), GYRE_NAMED(DH_NOT_SUITABLE_GENERATOR),
      GYRE_NAMED(ENGINE_METHOD_RSA), GYRE_NAMED(ENGINE_METHOD_DSA), GYRE_NAMED(ENGINE_METHOD_DH),
      GYRE_NAMED(ENGINE_METHOD_RAND), GYRE_NAMED(ENGINE_METHOD_EC),
      GYRE_NAMED(ENGINE_METHOD_CIPHERS), GYRE_NAMED(ENGINE_METHOD_DIGESTS),
      GYRE_NAMED(ENGINE_METHOD_PKEY_METHS), GYRE_NAMED(ENGINE_METHOD_PKEY_ASN1_METHS),
      GYRE_NAMED(ENGINE_METHOD_ALL), GYRE_NAMED(ENGINE_METHOD_NONE),
      GYRE_NAMED(RSA_PKCS1_PADDING), GYRE_NAMED(RSA_NO_PADDING),
      GYRE_NAMED(RSA_PKCS1_OAEP_PADDING), GYRE_NAMED(RSA_X931_PADDING),
      GYRE_NAMED(RSA_PKCS1_PSS_PADDING), GYRE_NAMED(RSA_PSS_SALTLEN_DIGEST),
      GYRE_NAMED(RSA_PSS_SALTLEN_MAX_SIGN), GYRE_NAMED(RSA_PSS_SALTLEN_AUTO),
      GYRE_NAMED(TLS1_VERSION), GYRE_NAMED(TLS1_1_VERSION), GYRE_NAMED(TLS1_2_VERSION),
      GYRE_NAMED(TLS1_3_VERSION), GYRE_NAMED(POINT_CONVERSION_COMPRESSED),
      GYRE_NAMED(POINT_CONVERSION_UNCOMPRESSED), GYRE_NAMED(POINT_CONVERSION_HYBRID)};
}
// clang-format on

constexpr Binding kFunctions[] = {
    Bind<&FillRandom>("fillRandom"), Bind<&EqualInConstantTime>("equalInConstantTime"),
    Bind<&IsFips>("isFips"),         Bind<&SecureHeapUsed>("secureHeapUsed"),
    Bind<&Constants>("constants"),   Bind<&FormatUuids>("formatUuids"),
};
const Facility kCrypto("crypto", kFunctions);

}  // namespace
}  // namespace gyre::crypto
