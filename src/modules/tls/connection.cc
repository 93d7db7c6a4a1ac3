// binding('tlsConnection'), for lib/protocols/tls/. A connection turns bytes into bytes: it does no
// I/O and never calls JavaScript, so the sockets beneath it stay on the loop's seam.

#include <openssl/ssl.h>

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/tls/context.h"
#include "src/modules/tls/encoding.h"

namespace gyre::tls {
namespace {

using MaybeBytes = std::optional<OwnedBytes>;
using Session = Owned<SSL_SESSION, SSL_SESSION_free>;

// Something learned during a call: its name, its bytes, and for a session the identifier.
using Notice = std::tuple<const char*, MaybeBytes, MaybeBytes>;

// What a step gives when it has not succeeded. lib/protocols/tls/layer.js repeats these.
enum Halt : int { kNeedsInput = 0, kNeedsAnswer = -1, kEnded = -2, kFailed = -3 };

// A server's decisions about a ClientHello.
struct Answer {
  // Nothing to ignore ALPN; empty to refuse the client's protocols.
  std::optional<std::string> protocol;
  Session session;
  std::vector<uint8_t> ocsp_response;
};

struct Connection : Native<Connection> {
  static Connection& Of(const SSL* ssl) { return *static_cast<Connection*>(SSL_get_app_data(ssl)); }

