// binding('digests'): hashes, MACs and key derivation.

#include <openssl/kdf.h>

#include <array>
#include <tuple>

#include "src/modules/crypto/openssl.h"

namespace gyre::crypto {
namespace {

using Digest = Owned<EVP_MD, EVP_MD_free>;
using HashContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

struct Algorithm : Native<Algorithm> {
  Digest digest;
};

Digest FetchDigest(const char* name) {
  // Names like RSA-SHA256 are known only to the older table.
  const EVP_MD* legacy = EVP_get_digestbyname(name);
  Digest digest(
      EVP_MD_fetch(nullptr, legacy != nullptr ? EVP_MD_get0_name(legacy) : name, nullptr));
  return Succeeded(digest != nullptr) ? std::move(digest) : nullptr;
}

// With its main name, its size in bytes, and whether its output may be of any length.
std::optional<std::tuple<std::unique_ptr<Algorithm>, std::string, int, bool>> FindDigest(
    const std::string& name) {
  auto algorithm = std::make_unique<Algorithm>();
  if (IsName(name)) algorithm->digest = FetchDigest(name.c_str());
  const EVP_MD* digest = algorithm->digest.get();
  if (digest == nullptr) return std::nullopt;
  return std::tuple(std::move(algorithm), EVP_MD_get0_name(digest), EVP_MD_get_size(digest),
                    EVP_MD_xof(digest) != 0);
}

using Names = std::vector<std::string>;

void AddName(const char* name, void* names) { static_cast<Names*>(names)->emplace_back(name); }

// Those of the older table, then the providers'.
std::pair<Names, Names> DigestNames() {
  std::pair<Names, Names> names;
  EVP_MD_do_all_sorted(
      [](const EVP_MD* /*digest*/, const char* name, const char* /*target*/, void* found) {
        if (FetchDigest(name)) AddName(name, found);
      },
      &names.first);
  EVP_MD_do_all_provided(
      nullptr, [](EVP_MD* digest, void* found) { EVP_MD_names_do_all(digest, AddName, found); },
      &names.second);
  return names;
}

Names MacNames() {
  Names names;
  EVP_MAC_do_all_provided(
      nullptr, [](EVP_MAC* mac, void* found) { EVP_MAC_names_do_all(mac, AddName, found); },
      &names);
  return names;
}

bool FinishDigest(EVP_MD_CTX* context, Bytes output) {
  if (output.empty()) return true;
  if (EVP_MD_xof(EVP_MD_CTX_get0_md(context)) != 0) {
    return EVP_DigestFinalXOF(context, output.data(), output.size()) == 1;
  }
  return std::cmp_equal(output.size(), EVP_MD_CTX_get_size(context)) &&
         EVP_DigestFinal_ex(context, output.data(), nullptr) == 1;
}

// One of the two contexts until it is finished, and then neither.
struct Sponge {
  bool Absorb(const uint8_t* data, size_t size) const {
    if (hash) return EVP_DigestUpdate(hash.get(), data, size) == 1;
    return mac && EVP_MAC_update(mac.get(), data, size) == 1;
  }

  bool Finish(Bytes output) {
    const Sponge last = std::move(*this);
    if (last.hash) return FinishDigest(last.hash.get(), output);
    size_t written = 0;
    return last.mac && (output.empty() ||
                        EVP_MAC_final(last.mac.get(), output.data(), &written, output.size()) == 1);
  }

