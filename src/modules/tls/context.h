// The settings, keys and trusted authorities that TLS connections share. A connection keeps
// OpenSSL's part alive by itself. Isolate thread only.

#ifndef GYRE_SRC_MODULES_TLS_CONTEXT_H_
#define GYRE_SRC_MODULES_TLS_CONTEXT_H_

#include <openssl/ssl.h>

#include <array>
#include <cstdint>

#include "src/bind/native.h"
#include "src/modules/owned.h"

namespace gyre::tls {

// A name, a key for HMAC and a key for AES, of 16 bytes each. Node's servers can share them.
using TicketKeys = std::array<uint8_t, 48>;

struct Context : Native<Context> {
  Owned<SSL_CTX, SSL_CTX_free> ssl{SSL_CTX_new(TLS_method())};
  TicketKeys ticket_keys = {};
};

// Makes a context's connections report their handshakes. Defined in callbacks.cc.
void InstallHandshakeCallbacks(SSL_CTX* context);

}  // namespace gyre::tls

#endif  // GYRE_SRC_MODULES_TLS_CONTEXT_H_
