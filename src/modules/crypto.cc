// Digests, HMAC and key derivation from OpenSSL; randomness from the loop's world.

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/rsa.h>
#include <openssl/ssl.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/named_constant.h"
#include "src/modules/owned.h"
#include "src/modules/pool.h"

namespace gyre {
namespace {

// Bytes, or OpenSSL's reason for there being none.
using Outcome = std::variant<OwnedBytes, std::string>;

// Empties this thread's error queue, which TLS would otherwise take for its own.
std::string TakeError() {
  constexpr size_t kLongestError = 256;
  std::array<char, kLongestError> text = {};
  if (const auto code = ERR_get_error(); code != 0) {
    ERR_error_string_n(code, text.data(), text.size());
  }
  ERR_clear_error();
  return text.data();
}

bool Succeeded(bool success) {
  if (!success) ERR_clear_error();
  return success;
}

struct Algorithm : Native<Algorithm> {
  std::shared_ptr<EVP_MD> digest;
};

std::shared_ptr<EVP_MD> FetchDigest(const char* name) {
  // Names like RSA-SHA256 are known only to the older table.
  const EVP_MD* legacy = EVP_get_digestbyname(name);
  EVP_MD* digest =
      EVP_MD_fetch(nullptr, legacy != nullptr ? EVP_MD_get0_name(legacy) : name, nullptr);
  if (!Succeeded(digest != nullptr)) return nullptr;
  return {digest, EVP_MD_free};
}

// With its size in bytes, and whether its output may be of any length.
std::optional<std::tuple<std::unique_ptr<Algorithm>, int, bool>> FindDigest(
    const std::string& name) {
  auto algorithm = std::make_unique<Algorithm>();
  if (name.find('\0') == std::string::npos) algorithm->digest = FetchDigest(name.c_str());
  const EVP_MD* digest = algorithm->digest.get();
  if (digest == nullptr) return std::nullopt;
  return std::tuple(std::move(algorithm), EVP_MD_get_size(digest), EVP_MD_xof(digest) != 0);
}

std::vector<std::string> DigestNames() {
  std::vector<std::string> names;
  EVP_MD_do_all_sorted(
      [](const EVP_MD* /*digest*/, const char* name, const char* /*target*/, void* found) {
        if (FetchDigest(name)) static_cast<decltype(names)*>(found)->emplace_back(name);
      },
      &names);
  return names;
}

// Holds one of the two contexts until it is finished, and then neither.
struct Hasher : Native<Hasher> {
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> hash;
  Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> hmac;
};

std::unique_ptr<Hasher> StartHash(Algorithm& algorithm) {
  auto hasher = std::make_unique<Hasher>();
  hasher->hash.reset(EVP_MD_CTX_new());
  const bool started =
      hasher->hash && EVP_DigestInit_ex(hasher->hash.get(), algorithm.digest.get(), nullptr) == 1;
  return Succeeded(started) ? std::move(hasher) : nullptr;
}

std::unique_ptr<Hasher> CopyHash(Hasher& original) {
  auto hasher = std::make_unique<Hasher>();
  if (original.hash) hasher->hash.reset(EVP_MD_CTX_dup(original.hash.get()));
  return Succeeded(hasher->hash != nullptr) ? std::move(hasher) : nullptr;
}

OSSL_PARAM DigestParameter(const EVP_MD* digest) {
  return OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_DIGEST,
                                          const_cast<char*>(EVP_MD_get0_name(digest)), 0);
}

std::unique_ptr<Hasher> StartHmac(Algorithm& algorithm, Bytes key) {
  const Owned<EVP_MAC, EVP_MAC_free> mac(EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr));
  auto hasher = std::make_unique<Hasher>();
  if (mac) hasher->hmac.reset(EVP_MAC_CTX_new(mac.get()));
  const std::array parameters = {DigestParameter(algorithm.digest.get()),
                                 OSSL_PARAM_construct_end()};
  // A null key would mean that there is none, rather than an empty one.
  constexpr uint8_t kEmpty = 0;
  const bool started =
      hasher->hmac && EVP_MAC_init(hasher->hmac.get(), key.empty() ? &kEmpty : key.data(),
                                   key.size(), parameters.data()) == 1;
  return Succeeded(started) ? std::move(hasher) : nullptr;
}

