// binding('x509'): takes certificates apart and checks them.

#include <openssl/x509v3.h>

#include <array>
#include <tuple>

#include "src/modules/crypto/openssl.h"
#include "src/modules/tls/encoding.h"

namespace gyre::crypto {
namespace {

struct Certificate : Native<Certificate> {
  X509* get() const { return owned.get(); }
  tls::Certificate owned;
};

// From PEM or else DER.
std::variant<std::unique_ptr<Certificate>, Failure> Read(Bytes bytes) {
  auto certificate = std::make_unique<Certificate>();
  char no_passphrase = '\0';
  certificate->owned.reset(
      PEM_read_bio_X509_AUX(tls::Reader(bytes).get(), nullptr, nullptr, &no_passphrase));
  if (certificate->owned) return certificate;
  Failure as_pem;
  certificate->owned.reset(tls::FromDer(bytes, d2i_X509));
  if (!Succeeded(certificate->owned != nullptr)) return as_pem;
  return certificate;
}

// DER that TLS has been sent could hold the text of another certificate, which Read would prefer.
std::variant<std::unique_ptr<Certificate>, Failure> ReadDer(Bytes der) {
  auto certificate = std::make_unique<Certificate>();
  certificate->owned.reset(tls::FromDer(der, d2i_X509));
  if (!certificate->owned) return Failure();
  return certificate;
}

std::optional<OwnedBytes> ToDer(Certificate& certificate) {
  return tls::ToDer(certificate.get(), i2d_X509);
}

// What `print(bio)` writes.
std::string Printed(auto print) {
  const tls::Bio text(BIO_new(BIO_s_mem()));
  print(text.get());
  return tls::TextOf(text);
}

std::string NameOf(const ASN1_OBJECT* object, bool as_numbers) {
  constexpr size_t kLongestIdentifier = 128;
  std::array<char, kLongestIdentifier> text = {};
  OBJ_obj2txt(text.data(), text.size(), object, as_numbers ? 1 : 0);
  return text.data();
}

std::string TextOf(const ASN1_STRING* string) {
  const unsigned char* data = ASN1_STRING_get0_data(string);
  return {data, data + ASN1_STRING_length(string)};
}

// Each byte stands for one character.
std::string FromLatin1(const ASN1_STRING* string) {
  return Printed([string](BIO* out) {
    ASN1_STRING_print_ex(out, string, ASN1_STRFLGS_UTF8_CONVERT | ASN1_STRFLGS_IGNORE_TYPE);
  });
}

std::string Print(const X509_NAME* name, unsigned long flags) {
  return Printed([=](BIO* out) { X509_NAME_print_ex(out, name, 0, flags); });
}

using Labelled = std::pair<std::string, std::string>;

// As lines of text, and as its attributes.
std::pair<std::string, std::vector<Labelled>> DescribeParty(const X509_NAME* name) {
  std::vector<Labelled> attributes;
  for (int i = 0; i < X509_NAME_entry_count(name); ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    const ASN1_OBJECT* type = X509_NAME_ENTRY_get_object(entry);
    const int known = OBJ_obj2nid(type);
    attributes.emplace_back(
        known == NID_undef ? NameOf(type, true) : OBJ_nid2sn(known), Printed([entry](BIO* out) {
          ASN1_STRING_print_ex(out, X509_NAME_ENTRY_get_data(entry), ASN1_STRFLGS_UTF8_CONVERT);
        }));
  }
  return {Print(name, ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL | ASN1_STRFLGS_UTF8_CONVERT |
                          XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN),
          std::move(attributes)};
}

// Its kind, its value, and whether that is Unicode rather than bytes.
using GeneralName = std::tuple<std::string, std::string, bool>;

GeneralName DescribeOtherName(const OTHERNAME* name) {
  constexpr std::array<std::tuple<int, const char*, int>, 5> kKnown = {{
      {NID_id_on_SmtpUTF8Mailbox, "SmtpUTF8Mailbox:", V_ASN1_UTF8STRING},
      {NID_XmppAddr, "XmppAddr:", V_ASN1_UTF8STRING},
      {NID_SRVName, "SRVName:", V_ASN1_IA5STRING},
      {NID_ms_upn, "UPN:", V_ASN1_UTF8STRING},
      {NID_NAIRealm, "NAIRealm:", V_ASN1_UTF8STRING},
  }};
  for (const auto& [nid, prefix, type] : kKnown) {
    if (nid != OBJ_obj2nid(name->type_id) || type != name->value->type) continue;
    const ASN1_STRING* value = name->value->value.asn1_string;
    const bool is_unicode = type == V_ASN1_UTF8STRING;
    return {"othername", prefix + (is_unicode ? TextOf(value) : FromLatin1(value)), is_unicode};
  }
  return {"othername", "<unsupported>", false};
}

// OpenSSL's own printing puts a dot for each odd byte, which would let one name pass for another.
GeneralName DescribeName(GENERAL_NAME* name) {
  switch (name->type) {
    case GEN_DNS:
      return {"DNS", FromLatin1(name->d.ia5), false};
    case GEN_EMAIL:
      return {"email", FromLatin1(name->d.ia5), false};
    case GEN_URI:
      return {"URI", FromLatin1(name->d.ia5), false};
    case GEN_RID:
      return {"Registered ID", NameOf(name->d.rid, true), false};
    case GEN_OTHERNAME:
      return DescribeOtherName(name->d.otherName);
    case GEN_DIRNAME:
      return {"DirName",
              Print(name->d.dirn, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB & ~ASN1_STRFLGS_ESC_CTRL),
              true};
    default:
      const std::string printed = Printed([name](BIO* out) { GENERAL_NAME_print(out, name); });
      const size_t colon = printed.find(':');
      return {printed.substr(0, colon), printed.substr(colon + 1), false};
  }
}

// Each member of an extension that is a list, as `describe` gives it.
template <typename List, auto kFree, typename Member>
auto DescribeExtension(const X509* certificate, int identifier, auto describe) {
  using Description = decltype(describe(static_cast<Member*>(nullptr)));
  const Owned<List, kFree> list(
      static_cast<List*>(X509_get_ext_d2i(certificate, identifier, nullptr, nullptr)));
  std::optional<std::vector<Description>> members;
  if (!list) return members;
  members.emplace();
  const auto* stack = reinterpret_cast<const OPENSSL_STACK*>(list.get());
  for (int i = 0; i < OPENSSL_sk_num(stack); ++i) {
    members->push_back(describe(static_cast<Member*>(OPENSSL_sk_value(stack, i))));
  }
  return members;
}

std::string PrintTime(const ASN1_TIME* time) {
  return Printed([time](BIO* out) { ASN1_TIME_print(out, time); });
}

// lib/types/crypto.d.ts names the parts.
auto Describe(Certificate& wrapper) {
  X509* certificate = wrapper.get();
  const X509_ALGOR* signature = X509_get0_tbs_sigalg(certificate);
  const int signature_nid = X509_get_signature_nid(certificate);
  const Number serial(ASN1_INTEGER_to_BN(X509_get0_serialNumber(certificate), nullptr));
  char* serial_text = serial ? BN_bn2hex(serial.get()) : nullptr;
  auto parts = std::tuple(
      DescribeParty(X509_get_subject_name(certificate)),
      DescribeParty(X509_get_issuer_name(certificate)),
      DescribeExtension<GENERAL_NAMES, GENERAL_NAMES_free, GENERAL_NAME>(
          certificate, NID_subject_alt_name, DescribeName),
      DescribeExtension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free, ACCESS_DESCRIPTION>(
          certificate, NID_info_access,
          [](ACCESS_DESCRIPTION* way) {
            return std::pair(NameOf(way->method, false), DescribeName(way->location));
          }),
      DescribeExtension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free, ASN1_OBJECT>(
          certificate, NID_ext_key_usage, [](ASN1_OBJECT* use) { return NameOf(use, true); }),
      X509_check_ca(certificate) == 1, X509_self_signed(certificate, 0) == 1,
      PrintTime(X509_get0_notBefore(certificate)), PrintTime(X509_get0_notAfter(certificate)),
      std::string(serial_text == nullptr ? "" : serial_text),
      signature_nid == NID_undef ? std::nullopt : std::optional(OBJ_nid2ln(signature_nid)),
      NameOf(signature->algorithm, true));
  OPENSSL_free(serial_text);
  ERR_clear_error();
  return parts;
}

Outcome PublicKey(Certificate& certificate) {
  return KeyOutcome(X509_get_pubkey(certificate.get()));
}

// The name in the certificate that matches. A number is OpenSSL's: 0 for none, -2 for a bad name.
std::variant<std::string, int> CheckHost(Certificate& certificate, const std::string& name,
                                         unsigned flags) {
  char* match = nullptr;
  const int result = X509_check_host(certificate.get(), name.data(), name.size(), flags, &match);
  if (!Succeeded(result == 1)) return result;
  std::string matched = match == nullptr ? name : match;
  OPENSSL_free(match);
  return matched;
}

int CheckEmail(Certificate& certificate, const std::string& address, unsigned flags) {
  const int result = X509_check_email(certificate.get(), address.data(), address.size(), flags);
  ERR_clear_error();
  return result;
}

int CheckIp(Certificate& certificate, const std::string& address, unsigned flags) {
  constexpr int kBadName = -2;
  if (!IsName(address)) return kBadName;
  const int result = X509_check_ip_asc(certificate.get(), address.c_str(), flags);
  ERR_clear_error();
  return result;
}

bool IsIssuedBy(Certificate& certificate, Certificate& issuer) {
  return Succeeded(X509_check_issued(issuer.get(), certificate.get()) == X509_V_OK);
}

bool IsOwnedBy(Certificate& certificate, Key& key) {
  return Succeeded(X509_check_private_key(certificate.get(), key.key.get()) == 1);
}

bool IsSignedBy(Certificate& certificate, Key& key) {
  return Succeeded(X509_verify(certificate.get(), key.key.get()) == 1);
}

constexpr Binding kFunctions[] = {
    Bind<&Read>("read"),
    Bind<&ReadDer>("readDer"),
    Bind<&ToDer>("toDer"),
    Bind<&Describe>("describe"),
    Bind<&PublicKey>("publicKey"),
    Bind<&CheckHost>("checkHost"),
    Bind<&CheckEmail>("checkEmail"),
    Bind<&CheckIp>("checkIp"),
    Bind<&IsIssuedBy>("isIssuedBy"),
    Bind<&IsOwnedBy>("isOwnedBy"),
    Bind<&IsSignedBy>("isSignedBy"),
};
const Facility kX509("x509", kFunctions);

}  // namespace
}  // namespace gyre::crypto
