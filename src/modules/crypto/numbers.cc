// binding('numbers'): primes, Diffie-Hellman groups and points on curves. Numbers are big-endian.

// Only the older interface says which of a group's checks failed.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include <array>
#include <tuple>

#include "src/modules/crypto/openssl.h"

namespace gyre::crypto {
namespace {

using SharedNumber = std::shared_ptr<BIGNUM>;
using Curve = Owned<EC_GROUP, EC_GROUP_free>;
using Point = Owned<EC_POINT, EC_POINT_free>;

bind::MaybeValue GeneratePrime(Runtime& runtime, int bits, bool is_safe, std::optional<Bytes> add,
                               std::optional<Bytes> remainder, std::optional<Callback> done) {
  const SharedNumber step = add ? ToNumber(*add) : nullptr;
  const SharedNumber offset = remainder ? ToNumber(*remainder) : nullptr;
  return Compute(runtime, "crypto.generatePrime", std::move(done), [=]() -> Outcome {
    const Number prime(BN_secure_new());
    const bool found = prime && BN_generate_prime_ex(prime.get(), bits, is_safe ? 1 : 0, step.get(),
                                                     offset.get(), nullptr) == 1;
    return NumberOutcome(found ? prime.get() : nullptr);
  });
}

// A number that is too long is refused at once, and `done` is then not called.
bind::MaybeValue CheckPrime(Runtime& runtime, Bytes bytes, std::optional<Callback> done) {
  const SharedNumber candidate = ToNumber(bytes);
  if (!candidate) return Failure().ToError(runtime.isolate());
  return Compute(runtime, "crypto.checkPrime", std::move(done), [candidate]() -> Outcome {
    const int verdict = BN_check_prime(candidate.get(), nullptr, nullptr);
    return verdict < 0 ? Outcome(Failure()) : verdict == 1;
  });
}

// The prime of a group of RFC 2409 or RFC 3526. Their generator is 2.
Outcome ModpPrime(int group) {
  constexpr std::array<std::pair<int, BIGNUM* (*)(BIGNUM*)>, 8> kGroups = {{
      {1, BN_get_rfc2409_prime_768},
      {2, BN_get_rfc2409_prime_1024},
      {5, BN_get_rfc3526_prime_1536},
      {14, BN_get_rfc3526_prime_2048},
      {15, BN_get_rfc3526_prime_3072},
      {16, BN_get_rfc3526_prime_4096},
      {17, BN_get_rfc3526_prime_6144},
      {18, BN_get_rfc3526_prime_8192},
  }};
  for (const auto& [number, make] : kGroups) {
    if (number == group) return NumberOutcome(Number(make(nullptr)).get());
  }
  return {};
}

// The DH_CHECK flags of what is wrong with a group.
int CheckGroup(Bytes prime, Bytes generator) {
  const Owned<DH, DH_free> group(DH_new());
  Number p = ToNumber(prime);
  Number g = ToNumber(generator);
  int faults = DH_CHECK_P_NOT_PRIME;
  if (group && p && g) {
    DH_set0_pqg(group.get(), p.release(), nullptr, g.release());
    DH_check(group.get(), &faults);
  }
  ERR_clear_error();
  return faults;
}

std::vector<const char*> CurveNames() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  std::vector<const char*> names;
  names.reserve(curves.size());
  for (const EC_builtin_curve& curve : curves) names.push_back(OBJ_nid2sn(curve.nid));
  return names;
}

Curve CurveNamed(const std::string& name) {
  const int nist = EC_curve_nist2nid(name.c_str());
  const int nid = nist != NID_undef ? nist : OBJ_sn2nid(name.c_str());
  return Curve(IsName(name) ? EC_GROUP_new_by_curve_name(nid) : nullptr);
}

// OpenSSL's name for it, and NIST's if it has one.
std::optional<std::pair<const char*, std::optional<const char*>>> FindCurve(
    const std::string& name) {
  const Curve curve = CurveNamed(name);
  if (!Succeeded(curve != nullptr)) return std::nullopt;
  const int nid = EC_GROUP_get_curve_name(curve.get());
  const char* nist = EC_curve_nid2nist(nid);
  return std::pair(OBJ_nid2sn(nid), nist == nullptr ? std::nullopt : std::optional(nist));
}

std::optional<OwnedBytes> Encode(const Curve& curve, const Point& point, int form) {
  const auto conversion = static_cast<point_conversion_form_t>(form);
  const size_t size = EC_POINT_point2oct(curve.get(), point.get(), conversion, nullptr, 0, nullptr);
  OwnedBytes bytes;
  if (!Succeeded(size > 0 && bytes.Resize(size))) return std::nullopt;
  EC_POINT_point2oct(curve.get(), point.get(), conversion, bytes.data(), size, nullptr);
  return bytes;
}

// Nothing unless the point is on the curve.
std::optional<OwnedBytes> ConvertPoint(const std::string& name, Bytes bytes, int form) {
  const Curve curve = CurveNamed(name);
  const Point point(curve ? EC_POINT_new(curve.get()) : nullptr);
  if (!Succeeded(point && EC_POINT_oct2point(curve.get(), point.get(), bytes.data(), bytes.size(),
                                             nullptr) == 1)) {
    return std::nullopt;
  }
  return Encode(curve, point, form);
}

// Nothing unless the number can be a private key.
std::optional<OwnedBytes> PublicPoint(const std::string& name, Bytes secret) {
  const Curve curve = CurveNamed(name);
  const Point point(curve ? EC_POINT_new(curve.get()) : nullptr);
  const Number scalar = ToNumber(secret);
  if (!Succeeded(point && scalar && BN_is_zero(scalar.get()) == 0 &&
                 BN_cmp(scalar.get(), EC_GROUP_get0_order(curve.get())) < 0 &&
                 EC_POINT_mul(curve.get(), point.get(), scalar.get(), nullptr, nullptr, nullptr) ==
                     1)) {
    return std::nullopt;
  }
  return Encode(curve, point, POINT_CONVERSION_UNCOMPRESSED);
}

constexpr Binding kFunctions[] = {
    Bind<&GeneratePrime>("generatePrime"), Bind<&CheckPrime>("checkPrime"),
    Bind<&ModpPrime>("modpPrime"),         Bind<&CheckGroup>("checkGroup"),
    Bind<&CurveNames>("curveNames"),       Bind<&FindCurve>("findCurve"),
    Bind<&ConvertPoint>("convertPoint"),   Bind<&PublicPoint>("publicPoint"),
};
const Facility kNumbers("numbers", kFunctions);

}  // namespace
}  // namespace gyre::crypto
