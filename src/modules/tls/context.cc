// binding('tlsContext'), for lib/protocols/tls/context.js. False or nothing means that OpenSSL
// refused, and takeErrors says why.

#include "src/modules/tls/context.h"

#include <openssl/pkcs12.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/tls/encoding.h"

namespace gyre::tls {
namespace {

using PrivateKey = Owned<EVP_PKEY, EVP_PKEY_free>;

struct TrustStore : Native<TrustStore> {
  Owned<X509_STORE, X509_STORE_free> store{X509_STORE_new()};
};

// A message, a library and a reason.
using Failure = std::tuple<std::string, std::optional<const char*>, std::optional<const char*>>;

// Empties OpenSSL's queue of failures, oldest first.
std::vector<Failure> TakeErrors() {
  auto known = [](const char* text) {
    return text == nullptr ? std::nullopt : std::optional(text);
  };
  std::vector<Failure> failures;
  while (const auto code = ERR_get_error()) {
    constexpr size_t kLongestMessage = 256;
    std::array<char, kLongestMessage> message = {};
    ERR_error_string_n(code, message.data(), message.size());
    failures.emplace_back(message.data(), known(ERR_lib_error_string(code)),
                          known(ERR_reason_error_string(code)));
  }
  return failures;
}

std::unique_ptr<Context> Create() {
  auto context = std::make_unique<Context>();
  SSL_CTX* ssl = context->ssl.get();
  TicketKeys& keys = context->ticket_keys;
  if (ssl == nullptr || RAND_priv_bytes(keys.data(), keys.size()) != 1) return nullptr;
  // lib/ counts later handshakes, and judges the peer after each. A server begins one to ask for a
  // certificate, which a resumed session would not bring.
  SSL_CTX_set_options(
      ssl, SSL_OP_ALLOW_CLIENT_RENEGOTIATION | SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION);
  SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_CTX_set_session_cache_mode(ssl, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL);
  InstallHandshakeCallbacks(ssl);
  return context;
}

void AddOptions(Context& context, int64_t options) {
  SSL_CTX_set_options(context.ssl.get(), options);
}

// The names are those of OpenSSL's configuration files, such as "CipherString".
bool Configure(Context& context, const std::string& name, const std::string& value) {
  const Owned<SSL_CONF_CTX, SSL_CONF_CTX_free> settings(SSL_CONF_CTX_new());
  SSL_CONF_CTX_set_flags(settings.get(), SSL_CONF_FLAG_FILE | SSL_CONF_FLAG_SHOW_ERRORS |
                                             SSL_CONF_FLAG_CLIENT | SSL_CONF_FLAG_SERVER);
  SSL_CONF_CTX_set_ssl_ctx(settings.get(), context.ssl.get());
  return SSL_CONF_cmd(settings.get(), name.c_str(), value.c_str()) > 0;
}

std::vector<const char*> CipherNames(Context& context) {
  const STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(context.ssl.get());
  std::vector<const char*> names(sk_SSL_CIPHER_num(ciphers));
  for (int i = 0; auto& name : names) name = SSL_CIPHER_get_name(sk_SSL_CIPHER_value(ciphers, i++));
  return names;
}

// The first certificate is our own, and the rest lead towards its authority.
bool UseChain(Context& context, Bytes pem) {
  const std::vector<Certificate> chain = ReadCertificates(pem);
  SSL_CTX* ssl = context.ssl.get();
  return !chain.empty() && SSL_CTX_use_certificate(ssl, chain[0].get()) == 1 &&
         SSL_CTX_clear_chain_certs(ssl) == 1 &&
         std::all_of(chain.begin() + 1, chain.end(), [ssl](const Certificate& link) {
           return SSL_CTX_add1_chain_cert(ssl, link.get()) == 1;
         });
}

bool UseKey(Context& context, Bytes pem, std::string passphrase) {
  const PrivateKey key(
      PEM_read_bio_PrivateKey(Reader(pem).get(), nullptr, nullptr, passphrase.data()));
  return key && SSL_CTX_use_PrivateKey(context.ssl.get(), key.get()) == 1;
}

void FreeCertificates(STACK_OF(X509) * certificates) { sk_X509_pop_free(certificates, X509_free); }

// Uses the key and chain of a PKCS #12 file. Returns the authorities in it, as PEM.
std::optional<std::string> UseArchive(Context& context, Bytes der, const std::string& passphrase) {
  const Owned<PKCS12, PKCS12_free> archive(FromDer(der, d2i_PKCS12));
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* chain = nullptr;
  if (!archive || !PKCS12_parse(archive.get(), passphrase.c_str(), &key, &certificate, &chain)) {
    return std::nullopt;
  }
  const std::tuple<PrivateKey, Certificate, Owned<STACK_OF(X509), FreeCertificates>> owners(
      key, certificate, chain);
  if (certificate == nullptr || key == nullptr) {
    ERR_raise(ERR_LIB_SSL,
              key == nullptr ? SSL_R_NO_PRIVATE_KEY_ASSIGNED : SSL_R_NO_CERTIFICATE_ASSIGNED);
    return std::nullopt;
  }
  if (!SSL_CTX_use_cert_and_key(context.ssl.get(), certificate, key, chain, 1)) return std::nullopt;
  const Bio pem(BIO_new(BIO_s_mem()));
  for (int i = 0; i < sk_X509_num(chain); ++i)
    PEM_write_bio_X509(pem.get(), sk_X509_value(chain, i));
  return TextOf(pem);
}

// Nothing if the text holds no parameters for Diffie-Hellman.
std::optional<int> DiffieHellmanBits(Bytes pem) {
  const PrivateKey parameters(PEM_read_bio_Parameters(Reader(pem).get(), nullptr));
  ERR_clear_error();
  if (!parameters || EVP_PKEY_is_a(parameters.get(), "DH") != 1) return std::nullopt;
  return EVP_PKEY_get_bits(parameters.get());
}

// Without parameters, OpenSSL chooses some that suit the key.
bool UseDiffieHellman(Context& context, std::optional<Bytes> pem) {
  if (!pem) return SSL_CTX_set_dh_auto(context.ssl.get(), 1) == 1;
  PrivateKey parameters(PEM_read_bio_Parameters(Reader(*pem).get(), nullptr));
  if (!parameters || !SSL_CTX_set0_tmp_dh_pkey(context.ssl.get(), parameters.get())) return false;
  std::ignore = parameters.release();
  return true;
}

std::optional<OwnedBytes> CopyTicketKeys(Context& context) { return Copy(context.ticket_keys); }

void SetTicketKeys(Context& context, Bytes keys) {
  if (keys.size() == context.ticket_keys.size())
    std::ranges::copy(keys, context.ticket_keys.begin());
}

void SetSessionTimeout(Context& context, int seconds) {
  SSL_CTX_set_timeout(context.ssl.get(), seconds);
}

std::optional<OwnedBytes> OwnCertificate(Context& context) {
  return ToDer(SSL_CTX_get0_certificate(context.ssl.get()), i2d_X509);
}

Certificate FindIssuer(X509_STORE* store, X509* subject) {
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> search(X509_STORE_CTX_new());
  X509* issuer = nullptr;
  if (X509_STORE_CTX_init(search.get(), store, nullptr, nullptr) == 1) {
    X509_STORE_CTX_get1_issuer(&issuer, search.get(), subject);
  }
  return Certificate(issuer);
}

std::optional<OwnedBytes> OwnIssuer(Context& context) {
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(context.ssl.get(), static_cast<void*>(&chain));
  if (sk_X509_num(chain) > 0) return ToDer(sk_X509_value(chain, 0), i2d_X509);
  X509* own = SSL_CTX_get0_certificate(context.ssl.get());
  if (own == nullptr) return std::nullopt;
  return ToDer(FindIssuer(SSL_CTX_get_cert_store(context.ssl.get()), own).get(), i2d_X509);
}

// Tells clients whose certificates will do.
void NameClientAuthorities(Context& context, const std::vector<Bytes>& texts) {
  SSL_CTX_set_client_CA_list(context.ssl.get(), sk_X509_NAME_new_null());
  for (const Bytes pem : texts) {
    for (const Certificate& authority : ReadCertificates(pem)) {
      SSL_CTX_add_client_CA(context.ssl.get(), authority.get());
    }
  }
  ERR_clear_error();
}

std::unique_ptr<TrustStore> CreateStore(bool trusts_intermediates) {
  auto trust = std::make_unique<TrustStore>();
  if (trusts_intermediates) X509_STORE_set_flags(trust->store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  return trust;
}

bool AddAuthorities(TrustStore& trust, Bytes pem) {
  const std::vector<Certificate> authorities = ReadCertificates(pem);
  for (const Certificate& each : authorities) X509_STORE_add_cert(trust.store.get(), each.get());
  return !authorities.empty();
}

bool AddRevocations(TrustStore& trust, Bytes pem) {
  const auto lists = ReadAll<Owned<X509_CRL, X509_CRL_free>>(pem, PEM_read_bio_X509_CRL);
  for (const auto& list : lists) X509_STORE_add_crl(trust.store.get(), list.get());
  X509_STORE_set_flags(trust.store.get(), X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  return !lists.empty();
}

void UseStore(Context& context, TrustStore& trust) {
  SSL_CTX_set1_cert_store(context.ssl.get(), trust.store.get());
}

constexpr Binding kFunctions[] = {
    Bind<&TakeErrors>("takeErrors"),
    Bind<&Create>("create"),
    Bind<&AddOptions>("addOptions"),
    Bind<&Configure>("configure"),
    Bind<&CipherNames>("cipherNames"),
    Bind<&UseChain>("useChain"),
    Bind<&UseKey>("useKey"),
    Bind<&UseArchive>("useArchive"),
    Bind<&DiffieHellmanBits>("diffieHellmanBits"),
    Bind<&UseDiffieHellman>("useDiffieHellman"),
    Bind<&CopyTicketKeys>("ticketKeys"),
    Bind<&SetTicketKeys>("setTicketKeys"),
    Bind<&SetSessionTimeout>("setSessionTimeout"),
    Bind<&OwnCertificate>("ownCertificate"),
    Bind<&OwnIssuer>("ownIssuer"),
    Bind<&NameClientAuthorities>("nameClientAuthorities"),
    Bind<&CreateStore>("createStore"),
    Bind<&AddAuthorities>("addAuthorities"),
    Bind<&AddRevocations>("addRevocations"),
    Bind<&UseStore>("useStore"),
};
const Facility kTlsContext("tlsContext", kFunctions);

}  // namespace
}  // namespace gyre::tls