  Owned<SSL, SSL_free> ssl;
  std::optional<Answer> answer;
  std::deque<Notice> notices;
  bool wants_keys = false;
};

int OnClientHello(SSL* ssl, int* /*alert*/, void* /*argument*/) {
  return Connection::Of(ssl).answer ? SSL_CLIENT_HELLO_SUCCESS : SSL_CLIENT_HELLO_RETRY;
}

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

// The handshake goes on whatever is wrong with the peer's certificate: see VerificationFailure.
std::unique_ptr<Connection> Create(Context& context, bool is_server, bool asks_certificate,
                                   bool needs_certificate) {
  auto connection = std::make_unique<Connection>();
  connection->ssl.reset(SSL_new(context.ssl.get()));
  SSL* ssl = connection->ssl.get();
  if (ssl == nullptr) return nullptr;
  SSL_set_app_data(ssl, connection.get());
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  is_server ? SSL_set_accept_state(ssl) : SSL_set_connect_state(ssl);
  const int mode = SSL_VERIFY_PEER | (needs_certificate ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  SSL_set_verify(ssl, asks_certificate ? mode : SSL_VERIFY_NONE,
                 [](int /*valid*/, X509_STORE_CTX* /*check*/) { return 1; });
  return connection;
}

// Frees the buffers, whose size the collector does not know.
void Release(Connection& connection) {
  SSL_set_bio(connection.ssl.get(), BIO_new(BIO_s_null()), BIO_new(BIO_s_null()));
}

int Outcome(Connection& connection, int result) {
  if (result > 0) return result;
  switch (SSL_get_error(connection.ssl.get(), result)) {
    case SSL_ERROR_WANT_READ:
      return kNeedsInput;
    case SSL_ERROR_WANT_CLIENT_HELLO_CB:
      return kNeedsAnswer;
    case SSL_ERROR_ZERO_RETURN:
      return kEnded;
    default:
      return kFailed;
  }
}

int Handshake(Connection& connection) {
  ERR_clear_error();
  return Outcome(connection, SSL_do_handshake(connection.ssl.get()));
}

// Decrypts one record at most into space[offset...].
int Read(Connection& connection, Bytes space, size_t offset) {
  ERR_clear_error();
  const Bytes rest = space.subspan(std::min(offset, space.size()));
  return Outcome(connection, SSL_read(connection.ssl.get(), rest.data(), rest.size()));
}

int Write(Connection& connection, Bytes text) {
  ERR_clear_error();
  return Outcome(connection, SSL_write(connection.ssl.get(), text.data(), text.size()));
}

void Shutdown(Connection& connection) {
  SSL_shutdown(connection.ssl.get());
  ERR_clear_error();
}

bool PutInput(Connection& connection, Bytes input) {
  const int written = BIO_write(SSL_get_rbio(connection.ssl.get()), input.data(), input.size());
  return std::cmp_equal(written, input.size());
}

int OutputSize(Connection& connection) { return BIO_pending(SSL_get_wbio(connection.ssl.get())); }

void TakeOutput(Connection& connection, Bytes space) {
  BIO_read(SSL_get_wbio(connection.ssl.get()), space.data(), static_cast<int>(space.size()));
}

std::optional<Notice> TakeNotice(Connection& connection) {
  if (connection.notices.empty()) return std::nullopt;
  Notice notice = std::move(connection.notices.front());
  connection.notices.pop_front();
  return notice;
}

// While the handshake needs an answer: the session identifier, then the raw extensions for the
// server's name, ALPN, the session ticket and the certificate's status.
std::vector<MaybeBytes> ClientHello(Connection& connection) {
  SSL* ssl = connection.ssl.get();
  const unsigned char* data = nullptr;
  size_t size = SSL_client_hello_get0_session_id(ssl, &data);
  std::vector<MaybeBytes> parts;
  parts.push_back(Copy({data, size}));
  for (const int type :
       {TLSEXT_TYPE_server_name, TLSEXT_TYPE_application_layer_protocol_negotiation,
        TLSEXT_TYPE_session_ticket, TLSEXT_TYPE_status_request}) {
    const bool present = SSL_client_hello_get0_ext(ssl, type, &data, &size) == 1;
    parts.push_back(Copy({data, present ? size : 0}));
  }
  return parts;
}

// Only sessions made under the same `scope` are resumed.
void AnswerHello(Connection& connection, const std::string& scope,
                 std::optional<std::string> protocol, std::optional<Bytes> session,
                 std::optional<Bytes> ocsp_response) {
  std::array<unsigned char, SSL_MAX_SID_CTX_LENGTH> digest = {};
  EVP_Digest(scope.data(), scope.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  SSL_set_session_id_context(connection.ssl.get(), digest.data(), digest.size());
  Answer& answer = connection.answer.emplace();
  answer.protocol = std::move(protocol);
  if (session) answer.session.reset(FromDer(*session, d2i_SSL_SESSION));
  if (ocsp_response) answer.ocsp_response.assign(ocsp_response->begin(), ocsp_response->end());
}

void UseContext(Connection& connection, Context& context) {
  SSL_set_SSL_CTX(connection.ssl.get(), context.ssl.get());
}

bool SetServerName(Connection& connection, const std::string& name) {
  return SSL_set_tlsext_host_name(connection.ssl.get(), name.c_str()) == 1;
}

bool OfferProtocols(Connection& connection, Bytes list) {
  return SSL_set_alpn_protos(connection.ssl.get(), list.data(), list.size()) == 0;
}

bool OfferSession(Connection& connection, Bytes der) {
  const Session session(FromDer(der, d2i_SSL_SESSION));
  return session && SSL_set_session(connection.ssl.get(), session.get()) == 1;
}

void RequestStatus(Connection& connection) {
  SSL_set_tlsext_status_type(connection.ssl.get(), TLSEXT_STATUSTYPE_ocsp);
}

void ReportKeys(Connection& connection) { connection.wants_keys = true; }

void Trace(Connection& connection) {
  static BIO* const destination = BIO_new_fp(stderr, BIO_NOCLOSE);
  SSL_set_msg_callback(connection.ssl.get(), SSL_trace);
  SSL_set_msg_callback_arg(connection.ssl.get(), destination);
}

bool SetLargestRecord(Connection& connection, int size) {
  return SSL_set_max_send_fragment(connection.ssl.get(), size) == 1;
}

// OpenSSL's number and words for what is wrong with the peer's certificate, if anything is.
std::optional<std::pair<long, const char*>> VerificationFailure(Connection& connection) {
  const SSL* ssl = connection.ssl.get();
  const long result = SSL_get0_peer_certificate(ssl) == nullptr
                          ? X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT
                          : SSL_get_verify_result(ssl);
  if (result == X509_V_OK) return std::nullopt;
  return std::pair(result, X509_verify_cert_error_string(result));
}

// From the peer's own certificate towards its authority. A resumed session keeps only the first.
std::vector<MaybeBytes> PeerChain(Connection& connection) {
  const SSL* ssl = connection.ssl.get();
  const STACK_OF(X509)* verified = SSL_get0_verified_chain(ssl);
  std::vector<MaybeBytes> chain;
  if (const X509* peer = SSL_get0_peer_certificate(ssl)) chain.push_back(ToDer(peer, i2d_X509));
  for (int i = 1; i < sk_X509_num(verified); ++i) {
    chain.push_back(ToDer(sk_X509_value(verified, i), i2d_X509));
  }
  return chain;
}

MaybeBytes OwnCertificate(Connection& connection) {
  return ToDer(SSL_get_certificate(connection.ssl.get()), i2d_X509);
}

// OpenSSL's name for it, the standard name, and the first version that had it.
std::optional<std::tuple<const char*, const char*, const char*>> Cipher(Connection& connection) {
  const SSL_CIPHER* cipher = SSL_get_current_cipher(connection.ssl.get());
  if (cipher == nullptr) return std::nullopt;
  return std::tuple(SSL_CIPHER_get_name(cipher), SSL_CIPHER_standard_name(cipher),
                    SSL_CIPHER_get_version(cipher));
}

const char* Version(Connection& connection) { return SSL_get_version(connection.ssl.get()); }

std::string ChosenProtocol(Connection& connection) {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(connection.ssl.get(), &name, &size);
  return {name, name + size};
}

MaybeBytes CurrentSession(Connection& connection) {
  return ToDer(SSL_get_session(connection.ssl.get()), i2d_SSL_SESSION);
}

bool IsResumed(Connection& connection) { return SSL_session_reused(connection.ssl.get()) == 1; }

MaybeBytes Ticket(Connection& connection) {
  const unsigned char* ticket = nullptr;
  size_t size = 0;
  if (const SSL_SESSION* session = SSL_get_session(connection.ssl.get())) {
    SSL_SESSION_get0_ticket(session, &ticket, &size);
  }
  return Copy({ticket, size});
}

MaybeBytes FinishedMessage(Connection& connection, bool peers) {
  std::array<uint8_t, EVP_MAX_MD_SIZE> message = {};
  const auto get = peers ? SSL_get_peer_finished : SSL_get_finished;
  return Copy({message.data(), get(connection.ssl.get(), message.data(), message.size())});
}

// The type of the peer's key for the exchange, its group if it has a name, and its size in bits.
std::optional<std::tuple<std::string, std::string, int>> EphemeralKey(Connection& connection) {
  EVP_PKEY* found = nullptr;
  if (SSL_get_peer_tmp_key(connection.ssl.get(), static_cast<void*>(&found)) != 1)
    return std::nullopt;
  const Owned<EVP_PKEY, EVP_PKEY_free> key(found);
  return std::tuple(EVP_PKEY_get0_type_name(found), GroupOf(found), EVP_PKEY_get_bits(found));
}

// Each is a signature and a digest.
std::vector<std::pair<const char*, const char*>> SharedSignatures(Connection& connection) {
  std::vector<std::pair<const char*, const char*>> shared;
  int signature = 0;
  int digest = 0;
  for (int i = 0; SSL_get_shared_sigalgs(connection.ssl.get(), i, &signature, &digest, nullptr,
                                         nullptr, nullptr) > 0;
       ++i) {
    shared.emplace_back(OBJ_nid2sn(signature), OBJ_nid2sn(digest));
  }
  return shared;
}

bool ExportKeys(Connection& connection, Bytes out, const std::string& label,
                std::optional<Bytes> context) {
  const Bytes extra = context.value_or(Bytes());
  return SSL_export_keying_material(connection.ssl.get(), out.data(), out.size(), label.data(),
                                    label.size(), extra.data(), extra.size(),
                                    static_cast<int>(context.has_value())) == 1;
}

constexpr Binding kFunctions[] = {
    Bind<&Create>("create"),
    Bind<&Release>("release"),
    Bind<&Handshake>("handshake"),
    Bind<&Read>("read"),
    Bind<&Write>("write"),
    Bind<&Shutdown>("shutdown"),
    Bind<&PutInput>("putInput"),
    Bind<&OutputSize>("outputSize"),
    Bind<&TakeOutput>("takeOutput"),
    Bind<&TakeNotice>("takeNotice"),
    Bind<&ClientHello>("clientHello"),
    Bind<&AnswerHello>("answerHello"),
    Bind<&UseContext>("useContext"),
    Bind<&SetServerName>("setServerName"),
    Bind<&OfferProtocols>("offerProtocols"),
    Bind<&OfferSession>("offerSession"),
    Bind<&RequestStatus>("requestStatus"),
    Bind<&ReportKeys>("reportKeys"),
    Bind<&Trace>("trace"),
    Bind<&SetLargestRecord>("setLargestRecord"),
    Bind<&VerificationFailure>("verificationFailure"),
    Bind<&PeerChain>("peerChain"),
    Bind<&OwnCertificate>("ownCertificate"),
    Bind<&Cipher>("cipher"),
    Bind<&Version>("version"),
    Bind<&ChosenProtocol>("chosenProtocol"),
    Bind<&CurrentSession>("session"),
    Bind<&IsResumed>("isResumed"),
    Bind<&Ticket>("ticket"),
    Bind<&FinishedMessage>("finishedMessage"),
    Bind<&EphemeralKey>("ephemeralKey"),
    Bind<&SharedSignatures>("sharedSignatures"),
    Bind<&ExportKeys>("exportKeys"),
};
const Facility kTlsConnection("tlsConnection", kFunctions);

}  // namespace

void InstallHandshakeCallbacks(SSL_CTX* context) {
  SSL_CTX_set_client_hello_cb(context, OnClientHello, nullptr);
  SSL_CTX_set_alpn_select_cb(context, OnProtocols, nullptr);
  SSL_CTX_sess_set_get_cb(context, OnSessionWanted);
  SSL_CTX_sess_set_new_cb(context, OnNewSession);
  SSL_CTX_set_keylog_callback(context, OnKey);
  SSL_CTX_set_tlsext_status_cb(context, OnCertificateStatus);
}

}  // namespace gyre::tls
