// binding('certificates'): takes an X.509 certificate apart, for lib/protocols/tls/certificate.js.

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/named_constant.h"
#include "src/modules/tls/encoding.h"

namespace gyre::tls {
namespace {

using Labelled = std::pair<std::string, std::string>;

// What `print(bio)` writes.
std::string Printed(auto print) {
  const Bio text(BIO_new(BIO_s_mem()));
  print(text.get());
  return TextOf(text);
}

std::string Dotted(const ASN1_OBJECT* object) {
  constexpr size_t kLongestIdentifier = 128;
  std::array<char, kLongestIdentifier> text = {};
  OBJ_obj2txt(text.data(), text.size(), object, 1);
  return text.data();
}

std::vector<Labelled> Attributes(const X509_NAME* name) {
  std::vector<Labelled> attributes;
  for (int i = 0; i < X509_NAME_entry_count(name); ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    const ASN1_OBJECT* type = X509_NAME_ENTRY_get_object(entry);
    const int known = OBJ_obj2nid(type);
    attributes.emplace_back(
        known == NID_undef ? Dotted(type) : OBJ_nid2sn(known), Printed([entry](BIO* out) {
          ASN1_STRING_print_ex(out, X509_NAME_ENTRY_get_data(entry), ASN1_STRFLGS_UTF8_CONVERT);
        }));
  }
  return attributes;
}

Labelled DescribeName(GENERAL_NAME* name) {
  const std::string printed = Printed([name](BIO* out) { GENERAL_NAME_print(out, name); });
  const std::string label = printed.substr(0, printed.find(':'));
  if (name->type != GEN_DNS && name->type != GEN_EMAIL && name->type != GEN_URI) {
    return {label, printed.substr(std::min(label.size() + 1, printed.size()))};
  }
  // OpenSSL prints a dot for each odd byte, which would let one name pass for another.
  const unsigned char* text = ASN1_STRING_get0_data(name->d.ia5);
  return {label, {text, text + ASN1_STRING_length(name->d.ia5)}};
}

template <typename T, auto Free>
Owned<T, Free> Extension(const X509* certificate, int identifier) {
  return Owned<T, Free>(
      static_cast<T*>(X509_get_ext_d2i(certificate, identifier, nullptr, nullptr)));
}

std::vector<Labelled> AlternativeNames(const X509* certificate) {
  const auto list = Extension<GENERAL_NAMES, GENERAL_NAMES_free>(certificate, NID_subject_alt_name);
  std::vector<Labelled> names;
  names.reserve(std::max(sk_GENERAL_NAME_num(list.get()), 0));
  for (int i = 0; i < sk_GENERAL_NAME_num(list.get()); ++i) {
    names.push_back(DescribeName(sk_GENERAL_NAME_value(list.get(), i)));
  }
  return names;
}

std::vector<Labelled> AuthorityAccess(const X509* certificate) {
  const auto list =
      Extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(certificate, NID_info_access);
  std::vector<Labelled> ways;
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(list.get()); ++i) {
    const ACCESS_DESCRIPTION* way = sk_ACCESS_DESCRIPTION_value(list.get(), i);
    auto [label, place] = DescribeName(way->location);
    ways.emplace_back(OBJ_nid2ln(OBJ_obj2nid(way->method)) + (" - " + label), std::move(place));
  }
  return ways;
}

std::vector<std::string> Purposes(const X509* certificate) {
  const auto list =
      Extension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free>(certificate, NID_ext_key_usage);
  std::vector<std::string> purposes;
  purposes.reserve(std::max(sk_ASN1_OBJECT_num(list.get()), 0));
  for (int i = 0; i < sk_ASN1_OBJECT_num(list.get()); ++i) {
    purposes.push_back(Dotted(sk_ASN1_OBJECT_value(list.get(), i)));
  }
  return purposes;
}

// Empty if the key has no such part.
std::string HexOf(const EVP_PKEY* key, const char* part) {
  BIGNUM* found = nullptr;
  if (EVP_PKEY_get_bn_param(key, part, &found) != 1) return "";
  const Owned<BIGNUM, BN_free> number(found);
  return Printed([found](BIO* out) { BN_print(out, found); });
}

// Bits, the key's bytes, RSA's modulus and exponent, and two names for a curve.
using KeyParts =
    std::tuple<int, std::optional<OwnedBytes>, std::string, std::string, std::string, std::string>;

std::optional<KeyParts> DescribeKey(const X509* certificate) {
  const EVP_PKEY* key = X509_get0_pubkey(certificate);
  if (key == nullptr) return std::nullopt;
  const std::string curve = GroupOf(key);
  const char* nist_curve = EC_curve_nid2nist(OBJ_sn2nid(curve.c_str()));
  return KeyParts(EVP_PKEY_get_bits(key), ToDer(key, curve.empty() ? i2d_PUBKEY : i2d_PublicKey),
                  HexOf(key, OSSL_PKEY_PARAM_RSA_N), HexOf(key, OSSL_PKEY_PARAM_RSA_E), curve,
                  nist_curve == nullptr ? "" : nist_curve);
}

// lib/types/tls.d.ts names the parts.
auto Parts(X509* certificate) {
  auto date = [](const ASN1_TIME* time) {
    return Printed([time](BIO* out) { ASN1_TIME_print(out, time); });
  };
  const ASN1_INTEGER* serial = X509_get0_serialNumber(certificate);
  return std::tuple(Attributes(X509_get_subject_name(certificate)),
                    Attributes(X509_get_issuer_name(certificate)), AlternativeNames(certificate),
                    AuthorityAccess(certificate), X509_check_ca(certificate) == 1,
                    DescribeKey(certificate), date(X509_get0_notBefore(certificate)),
                    date(X509_get0_notAfter(certificate)), Purposes(certificate),
                    Printed([serial](BIO* out) { i2a_ASN1_INTEGER(out, serial); }),
                    X509_self_signed(certificate, 0) == 1);
}

std::optional<decltype(Parts(nullptr))> Describe(Bytes der) {
  const Certificate certificate(FromDer(der, d2i_X509));
  if (!certificate) return std::nullopt;
  auto parts = Parts(certificate.get());
  ERR_clear_error();
  return parts;
}

// clang-format off
NamedConstants VerificationFailures() {
  return {
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT), GYRE_NAMED(X509_V_ERR_UNABLE_TO_GET_CRL),
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_DECRYPT_CERT_SIGNATURE),
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_DECRYPT_CRL_SIGNATURE),
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY),
      GYRE_NAMED(X509_V_ERR_CERT_SIGNATURE_FAILURE), GYRE_NAMED(X509_V_ERR_CRL_SIGNATURE_FAILURE),
      GYRE_NAMED(X509_V_ERR_CERT_NOT_YET_VALID), GYRE_NAMED(X509_V_ERR_CERT_HAS_EXPIRED),
      GYRE_NAMED(X509_V_ERR_CRL_NOT_YET_VALID), GYRE_NAMED(X509_V_ERR_CRL_HAS_EXPIRED),
      GYRE_NAMED(X509_V_ERR_ERROR_IN_CERT_NOT_BEFORE_FIELD),
      GYRE_NAMED(X509_V_ERR_ERROR_IN_CERT_NOT_AFTER_FIELD),
      GYRE_NAMED(X509_V_ERR_ERROR_IN_CRL_LAST_UPDATE_FIELD),
      GYRE_NAMED(X509_V_ERR_ERROR_IN_CRL_NEXT_UPDATE_FIELD), GYRE_NAMED(X509_V_ERR_OUT_OF_MEM),
      GYRE_NAMED(X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT),
      GYRE_NAMED(X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN),
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY),
      GYRE_NAMED(X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE),
      GYRE_NAMED(X509_V_ERR_CERT_CHAIN_TOO_LONG), GYRE_NAMED(X509_V_ERR_CERT_REVOKED),
      GYRE_NAMED(X509_V_ERR_INVALID_CA), GYRE_NAMED(X509_V_ERR_PATH_LENGTH_EXCEEDED),
      GYRE_NAMED(X509_V_ERR_INVALID_PURPOSE), GYRE_NAMED(X509_V_ERR_CERT_UNTRUSTED),
      GYRE_NAMED(X509_V_ERR_CERT_REJECTED)};
}
// clang-format on

constexpr Binding kFunctions[] = {Bind<&Describe>("describe"),
                                  Bind<&VerificationFailures>("verificationFailures")};
const Facility kCertificates("certificates", kFunctions);

}  // namespace
}  // namespace gyre::tls
