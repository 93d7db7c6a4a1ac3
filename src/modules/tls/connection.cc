// binding('tlsConnection'), for lib/protocols/tls/.

#include "src/modules/tls/connection.h"

#include <openssl/ssl.h>
#include <v8-context.h>
#include <v8-function.h>

#include <array>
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

// What a step gives when it has not succeeded. lib/protocols/tls/layer.js repeats these.
enum Halt : int { kNeedsInput = 0, kNeedsAnswer = -1, kEnded = -2, kFailed = -3 };

std::unique_ptr<Connection> Create(Context& context, bool is_server) {
  auto connection = std::make_unique<Connection>();
  connection->ssl.reset(SSL_new(context.ssl.get()));
  SSL* ssl = connection->ssl.get();
  if (ssl == nullptr) return nullptr;
  connection->ticket_keys = context.ticket_keys;
  SSL_set_app_data(ssl, connection.get());
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  is_server ? SSL_set_accept_state(ssl) : SSL_set_connect_state(ssl);
  return connection;
}

// The handshake goes on whatever is wrong with the peer's certificate: see VerificationFailure.
void SetVerification(Connection& connection, bool asks_certificate, bool needs_certificate) {
  const int mode = SSL_VERIFY_PEER | (needs_certificate ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  SSL_set_verify(connection.ssl.get(), asks_certificate ? mode : SSL_VERIFY_NONE,
                 [](int /*valid*/, X509_STORE_CTX* /*check*/) { return 1; });
}

// Frees the buffers, whose size the collector does not know.
void Release(Connection& connection) {
  if (connection.ask_for_key) return;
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

// `find_key` is given a hint or an identity, and may call AnswerKey.
int Handshake(v8::Isolate* isolate, Connection& connection,
              std::optional<v8::Local<v8::Function>> find_key) {
  if (connection.ask_for_key) return kNeedsInput;
  if (find_key) {
    connection.ask_for_key = [isolate, function = *find_key](const char* text) {
      v8::Local<v8::Value> argument = v8::Null(isolate);
      if (text != nullptr && !bind::ToValue(isolate, text).ToLocal(&argument)) return;
      std::ignore =
          function->Call(isolate->GetCurrentContext(), v8::Undefined(isolate), 1, &argument);
    };
  }
  ERR_clear_error();
  const int result = SSL_do_handshake(connection.ssl.get());
  connection.ask_for_key = nullptr;
  return Outcome(connection, result);
}

bool AllowSharedKeys(Connection& connection, const std::optional<std::string>& hint) {
  InstallSharedKeyCallbacks(connection.ssl.get());
  return !hint || SSL_use_psk_identity_hint(connection.ssl.get(), hint->c_str()) == 1;
}

void AnswerKey(Connection& connection, Bytes key, std::string identity) {
  connection.shared_key = {.identity = std::move(identity), .key = {key.begin(), key.end()}};
}

// Begins another handshake, which reading and writing then carry on.
bool Renegotiate(Connection& connection) {
  SSL* ssl = connection.ssl.get();
  ERR_clear_error();
  return SSL_renegotiate(ssl) == 1 && Outcome(connection, SSL_do_handshake(ssl)) != kFailed;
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

// Takes the certificates and keys of another context, one for each kind of key. What may be
// negotiated stays as it was, which SSL_set_SSL_CTX would not leave it.
bool UseIdentity(Connection& connection, Context& context) {
  if (connection.ask_for_key) return false;
  SSL* ssl = connection.ssl.get();
  SSL_CTX* source = context.ssl.get();
  SSL_certs_clear(ssl);
  // Missing links of a chain are looked for among the context's authorities.
  SSL_set1_chain_cert_store(ssl, SSL_CTX_get_cert_store(source));
  for (int which = SSL_CERT_SET_FIRST; SSL_CTX_set_current_cert(source, which) == 1;
       which = SSL_CERT_SET_NEXT) {
    STACK_OF(X509)* chain = nullptr;
    SSL_CTX_get0_chain_certs(source, static_cast<void*>(&chain));
    if (SSL_use_cert_and_key(ssl, SSL_CTX_get0_certificate(source), SSL_CTX_get0_privatekey(source),
                             chain, 1) != 1) {
      return false;
    }
  }
  return true;
}

// Judges the peer by the authorities of another context.
void UseTrust(Connection& connection, Context& context) {
  SSL* ssl = connection.ssl.get();
  SSL_set1_verify_cert_store(ssl, SSL_CTX_get_cert_store(context.ssl.get()));
  SSL_set_client_CA_list(ssl, SSL_dup_CA_list(SSL_CTX_get_client_CA_list(context.ssl.get())));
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

// TLS 1.3 takes a pre-shared key for a session to resume. A ticket that passed for an identity
// cannot do that: OpenSSL then uses the key that the program gave, and not the ticket.
bool IsPeerKnownByKey(const Connection& connection) {
  const SSL* ssl = connection.ssl.get();
  if (!connection.shared_key) return false;
  if (SSL_version(ssl) == TLS1_3_VERSION) return SSL_session_reused(ssl) == 1;
  const SSL_CIPHER* cipher = SSL_get_current_cipher(ssl);
  return cipher != nullptr && SSL_CIPHER_get_auth_nid(cipher) == NID_auth_psk;
}

// OpenSSL's number and words for what is wrong with the peer's certificate, if anything is.
std::optional<std::pair<long, const char*>> VerificationFailure(Connection& connection) {
  const SSL* ssl = connection.ssl.get();
  const bool has_certificate = SSL_get0_peer_certificate(ssl) != nullptr;
  if (!has_certificate && IsPeerKnownByKey(connection)) return std::nullopt;
  const long result =
      has_certificate ? SSL_get_verify_result(ssl) : X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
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

std::optional<const char*> NegotiatedGroup(Connection& connection) {
  // OpenSSL reads the session without looking whether there is one.
  if (SSL_get_session(connection.ssl.get()) == nullptr) return std::nullopt;
  const char* name = SSL_get0_group_name(connection.ssl.get());
  return name == nullptr ? std::nullopt : std::optional(name);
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
    Bind<&SetVerification>("setVerification"),
    Bind<&AllowSharedKeys>("allowSharedKeys"),
    Bind<&AnswerKey>("answerKey"),
    Bind<&Renegotiate>("renegotiate"),
    Bind<&Read>("read"),
    Bind<&Write>("write"),
    Bind<&Shutdown>("shutdown"),
    Bind<&PutInput>("putInput"),
    Bind<&OutputSize>("outputSize"),
    Bind<&TakeOutput>("takeOutput"),
    Bind<&TakeNotice>("takeNotice"),
    Bind<&ClientHello>("clientHello"),
    Bind<&AnswerHello>("answerHello"),
    Bind<&UseIdentity>("useIdentity"),
    Bind<&UseTrust>("useTrust"),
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
    Bind<&NegotiatedGroup>("negotiatedGroup"),
    Bind<&EphemeralKey>("ephemeralKey"),
    Bind<&SharedSignatures>("sharedSignatures"),
    Bind<&ExportKeys>("exportKeys"),
};
const Facility kTlsConnection("tlsConnection", kFunctions);

}  // namespace
}  // namespace gyre::tls