  HashContext hash;
  Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> mac;
};

struct Hasher : Native<Hasher> {
  Sponge sponge;
};

std::unique_ptr<Hasher> StartHash(Algorithm& algorithm) {
  auto hasher = std::make_unique<Hasher>();
  hasher->sponge.hash.reset(EVP_MD_CTX_new());
  EVP_MD_CTX* context = hasher->sponge.hash.get();
  const bool started =
      context != nullptr && EVP_DigestInit_ex(context, algorithm.digest.get(), nullptr) == 1;
  return Succeeded(started) ? std::move(hasher) : nullptr;
}

std::unique_ptr<Hasher> CopyHash(Hasher& original) {
  auto hasher = std::make_unique<Hasher>();
  if (original.sponge.hash) hasher->sponge.hash.reset(EVP_MD_CTX_dup(original.sponge.hash.get()));
  return Succeeded(hasher->sponge.hash != nullptr) ? std::move(hasher) : nullptr;
}

std::variant<std::unique_ptr<Hasher>, Failure> StartMac(const std::string& name, const Secret& key,
                                                        const Params& params) {
  const Owned<EVP_MAC, EVP_MAC_free> mac(EVP_MAC_fetch(nullptr, name.c_str(), nullptr));
  auto hasher = std::make_unique<Hasher>();
  if (mac) hasher->sponge.mac.reset(EVP_MAC_CTX_new(mac.get()));
  EVP_MAC_CTX* context = hasher->sponge.mac.get();
  if (context == nullptr ||
      EVP_MAC_init(context, key.data(), key.size(), params.List().data()) != 1) {
    return Failure();
  }
  return hasher;
}

size_t MacSize(Hasher& hasher) {
  return hasher.sponge.mac ? EVP_MAC_CTX_get_mac_size(hasher.sponge.mac.get()) : 0;
}

bool Update(Hasher& hasher, Bytes data) {
  return Succeeded(hasher.sponge.Absorb(data.data(), data.size()));
}

bool Finish(Hasher& hasher, Bytes output) { return Succeeded(hasher.sponge.Finish(output)); }

// Takes the last data and finishes, on the pool.
bind::MaybeValue FinishLater(Runtime& runtime, Hasher& hasher, Secret data, size_t size,
                             Callback done) {
  auto sponge = std::make_shared<Sponge>(std::move(hasher.sponge));
  return Compute(runtime, "crypto.digest", std::move(done),
                 [sponge, data = std::move(data), size]() -> Outcome {
                   OwnedBytes output;
                   const bool made = output.Resize(size) &&
                                     sponge->Absorb(data.data(), data.size()) &&
                                     sponge->Finish(output.span());
                   return made ? Outcome(std::move(output)) : Failure();
                 });
}

bool DigestNow(Algorithm& algorithm, Bytes data, Bytes output) {
  const HashContext context(EVP_MD_CTX_new());
  return Succeeded(context &&
                   EVP_DigestInit_ex(context.get(), algorithm.digest.get(), nullptr) == 1 &&
                   EVP_DigestUpdate(context.get(), data.data(), data.size()) == 1 &&
                   FinishDigest(context.get(), output));
}

// A binding for each family, as traces and async hooks tell them apart.
template <const char* kOperation>
bind::MaybeValue Derive(Runtime& runtime, std::string name, Params params, size_t size,
                        std::optional<Callback> done) {
  return Compute(
      runtime, kOperation, std::move(done),
      [name = std::move(name), params = std::move(params), size]() -> Outcome {
        const Owned<EVP_KDF, EVP_KDF_free> kdf(EVP_KDF_fetch(nullptr, name.c_str(), nullptr));
        const Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(kdf.get()));
        OwnedBytes output;
        const bool made = context && output.Resize(size) &&
                          (size == 0 || EVP_KDF_derive(context.get(), output.data(), size,
                                                       params.List().data()) == 1);
        return made ? Outcome(std::move(output)) : Failure();
      });
}

constexpr char kArgon2[] = "crypto.argon2";
constexpr char kHkdf[] = "crypto.hkdf";
constexpr char kPbkdf2[] = "crypto.pbkdf2";
constexpr char kScrypt[] = "crypto.scrypt";

Outcome CheckScrypt(uint64_t n, uint64_t r, uint64_t p, uint64_t max_memory) {
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, n, r, p, max_memory, nullptr, 0) == 1) return {};
  return Failure();
}

// Why a digest or a cipher that OpenSSL knows by name, such as MD4 or RC4, cannot be had.
Outcome WhyUnavailable(const std::string& name, bool is_cipher) {
  const char* text = name.c_str();
  if (!IsName(name)) return {};
  if (is_cipher) {
    if (EVP_get_cipherbyname(text) == nullptr) return {};
    const Owned<EVP_CIPHER, EVP_CIPHER_free> cipher(EVP_CIPHER_fetch(nullptr, text, nullptr));
    return cipher ? Outcome() : Failure();
  }
  if (EVP_get_digestbyname(text) == nullptr) return {};
  return Digest(EVP_MD_fetch(nullptr, text, nullptr)) ? Outcome() : Failure();
}

constexpr Binding kFunctions[] = {
    Bind<&FindDigest>("findDigest"),
    Bind<&DigestNames>("digestNames"),
    Bind<&MacNames>("macNames"),
    Bind<&StartHash>("startHash"),
    Bind<&CopyHash>("copyHash"),
    Bind<&StartMac>("startMac"),
    Bind<&MacSize>("macSize"),
    Bind<&Update>("update"),
    Bind<&Finish>("finish"),
    Bind<&FinishLater>("finishLater"),
    Bind<&DigestNow>("digestNow"),
    Bind<&Derive<kArgon2>>("argon2"),
    Bind<&Derive<kHkdf>>("hkdf"),
    Bind<&Derive<kPbkdf2>>("pbkdf2"),
    Bind<&Derive<kScrypt>>("scrypt"),
    Bind<&CheckScrypt>("checkScrypt"),
    Bind<&WhyUnavailable>("whyUnavailable"),
};
const Facility kDigests("digests", kFunctions);

}  // namespace
}  // namespace gyre::crypto
