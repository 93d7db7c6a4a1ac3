// What the crypto bindings share. They are thin: lib/io/crypto knows the algorithms, and names
// their settings as OpenSSL's providers do. Every binding leaves OpenSSL's error queue empty, or
// TLS would take what is there for its own.

#ifndef GYRE_SRC_MODULES_CRYPTO_OPENSSL_H_
#define GYRE_SRC_MODULES_CRYPTO_OPENSSL_H_

#include <openssl/evp.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/owned.h"
#include "src/runtime/callback.h"

namespace gyre::crypto {

// Making one empties this thread's error queue. JavaScript gets an Error, as a result and not
// thrown. Its message is empty if OpenSSL gave no reason.
class Failure {
 public:
  Failure();
  bind::MaybeValue ToError(v8::Isolate* isolate) const;

 private:
  std::vector<unsigned long> codes_;  // The first cause first.
};

// For a failure that needs no explaining.
bool Succeeded(bool success);

// Never changed once it is made, so jobs may share it.
using SharedKey = std::shared_ptr<EVP_PKEY>;

struct Key : Native<Key> {
  explicit Key(SharedKey shared) : key(std::move(shared)) {}
  SharedKey key;
};

using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using Number = Owned<BIGNUM, BN_clear_free>;
using BytePair = std::pair<OwnedBytes, OwnedBytes>;

// The first alternative is for success with nothing to give.
using Outcome = std::variant<std::monostate, Failure, bool, OwnedBytes, BytePair, SharedKey>;

// Takes ownership. Null is a failure.
Outcome KeyOutcome(EVP_PKEY* key);
// Big-endian, with no leading zeros. Null is a failure.
Outcome NumberOutcome(const BIGNUM* number);
Number ToNumber(std::span<const uint8_t> big_endian);

// Runs `work` at once and returns its outcome, or on the pool, for `done` to get it.
bind::MaybeValue Compute(Runtime& runtime, const char* name, std::optional<Callback> done,
                         std::function<Outcome()> work);

// A copy of a script's bytes, for a job. It is wiped when freed, and its data is never null.
class Secret {
 public:
  explicit Secret(std::span<const uint8_t> bytes);
  Secret(const Secret&) = default;
  Secret(Secret&&) = default;
  ~Secret();

  uint8_t* data() const { return const_cast<uint8_t*>(bytes_.data()); }
  size_t size() const { return bytes_.size() - 1; }

 private:
  std::vector<uint8_t> bytes_;  // With a 0 after them, for those that are text.
};

// Settings for a provider. JavaScript gives a list of names and values in turn. A value is a
// string, an integer, bytes, a big-endian number as `[bytes]`, or undefined to leave it out.
class Params {
 public:
  bool Add(v8::Isolate* isolate, std::string name, v8::Local<v8::Value> value);
  // Ends as OpenSSL expects, and is valid while this lives.
  std::vector<OSSL_PARAM> List() const;

 private:
  struct Entry {
    std::string name;
    unsigned type;
    Secret value;
  };
  std::vector<Entry> entries_;
};

// A name that a C string can stand for.
inline bool IsName(std::string_view text) { return text.find('\0') == std::string_view::npos; }

}  // namespace gyre::crypto

namespace gyre::bind {

template <>
struct FromJs<crypto::Params> {
  static std::optional<crypto::Params> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <>
struct FromJs<crypto::Secret> {
  static std::optional<crypto::Secret> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

template <>
struct ToJs<crypto::Failure> {
  static MaybeValue Convert(v8::Isolate* isolate, const crypto::Failure& failure) {
    return failure.ToError(isolate);
  }
};

template <>
struct ToJs<crypto::SharedKey> {
  static MaybeValue Convert(v8::Isolate* isolate, crypto::SharedKey key);
};

template <>
struct ToJs<crypto::Outcome> {
  static MaybeValue Convert(v8::Isolate* isolate, crypto::Outcome outcome);
};

}  // namespace gyre::bind

#endif  // GYRE_SRC_MODULES_CRYPTO_OPENSSL_H_
