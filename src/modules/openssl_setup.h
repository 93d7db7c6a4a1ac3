// Chooses OpenSSL's configuration file, which it would otherwise find for itself at first use.

#ifndef GYRE_SRC_MODULES_OPENSSL_SETUP_H_
#define GYRE_SRC_MODULES_OPENSSL_SETUP_H_

#include "src/base/status.h"
#include "src/runtime/options.h"

namespace gyre {

// Call it once, before anything uses OpenSSL.
Status ConfigureOpenSsl(const Options& options);

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_OPENSSL_SETUP_H_
