#include "src/modules/openssl_setup.h"

#include <openssl/conf.h>
#include <openssl/crypto.h>
#include <openssl/err.h>

#include <cstdlib>
#include <string>

#include "src/modules/owned.h"

namespace gyre {

// The section `openssl_conf` is for other programs. It often limits providers in ways that would
// leave this one with no algorithms, so it counts only when asked for.
Status ConfigureOpenSsl(const Options& options) {
  const Flag* flag = options.Find("--openssl-config");
  const char* path = flag != nullptr && flag->value ? flag->value->c_str() : getenv("OPENSSL_CONF");
  if (path == nullptr || *path == '\0') {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
    return {};
  }
  const bool is_shared = options.Find("--openssl-shared-config") != nullptr;
  const Owned<OPENSSL_INIT_SETTINGS, OPENSSL_INIT_free> settings(OPENSSL_INIT_new());
  OPENSSL_INIT_set_config_filename(settings.get(), path);
  OPENSSL_INIT_set_config_appname(settings.get(), is_shared ? "openssl_conf" : "nodejs_conf");
  OPENSSL_INIT_set_config_file_flags(settings.get(), CONF_MFLAGS_IGNORE_MISSING_FILE);
  if (OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, settings.get()) == 1) return {};
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  return Status::Error(std::string("OpenSSL configuration error in ") + path + ": " +
                       (reason != nullptr ? reason : "it cannot be used"));
}

}  // namespace gyre
