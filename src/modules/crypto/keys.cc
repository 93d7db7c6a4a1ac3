// binding('keys'): makes asymmetric keys, and moves them to and from PEM, DER and their parts.

#include <openssl/core_names.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/store.h>
#include <openssl/ui.h>

#include <cstring>
#include <mutex>

#include "src/modules/crypto/openssl.h"
#include "src/modules/tls/encoding.h"

namespace gyre::crypto {
namespace {

using tls::Bio;
using tls::FromDer;
using tls::Reader;

// Refusing keeps OpenSSL from asking at the terminal.
int GivePassphrase(char* buffer, int room, int /*is_writing*/, void* data) {
  const auto& passphrase = *static_cast<const std::optional<Bytes>*>(data);
  if (!passphrase || std::cmp_greater(passphrase->size(), room)) return -1;
  std::ranges::copy(*passphrase, buffer);
  return static_cast<int>(passphrase->size());
}

// The DER in the first block with that label.
std::optional<OwnedBytes> ReadPem(Bytes text, const std::string& label) {
  std::optional<Bytes> no_passphrase;
  unsigned char* der = nullptr;
  long size = 0;
  if (!Succeeded(PEM_bytes_read_bio(&der, &size, nullptr, label.c_str(), Reader(text).get(),
                                    GivePassphrase, &no_passphrase) == 1)) {
    return std::nullopt;
  }
  std::optional<OwnedBytes> copy = tls::Copy({der, static_cast<size_t>(size)});
  OPENSSL_free(der);
  return copy;
}

Outcome ReadPublic(const std::string& type, Bytes der) {
  if (type == "spki") return KeyOutcome(FromDer(der, d2i_PUBKEY));
  if (type == "certificate") {
    const tls::Certificate certificate(FromDer(der, d2i_X509));
    return KeyOutcome(certificate ? X509_get_pubkey(certificate.get()) : nullptr);
  }
  const unsigned char* cursor = der.data();
  return KeyOutcome(d2i_PublicKey(EVP_PKEY_RSA, nullptr, &cursor, static_cast<long>(der.size())));
}

// False for encrypted DER with no passphrase.
Outcome ReadPrivate(const std::string& type, Bytes data, std::optional<Bytes> passphrase) {
  const Bio source = Reader(data);
  if (type == "pem") {
    return KeyOutcome(PEM_read_bio_PrivateKey(source.get(), nullptr, GivePassphrase, &passphrase));
  }
  if (type != "pkcs8") return KeyOutcome(d2i_PrivateKey_bio(source.get(), nullptr));
  if (Succeeded(Owned<X509_SIG, X509_SIG_free>(FromDer(data, d2i_X509_SIG)) != nullptr)) {
    if (!passphrase) return false;
    return KeyOutcome(d2i_PKCS8PrivateKey_bio(source.get(), nullptr, GivePassphrase, &passphrase));
  }
  const Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(
      d2i_PKCS8_PRIV_KEY_INFO_bio(source.get(), nullptr));
  return KeyOutcome(info ? EVP_PKCS82PKEY(info.get()) : nullptr);
}

// The first private key at a URI that one of OpenSSL's stores knows.
Outcome LoadPrivate(const Path& uri, std::optional<std::string> properties,
                    std::optional<Bytes> passphrase) {
  const Owned<UI_METHOD, UI_destroy_method> asker(
      UI_UTIL_wrap_read_pem_callback(GivePassphrase, 0));
  const Owned<OSSL_STORE_CTX, OSSL_STORE_close> store(
      OSSL_STORE_open_ex(uri.c_str(), nullptr, properties ? properties->c_str() : nullptr,
                         asker.get(), &passphrase, nullptr, nullptr, nullptr));
  if (!store || OSSL_STORE_expect(store.get(), OSSL_STORE_INFO_PKEY) != 1) return Failure();
  const Owned<OSSL_STORE_INFO, OSSL_STORE_INFO_free> found(OSSL_STORE_load(store.get()));
  return KeyOutcome(found ? OSSL_STORE_INFO_get1_PKEY(found.get()) : nullptr);
}

Outcome Written(const Bio& memory, int result) {
  char* data = nullptr;
  const long size = result == 1 ? BIO_get_mem_data(memory.get(), &data) : 0;
  std::optional<OwnedBytes> copy =
      tls::Copy({reinterpret_cast<uint8_t*>(data), static_cast<size_t>(size)});
  return copy ? Outcome(std::move(*copy)) : Failure();
}

// As SubjectPublicKeyInfo, or else in the key's own older structure.
Outcome WritePublic(Key& key, bool is_spki, bool as_pem) {
  std::optional<OwnedBytes> der = tls::ToDer(key.key.get(), is_spki ? i2d_PUBKEY : i2d_PublicKey);
  if (!der) return Failure();
  if (!as_pem) return std::move(*der);
  const Bio out(BIO_new(BIO_s_mem()));
  const int size = PEM_write_bio(out.get(), is_spki ? PEM_STRING_PUBLIC : PEM_STRING_RSA_PUBLIC, "",
                                 der->data(), static_cast<long>(der->size()));
  return Written(out, size > 0 ? 1 : 0);
}

// A lattice key is written as its seed alone, the one form that Web Crypto allows.
void PreferSeeds() {
  OSSL_PROVIDER_do_all(
      nullptr,
      [](OSSL_PROVIDER* provider, void* /*data*/) {
        for (const char* name :
             {OSSL_PKEY_PARAM_ML_DSA_OUTPUT_FORMATS, OSSL_PKEY_PARAM_ML_KEM_OUTPUT_FORMATS}) {
          OSSL_PROVIDER_add_conf_parameter(provider, name, "seed-only,priv-only");
        }
        return 1;
      },
      nullptr);
}

// As PKCS #8, or else in the key's own older structure.
Outcome WritePrivate(Key& key, bool is_pkcs8, bool as_pem, std::optional<std::string> cipher_name,
                     const Secret& passphrase) {
  static std::once_flag once;
  std::call_once(once, PreferSeeds);
  const Owned<EVP_CIPHER, EVP_CIPHER_free> cipher(
      cipher_name ? EVP_CIPHER_fetch(nullptr, cipher_name->c_str(), nullptr) : nullptr);
  if (cipher_name && !cipher) return Failure();
  const Bio out(BIO_new(BIO_s_mem()));
  const int size = static_cast<int>(passphrase.size());
  if (is_pkcs8) {
    const auto write = as_pem ? PEM_write_bio_PKCS8PrivateKey : i2d_PKCS8PrivateKey_bio;
    const char* text = cipher ? reinterpret_cast<const char*>(passphrase.data()) : nullptr;
    return Written(out,
                   write(out.get(), key.key.get(), cipher.get(), text, size, nullptr, nullptr));
  }
  if (!as_pem) return Written(out, i2d_PrivateKey_bio(out.get(), key.key.get()));
  return Written(out,
                 PEM_write_bio_PrivateKey_traditional(out.get(), key.key.get(), cipher.get(),
                                                      passphrase.data(), size, nullptr, nullptr));
}

KeyContext ContextFor(const std::string& type) {
  return KeyContext(EVP_PKEY_CTX_new_from_name(nullptr, type.c_str(), nullptr));
}

Outcome FromParts(const std::string& type, const Params& parts) {
  const KeyContext context = ContextFor(type);
  EVP_PKEY* key = nullptr;
  if (context && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parts.List().data());
  }
  return KeyOutcome(key);
}

// Big numbers are big-endian bytes.
using Part = std::variant<Outcome, std::string, int>;

Part PartOf(const OSSL_PARAM& param) {
  const auto* data = static_cast<const uint8_t*>(param.data);
  if (param.data_type == OSSL_PARAM_UTF8_STRING) return std::string(data, data + param.data_size);
  if (param.data_type == OSSL_PARAM_INTEGER) {
    int number = 0;
    OSSL_PARAM_get_int(&param, &number);
    return number;
  }
  if (param.data_type == OSSL_PARAM_UNSIGNED_INTEGER) {
    BIGNUM* number = nullptr;
    OSSL_PARAM_get_BN(&param, &number);
    return NumberOutcome(Number(number).get());
  }
  std::optional<OwnedBytes> copy = tls::Copy({data, param.data_size});
  return copy ? Outcome(std::move(*copy)) : Outcome();
}

std::vector<std::pair<std::string, Part>> PartsOf(Key& key, bool with_private) {
  OSSL_PARAM* found = nullptr;
  Succeeded(EVP_PKEY_todata(key.key.get(), with_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY,
                            &found) == 1);
  const Owned<OSSL_PARAM, OSSL_PARAM_free> params(found);
  std::vector<std::pair<std::string, Part>> parts;
  for (; found != nullptr && found->key != nullptr; ++found) {
    parts.emplace_back(found->key, PartOf(*found));
  }
  return parts;
}

// Its type and its size in bits.
std::pair<std::string, int> Describe(Key& key) {
  const char* type = EVP_PKEY_get0_type_name(key.key.get());
  const int bits = EVP_PKEY_get_bits(key.key.get());
  ERR_clear_error();
  return {type == nullptr ? "" : type, bits};
}

bool Equal(Key& a, Key& b) { return Succeeded(EVP_PKEY_eq(a.key.get(), b.key.get()) == 1); }

bool IsSound(Key& key, bool with_private) {
  const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.key.get(), nullptr));
  const auto check = with_private ? EVP_PKEY_pairwise_check : EVP_PKEY_public_check_quick;
  return Succeeded(context && check(context.get()) == 1);
}