bool Update(Hasher& hasher, Bytes data) {
  if (hasher.hash)
    return Succeeded(EVP_DigestUpdate(hasher.hash.get(), data.data(), data.size()) == 1);
  return Succeeded(hasher.hmac && EVP_MAC_update(hasher.hmac.get(), data.data(), data.size()) == 1);
}

bool FinishDigest(EVP_MD_CTX* context, Bytes output) {
  if (output.empty()) return true;
  if (EVP_MD_xof(EVP_MD_CTX_get0_md(context)) != 0) {
    return EVP_DigestFinalXOF(context, output.data(), output.size()) == 1;
  }
  return std::cmp_equal(output.size(), EVP_MD_CTX_get_size(context)) &&
         EVP_DigestFinal_ex(context, output.data(), nullptr) == 1;
}

bool Finish(Hasher& hasher, Bytes output) {
  const auto hash = std::move(hasher.hash);
  const auto hmac = std::move(hasher.hmac);
  if (hash) return Succeeded(FinishDigest(hash.get(), output));
  size_t written = 0;
  return Succeeded(hmac && EVP_MAC_final(hmac.get(), output.data(), &written, output.size()) == 1);
}

bool DigestInto(const EVP_MD* digest, Bytes data, Bytes output) {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  return context && EVP_DigestInit_ex(context.get(), digest, nullptr) == 1 &&
         EVP_DigestUpdate(context.get(), data.data(), data.size()) == 1 &&
         FinishDigest(context.get(), output);
}

bool DigestNow(Algorithm& algorithm, Bytes data, Bytes output) {
  return Succeeded(DigestInto(algorithm.digest.get(), data, output));
}

// Runs `fill` on new bytes, on the spot or on the pool.
template <typename Fill>
bind::MaybeValue Produce(Runtime& runtime, const char* name, size_t size,
                         std::optional<Callback> done, Fill fill) {
  return Perform(runtime, {.name = name}, std::move(done),
                 [size, fill = std::move(fill)](const loop::Operation& /*operation*/) mutable {
                   OwnedBytes output;
                   if (output.Resize(size) && fill(output.span()))
                     return Outcome(std::move(output));
                   return Outcome(TakeError());
                 });
}

bind::MaybeValue DigestLater(Runtime& runtime, Algorithm& algorithm, Bytes data, size_t size,
                             Callback done) {
  return Produce(runtime, "crypto.digest", size, std::move(done),
                 [digest = algorithm.digest, copy = std::vector(data.begin(), data.end())](
                     Bytes output) mutable { return DigestInto(digest.get(), copy, output); });
}

// A key derivation function and copies of its inputs, under OpenSSL's names for them.
struct Derivation {
  bool operator()(Bytes output) {
    if (output.empty()) return true;
    std::vector<OSSL_PARAM> parameters;
    if (digest) parameters.push_back(DigestParameter(digest.get()));
    for (auto& [key, bytes] : texts) {
      parameters.push_back(OSSL_PARAM_construct_octet_string(key, bytes.data(), bytes.size()));
    }
    for (auto& [key, number] : numbers) {
      parameters.push_back(OSSL_PARAM_construct_uint64(key, &number));
    }
    parameters.push_back(OSSL_PARAM_construct_end());
    const Owned<EVP_KDF, EVP_KDF_free> kdf(EVP_KDF_fetch(nullptr, name, nullptr));
    const Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(kdf.get()));
    return context &&
           EVP_KDF_derive(context.get(), output.data(), output.size(), parameters.data()) == 1;
  }

  const char* name;
  std::shared_ptr<EVP_MD> digest;
  std::vector<std::pair<const char*, std::string>> texts;
  std::vector<std::pair<const char*, uint64_t>> numbers;
};

