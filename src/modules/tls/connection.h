// A TLS connection turns bytes into bytes. It does no I/O, so the sockets beneath it stay on the
// loop's seam. Its JavaScript value owns it. Isolate thread only.

#ifndef GYRE_SRC_MODULES_TLS_CONNECTION_H_
#define GYRE_SRC_MODULES_TLS_CONNECTION_H_

#include <openssl/ssl.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "src/base/owned_bytes.h"
#include "src/bind/native.h"
#include "src/modules/owned.h"
#include "src/modules/tls/context.h"

namespace gyre::tls {

using MaybeBytes = std::optional<OwnedBytes>;
using Session = Owned<SSL_SESSION, SSL_SESSION_free>;

// Something learned during a call: its name, its bytes, and for a session the identifier.
using Notice = std::tuple<const char*, MaybeBytes, MaybeBytes>;

// A server's decisions about a ClientHello.
struct Answer {
  // Nothing to ignore ALPN; empty to refuse the client's protocols.
  std::optional<std::string> protocol;
  Session session;
  std::vector<uint8_t> ocsp_response;
};

struct SharedKey {
  std::string identity;
  std::vector<uint8_t> key;
};

struct Connection : Native<Connection> {
  static Connection& Of(const SSL* ssl) { return *static_cast<Connection*>(SSL_get_app_data(ssl)); }

  Owned<SSL, SSL_free> ssl;
  std::optional<Answer> answer;
  std::deque<Notice> notices;
  TicketKeys ticket_keys = {};
  bool wants_keys = false;

  // OpenSSL cannot wait for a pre-shared key, so this asks the program from inside the handshake,
  // with the server's hint or the client's identity, and `shared_key` then has the answer. While
  // it is set, OpenSSL may be on the stack and must not be entered again.
  std::function<void(const char*)> ask_for_key;
  std::optional<SharedKey> shared_key;
};

// Lets the connection agree on a pre-shared key.
void InstallSharedKeyCallbacks(SSL* ssl);

}  // namespace gyre::tls

#endif  // GYRE_SRC_MODULES_TLS_CONNECTION_H_
