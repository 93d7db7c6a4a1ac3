// Moves OpenSSL's objects to and from PEM and DER. A failure leaves its reason in OpenSSL's error
// queue, for binding('tlsContext').takeErrors.

#ifndef GYRE_SRC_MODULES_TLS_ENCODING_H_
#define GYRE_SRC_MODULES_TLS_ENCODING_H_

#include <openssl/bio.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/base/owned_bytes.h"
#include "src/modules/owned.h"

namespace gyre::tls {

using Bio = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;
using ConstBytes = std::span<const uint8_t>;

// The bytes must outlive the result.
inline Bio Reader(ConstBytes bytes) {
  if (bytes.empty()) return Bio(BIO_new_mem_buf("", 0));
  return Bio(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

// What has been written to a memory BIO.
inline std::string TextOf(const Bio& memory) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &data);
  return {data, data + size};
}

// Nothing for no bytes.
inline std::optional<OwnedBytes> Copy(ConstBytes bytes) {
  OwnedBytes copy;
  if (bytes.empty() || !copy.Resize(bytes.size())) return std::nullopt;
  std::ranges::copy(bytes, copy.data());
  return copy;
}

// `encode` is one of the i2d functions. Nothing for a null object.
template <typename T>
std::optional<OwnedBytes> ToDer(const T* object, int (*encode)(const T*, unsigned char**)) {
  const int size = object == nullptr ? 0 : encode(object, nullptr);
  OwnedBytes der;
  if (size <= 0 || !der.Resize(size)) return std::nullopt;
  unsigned char* cursor = der.data();
  encode(object, &cursor);
  return der;
}

// `decode` is one of the d2i functions. The caller owns the result, which may be null.
template <typename T>
T* FromDer(ConstBytes der, T* (*decode)(T**, const unsigned char**, long)) {
  const unsigned char* cursor = der.data();
  return decode(nullptr, &cursor, static_cast<long>(der.size()));
}

// The name of a key's curve or group. Empty if it has none.
inline std::string GroupOf(const EVP_PKEY* key) {
  constexpr size_t kLongestName = 64;
  std::array<char, kLongestName> name = {};
  EVP_PKEY_get_group_name(key, name.data(), name.size(), nullptr);
  return name.data();
}

// Every object in a PEM text. Empty if there is none or one is damaged.
template <typename Pointer, typename Read>
std::vector<Pointer> ReadAll(ConstBytes pem, Read read) {
  const Bio source = Reader(pem);
  std::vector<Pointer> objects;
  // Given no passphrase at all, OpenSSL would ask at the terminal.
  char no_passphrase = '\0';
  while (Pointer object{read(source.get(), nullptr, nullptr, &no_passphrase)}) {
    objects.push_back(std::move(object));
  }
  if (objects.empty() || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) return {};
  ERR_clear_error();
  return objects;
}

inline std::vector<Certificate> ReadCertificates(ConstBytes pem) {
  return ReadAll<Certificate>(pem, PEM_read_bio_X509_AUX);
}

}  // namespace gyre::tls

#endif  // GYRE_SRC_MODULES_TLS_ENCODING_H_