Outcome GenerateWith(const KeyContext& context, int (*init)(EVP_PKEY_CTX*), const Params& params) {
  EVP_PKEY* key = nullptr;
  if (context && init(context.get()) == 1 &&
      EVP_PKEY_CTX_set_params(context.get(), params.List().data()) == 1) {
    EVP_PKEY_generate(context.get(), &key);
  }
  return KeyOutcome(key);
}

Outcome GenerateInDomain(const SharedKey& domain) {
  return GenerateWith(KeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, domain.get(), nullptr)),
                      EVP_PKEY_keygen_init, {});
}

// DSA and DH make a group first, and `params` are for that.
bind::MaybeValue Generate(Runtime& runtime, std::string type, Params params,
                          std::optional<Callback> done) {
  return Compute(runtime, "crypto.generateKey", std::move(done),
                 [type = std::move(type), params = std::move(params)]() -> Outcome {
                   if (type != "DSA" && type != "DH") {
                     return GenerateWith(ContextFor(type), EVP_PKEY_keygen_init, params);
                   }
                   Outcome domain = GenerateWith(ContextFor(type), EVP_PKEY_paramgen_init, params);
                   const auto* made = std::get_if<SharedKey>(&domain);
                   return made == nullptr ? std::move(domain) : GenerateInDomain(*made);
                 });
}