std::string Copy(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

bind::MaybeValue Pbkdf2(Runtime& runtime, Algorithm& algorithm, Bytes password, Bytes salt,
                        uint32_t iterations, size_t size, std::optional<Callback> done) {
  return Produce(runtime, "crypto.pbkdf2", size, std::move(done),
                 Derivation{.name = OSSL_KDF_NAME_PBKDF2,
                            .digest = algorithm.digest,
                            .texts = {{OSSL_KDF_PARAM_PASSWORD, Copy(password)},
                                      {OSSL_KDF_PARAM_SALT, Copy(salt)}},
                            .numbers = {{OSSL_KDF_PARAM_ITER, iterations}}});
}

bind::MaybeValue Hkdf(Runtime& runtime, Algorithm& algorithm, Bytes key, Bytes salt, Bytes info,
                      size_t size, std::optional<Callback> done) {
  return Produce(runtime, "crypto.hkdf", size, std::move(done),
                 Derivation{.name = OSSL_KDF_NAME_HKDF,
                            .digest = algorithm.digest,
                            .texts = {{OSSL_KDF_PARAM_KEY, Copy(key)},
                                      {OSSL_KDF_PARAM_SALT, Copy(salt)},
                                      {OSSL_KDF_PARAM_INFO, Copy(info)}},
                            .numbers = {}});
}

// OpenSSL's reason, which may be empty, if it would refuse these costs.
std::optional<std::string> CheckScrypt(uint64_t n, uint64_t r, uint64_t p, uint64_t max_memory) {
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, n, r, p, max_memory, nullptr, 0) == 1) {
    return std::nullopt;
  }
  return TakeError();
}

bind::MaybeValue Scrypt(Runtime& runtime, Bytes password, Bytes salt, uint64_t n, uint64_t r,
                        uint64_t p, uint64_t max_memory, size_t size,
                        std::optional<Callback> done) {
  return Produce(runtime, "crypto.scrypt", size, std::move(done),
                 Derivation{.name = OSSL_KDF_NAME_SCRYPT,
                            .digest = nullptr,
                            .texts = {{OSSL_KDF_PARAM_PASSWORD, Copy(password)},
                                      {OSSL_KDF_PARAM_SALT, Copy(salt)}},
                            .numbers = {{OSSL_KDF_PARAM_SCRYPT_N, n},
                                        {OSSL_KDF_PARAM_SCRYPT_R, r},
                                        {OSSL_KDF_PARAM_SCRYPT_P, p},
                                        {OSSL_KDF_PARAM_SCRYPT_MAXMEM, max_memory}}});
}

// The bytes are drawn at once, so that a seeded run repeats. Only the callback waits for the pool.
bind::MaybeValue FillRandom(Runtime& runtime, Bytes bytes, std::optional<Callback> done) {
  runtime.loop().world().FillRandom(bytes);
  if (!done) return v8::Undefined(runtime.isolate());
  return Perform(runtime, {.name = "crypto.random"}, std::move(done),
                 [](const loop::Operation& /*operation*/) { return std::monostate(); });
}

bool EqualInConstantTime(Bytes a, Bytes b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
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
    Bind<&FindDigest>("findDigest"),
    Bind<&DigestNames>("digestNames"),
    Bind<&StartHash>("startHash"),
    Bind<&CopyHash>("copyHash"),
    Bind<&StartHmac>("startHmac"),
    Bind<&Update>("update"),
    Bind<&Finish>("finish"),
    Bind<&DigestNow>("digestNow"),
    Bind<&DigestLater>("digestLater"),
    Bind<&Pbkdf2>("pbkdf2"),
    Bind<&Hkdf>("hkdf"),
    Bind<&CheckScrypt>("checkScrypt"),
    Bind<&Scrypt>("scrypt"),
    Bind<&FillRandom>("fillRandom"),
    Bind<&EqualInConstantTime>("equalInConstantTime"),
    Bind<&Constants>("constants"),
};
const Facility kCrypto("crypto", kFunctions);

}  // namespace
}  // namespace gyre
