// What OpenSSL calls during a handshake. Each gives an answer that the connection has ready, or
// leaves a notice for lib/protocols/tls/layer.js.

#include <openssl/core_names.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "src/modules/tls/connection.h"
#include "src/modules/tls/context.h"
#include "src/modules/tls/encoding.h"

namespace gyre::tls {
namespace {

int OnClientHello(SSL* ssl, int* /*alert*/, void* /*argument*/) {
  return Connection::Of(ssl).answer ? SSL_CLIENT_HELLO_SUCCESS : SSL_CLIENT_HELLO_RETRY;
}

// Without this, a server that has no certificate of its own yet would not offer TLS 1.3.
int OnServerName(SSL* /*ssl*/, int* /*alert*/, void* /*argument*/) { return SSL_TLSEXT_ERR_OK; }

int OnProtocols(SSL* ssl, const unsigned char** chosen, unsigned char* size,
                const unsigned char* /*offered*/, unsigned /*offered_size*/, void* /*argument*/) {
  const std::optional<std::string>& protocol = Connection::Of(ssl).answer->protocol;
  if (!protocol) return SSL_TLSEXT_ERR_NOACK;
  if (protocol->empty()) return SSL_TLSEXT_ERR_ALERT_FATAL;
  *chosen = reinterpret_cast<const unsigned char*>(protocol->data());
  *size = protocol->size();
  return SSL_TLSEXT_ERR_OK;
}

SSL_SESSION* OnSessionWanted(SSL* ssl, const unsigned char* /*id*/, int /*size*/, int* copy) {
  *copy = 0;
  return Connection::Of(ssl).answer->session.release();
}

int OnNewSession(SSL* ssl, SSL_SESSION* session) {
  unsigned id_size = 0;
  const unsigned char* id = SSL_SESSION_get_id(session, &id_size);
  Connection::Of(ssl).notices.emplace_back("session", ToDer(session, i2d_SSL_SESSION),
                                           Copy({id, id_size}));
  return 0;  // No reference is kept.
}

// Sets up the sealing or opening of a ticket. One that another key sealed costs a full handshake.
int OnTicket(SSL* ssl, unsigned char* name, unsigned char* nonce, EVP_CIPHER_CTX* cipher,
             EVP_MAC_CTX* mac, int seals) {
  constexpr size_t kPart = 16;
  const uint8_t* const keys = Connection::Of(ssl).ticket_keys.data();
  if (seals == 0 && !std::equal(keys, keys + kPart, name)) return 0;
  if (seals != 0) {
    std::copy_n(keys, kPart, name);
    if (RAND_bytes(nonce, kPart) != 1) return -1;
  }
  std::string digest = "SHA256";
  const std::array parameters = {
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
      OSSL_PARAM_construct_end()};
  const bool is_ready =
      EVP_MAC_init(mac, keys + kPart, kPart, parameters.data()) == 1 &&
      EVP_CipherInit_ex(cipher, EVP_aes_128_cbc(), nullptr, keys + (2 * kPart), nonce, seals) == 1;
  return is_ready ? 1 : -1;
}

void OnKey(const SSL* ssl, const char* line) {
  Connection& connection = Connection::Of(ssl);
  if (!connection.wants_keys) return;
  const std::string text = std::string(line) + '\n';
  const ConstBytes bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  connection.notices.emplace_back("keylog", Copy(bytes), std::nullopt);
}

int OnCertificateStatus(SSL* ssl, void* /*argument*/) {
  Connection& connection = Connection::Of(ssl);
  if (SSL_is_server(ssl) == 0) {
    const unsigned char* response = nullptr;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, static_cast<void*>(&response));
    connection.notices.emplace_back("OCSPResponse", Copy(ConstBytes(response, std::max(size, 0L))),
                                    std::nullopt);
    return 1;
  }
  const std::vector<uint8_t>& response = connection.answer->ocsp_response;
  if (response.empty()) return SSL_TLSEXT_ERR_NOACK;
  SSL_set_tlsext_status_ocsp_resp(ssl, OPENSSL_memdup(response.data(), response.size()),
                                  response.size());
  return SSL_TLSEXT_ERR_OK;
}

void OnProgress(const SSL* ssl, int step, int /*result*/) {
  auto& notices = Connection::Of(ssl).notices;
  if (step == SSL_CB_HANDSHAKE_START) notices.emplace_back("begun", std::nullopt, std::nullopt);
  // A server's request for another handshake counts as a whole one to OpenSSL.
  if (step == SSL_CB_HANDSHAKE_DONE && SSL_renegotiate_pending(ssl) == 0) {
    notices.emplace_back("finished", std::nullopt, std::nullopt);
  }
}

// A later handshake on the connection can only use the key of the first.
unsigned CopySharedKey(Connection& connection, const char* text, unsigned char* key,
                       unsigned room) {
  if (connection.ask_for_key) {
    connection.shared_key.reset();
    connection.ask_for_key(text);
  }
  const std::optional<SharedKey>& shared = connection.shared_key;
  if (!shared || shared->key.size() > room) return 0;
  std::ranges::copy(shared->key, key);
  return shared->key.size();
}

unsigned OnServerNeedsKey(SSL* ssl, const char* identity, unsigned char* key, unsigned room) {
  return CopySharedKey(Connection::Of(ssl), identity, key, room);
}

unsigned OnClientNeedsKey(SSL* ssl, const char* hint, char* identity, unsigned identity_room,
                          unsigned char* key, unsigned room) {
  Connection& connection = Connection::Of(ssl);
  const unsigned size = CopySharedKey(connection, hint, key, room);
  const std::optional<SharedKey>& shared = connection.shared_key;
  if (!shared || shared->identity.size() > identity_room) return 0;
  // OpenSSL's buffer has one more byte, for the terminator.
  std::copy_n(shared->identity.c_str(), shared->identity.size() + 1, identity);
  return size;
}

}  // namespace

void InstallSharedKeyCallbacks(SSL* ssl) {
  SSL_set_psk_server_callback(ssl, OnServerNeedsKey);
  SSL_set_psk_client_callback(ssl, OnClientNeedsKey);
}

void InstallHandshakeCallbacks(SSL_CTX* context) {
  SSL_CTX_set_client_hello_cb(context, OnClientHello, nullptr);
  SSL_CTX_set_tlsext_servername_callback(context, OnServerName);
  SSL_CTX_set_alpn_select_cb(context, OnProtocols, nullptr);
  SSL_CTX_sess_set_get_cb(context, OnSessionWanted);
  SSL_CTX_sess_set_new_cb(context, OnNewSession);
  SSL_CTX_set_tlsext_ticket_key_evp_cb(context, OnTicket);
  SSL_CTX_set_info_callback(context, OnProgress);
  SSL_CTX_set_keylog_callback(context, OnKey);
  SSL_CTX_set_tlsext_status_cb(context, OnCertificateStatus);
}

}  // namespace gyre::tls