bind::MaybeValue GenerateLike(Runtime& runtime, Key& domain, std::optional<Callback> done) {
  return Compute(runtime, "crypto.generateKey", std::move(done),
                 [domain = domain.key] { return GenerateInDomain(domain); });
}

// The key, the certificate and its authorities. Nothing if it is no archive at all.
using Archive =
    std::tuple<Outcome, std::optional<OwnedBytes>, std::vector<std::optional<OwnedBytes>>>;

std::variant<std::monostate, Failure, Archive> ReadArchive(Bytes der, const Secret& passphrase) {
  const Owned<PKCS12, PKCS12_free> archive(FromDer(der, d2i_PKCS12));
  if (!Succeeded(archive != nullptr)) return {};
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (PKCS12_parse(archive.get(), reinterpret_cast<const char*>(passphrase.data()), &key, &own,
                   &others) != 1) {
    return Failure();
  }
  std::vector<std::optional<OwnedBytes>> authorities;
  authorities.reserve(others != nullptr ? sk_X509_num(others) : 0);
  for (int i = 0; i < sk_X509_num(others); ++i) {
    authorities.push_back(tls::ToDer(sk_X509_value(others, i), i2d_X509));
  }
  OSSL_STACK_OF_X509_free(others);
  return Archive(key == nullptr ? Outcome() : KeyOutcome(key),
                 tls::ToDer(tls::Certificate(own).get(), i2d_X509), std::move(authorities));
}

// The key, the challenge and whether the signature holds, of a Netscape certificate request.
std::optional<std::tuple<Outcome, std::string, bool>> ReadSpkac(Bytes text) {
  // A length of 0 would mean "up to a NUL".
  if (text.empty()) return std::nullopt;
  const Owned<NETSCAPE_SPKI, NETSCAPE_SPKI_free> request(NETSCAPE_SPKI_b64_decode(
      reinterpret_cast<const char*>(text.data()), static_cast<int>(text.size())));
  EVP_PKEY* key = request ? NETSCAPE_SPKI_get_pubkey(request.get()) : nullptr;
  if (!Succeeded(key != nullptr)) return std::nullopt;
  const bool is_signed = NETSCAPE_SPKI_verify(request.get(), key) == 1;
  const ASN1_IA5STRING* challenge = request->spkac->challenge;
  const unsigned char* data = ASN1_STRING_get0_data(challenge);
  return std::tuple(KeyOutcome(key), std::string(data, data + ASN1_STRING_length(challenge)),
                    is_signed);
}

constexpr Binding kFunctions[] = {
    Bind<&ReadPem>("readPem"),           Bind<&ReadPublic>("readPublic"),
    Bind<&ReadPrivate>("readPrivate"),   Bind<&LoadPrivate>("loadPrivate"),
    Bind<&WritePublic>("writePublic"),   Bind<&WritePrivate>("writePrivate"),
    Bind<&FromParts>("fromParts"),       Bind<&PartsOf>("partsOf"),
    Bind<&Describe>("describe"),         Bind<&Equal>("equal"),
    Bind<&IsSound>("isSound"),           Bind<&Generate>("generate"),
    Bind<&GenerateLike>("generateLike"), Bind<&ReadArchive>("readArchive"),
    Bind<&ReadSpkac>("readSpkac"),
};
const Facility kKeys("keys", kFunctions);

}  // namespace
}  // namespace gyre::crypto
