#include "src/modules/openssl_setup.h"

#include <openssl/conf.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/provider.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <string>

#include "src/modules/owned.h"

namespace gyre {
namespace {

Status ReserveSecureHeap(const Options& options) {
  std::string faults;
  auto size_of = [&](const char* name, uint64_t size) {
    const Flag* flag = options.Find(name);
    if (flag == nullptr || !flag->value) return size;
    const char* end = flag->value->data() + flag->value->size();
    if (std::from_chars(flag->value->data(), end, size).ptr != end || std::popcount(size) > 1) {
      faults += (faults.empty() ? "" : "; ") + std::string(name) + " must be a power of 2";
    }
    return size;
  };
  const uint64_t size = size_of("--secure-heap", 0);
  const uint64_t least = size_of("--secure-heap-min", 2);
  if (!faults.empty()) return Status::Error(faults);
  if (size < 2 || CRYPTO_secure_malloc_init(size, std::min(least, size)) != 0) return {};
  return Status::Error("there is not enough memory for --secure-heap");
}

// The section `openssl_conf` is for other programs. It often limits providers in ways that would
// leave this one with no algorithms, so it counts only when asked for.
Status LoadConfiguration(const Options& options) {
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

}  // namespace

Status ConfigureOpenSsl(const Options& options) {
  if (Status status = ReserveSecureHeap(options); !status.ok()) return status;
  if (Status status = LoadConfiguration(options); !status.ok()) return status;
  const bool wants_legacy = options.Find("--openssl-legacy-provider") != nullptr;
  if (wants_legacy && OSSL_PROVIDER_try_load(nullptr, "legacy", 1) == nullptr) {
    return Status::Error("OpenSSL's legacy provider cannot be loaded");
  }
  return {};
}

}  // namespace gyre
