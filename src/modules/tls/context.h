// The settings, keys and trusted authorities that TLS connections share. A connection keeps
// OpenSSL's part alive by itself. Isolate thread only.

#ifndef GYRE_SRC_MODULES_TLS_CONTEXT_H_
#define GYRE_SRC_MODULES_TLS_CONTEXT_H_

#include <openssl/ssl.h>

#include "src/bind/native.h"
#include "src/modules/owned.h"

namespace gyre::tls {

struct Context : Native<Context> {
  Owned<SSL_CTX, SSL_CTX_free> ssl{SSL_CTX_new(TLS_method())};
};

// Makes a context's connections report their handshakes. Defined in connection.cc.
void InstallHandshakeCallbacks(SSL_CTX* context);

}  // namespace gyre::tls

#endif  // GYRE_SRC_MODULES_TLS_CONTEXT_H_
