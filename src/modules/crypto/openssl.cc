#include "src/modules/crypto/openssl.h"

#include <openssl/err.h>
#include <v8-exception.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <climits>

#include "src/modules/pool.h"

namespace gyre::crypto {
namespace {

std::string Describe(unsigned long code) {
  constexpr size_t kLongestError = 256;
  std::array<char, kLongestError> text = {};
  ERR_error_string_n(code, text.data(), text.size());
  return text.data();
}

// As in ERR_OSSL_EVP_BAD_DECRYPT. The providers and decoders go unnamed.
std::string CodeName(unsigned long code, std::string_view reason) {
#define LIBRARY(name) std::pair(ERR_LIB_##name, #name "_")
  constexpr std::array kLibraries = {
      LIBRARY(ASN1),   LIBRARY(BIO),  LIBRARY(BN),     LIBRARY(CONF),       LIBRARY(CRYPTO),
      LIBRARY(DH),     LIBRARY(DSA),  LIBRARY(EC),     LIBRARY(EVP),        LIBRARY(OBJ),
      LIBRARY(PEM),    LIBRARY(RAND), LIBRARY(PKCS12), LIBRARY(OSSL_STORE), LIBRARY(RSA),
      LIBRARY(X509V3), LIBRARY(X509)};
#undef LIBRARY
  std::string name = "ERR_OSSL_";
  for (const auto& [library, prefix] : kLibraries) {
    if (library == ERR_GET_LIB(code)) name += prefix;
  }
  for (const char letter : reason) {
    name += letter == ' ' ? '_' : static_cast<char>(std::toupper(letter));
  }
  return name;
}

}  // namespace

Failure::Failure() {
  while (const unsigned long code = ERR_get_error()) codes_.push_back(code);
}

bind::MaybeValue Failure::ToError(v8::Isolate* isolate) const {
  const std::string message = codes_.empty() ? "" : Describe(codes_.front());
  const auto error = v8::Exception::Error(bind::Intern(isolate, message)).As<v8::Object>();
  if (codes_.empty()) return error;
  auto set = [&](const char* name, auto field) {
    v8::Local<v8::Value> value;
    return bind::ToValue(isolate, std::move(field)).ToLocal(&value) &&
           error
               ->CreateDataProperty(isolate->GetCurrentContext(), bind::Intern(isolate, name),
                                    value)
               .IsJust();
  };
  std::vector<std::string> others;
  std::transform(codes_.rbegin(), codes_.rend() - 1, std::back_inserter(others), Describe);
  if (!others.empty() && !set("opensslErrorStack", std::move(others))) return {};
  const char* library = ERR_lib_error_string(codes_.front());
  if (library != nullptr && !set("library", library)) return {};
  const char* reason = ERR_reason_error_string(codes_.front());
  if (reason == nullptr) return error;
  if (!set("reason", reason) || !set("code", CodeName(codes_.front(), reason))) return {};
  return error;
}

bool Succeeded(bool success) {
  if (!success) ERR_clear_error();
  return success;
}

Outcome KeyOutcome(EVP_PKEY* key) {
  if (key == nullptr) return Failure();
  // The decoders that were tried first have left their complaints.
  ERR_clear_error();
  return SharedKey(key, EVP_PKEY_free);
}

Outcome NumberOutcome(const BIGNUM* number) {
  OwnedBytes bytes;
  if (number == nullptr || !bytes.Resize(BN_num_bytes(number))) return Failure();
  BN_bn2bin(number, bytes.data());
  return bytes;
}

Number ToNumber(std::span<const uint8_t> big_endian) {
  if (big_endian.size() > INT_MAX) return nullptr;
  return Number(BN_bin2bn(big_endian.data(), static_cast<int>(big_endian.size()), nullptr));
}

bind::MaybeValue Compute(Runtime& runtime, const char* name, std::optional<Callback> done,
                         std::function<Outcome()> work) {
  return Perform(runtime, {.name = name}, std::move(done),
                 [work = std::move(work)](const loop::Operation& /*operation*/) { return work(); });
}

Secret::Secret(std::span<const uint8_t> bytes) : bytes_(bytes.size() + 1) {
  std::ranges::copy(bytes, bytes_.begin());
}

Secret::~Secret() { OPENSSL_cleanse(bytes_.data(), bytes_.size()); }

bool Params::Add(v8::Isolate* isolate, std::string name, v8::Local<v8::Value> value) {
  auto add = [&](unsigned type, const void* data, size_t size) {
    entries_.emplace_back(std::move(name), type, Secret({static_cast<const uint8_t*>(data), size}));
    return true;
  };
  if (value->IsUndefined()) return true;
  if (const auto text = bind::FromJs<std::string>::Convert(isolate, value)) {
    return add(OSSL_PARAM_UTF8_STRING, text->data(), text->size());
  }
  if (const auto integer = bind::ToInteger(value)) {
    return add(OSSL_PARAM_INTEGER, &*integer, sizeof(*integer));
  }
  if (const auto bytes = bind::FromJs<Bytes>::Convert(isolate, value)) {
    return add(OSSL_PARAM_OCTET_STRING, bytes->data(), bytes->size());
  }
  const auto wrapped = bind::FromJs<std::vector<Bytes>>::Convert(isolate, value);
  if (!wrapped || wrapped->size() != 1) return false;
  add(OSSL_PARAM_UNSIGNED_INTEGER, wrapped->front().data(), wrapped->front().size());
  if constexpr (std::endian::native == std::endian::little) {
    std::reverse(entries_.back().value.data(),
                 entries_.back().value.data() + entries_.back().value.size());
  }
  return true;
}

std::vector<OSSL_PARAM> Params::List() const {
  std::vector<OSSL_PARAM> list;
  list.reserve(entries_.size() + 1);
  for (const auto& [name, type, value] : entries_) {
    list.push_back({.key = name.c_str(),
                    .data_type = type,
                    .data = value.data(),
                    .data_size = value.size(),
                    .return_size = OSSL_PARAM_UNMODIFIED});
  }
  list.push_back(OSSL_PARAM_construct_end());
  return list;
}

}  // namespace gyre::crypto

namespace gyre::bind {

std::optional<crypto::Params> FromJs<crypto::Params>::Convert(v8::Isolate* isolate,
                                                              v8::Local<v8::Value> value) {
  const auto list = FromJs<std::vector<v8::Local<v8::Value>>>::Convert(isolate, value);
  if (!list) return std::nullopt;
  crypto::Params params;
  for (size_t i = 0; i + 1 < list->size(); i += 2) {
    auto name = FromJs<std::string>::Convert(isolate, (*list)[i]);
    if (!name || !params.Add(isolate, std::move(*name), (*list)[i + 1])) return std::nullopt;
  }
  return params;
}

std::optional<crypto::Secret> FromJs<crypto::Secret>::Convert(v8::Isolate* isolate,
                                                              v8::Local<v8::Value> value) {
  const std::optional<Bytes> bytes = FromJs<Bytes>::Convert(isolate, value);
  if (!bytes) return std::nullopt;
  return crypto::Secret(*bytes);
}

MaybeValue ToJs<crypto::SharedKey>::Convert(v8::Isolate* isolate, crypto::SharedKey key) {
  return ToValue(isolate, std::make_unique<crypto::Key>(std::move(key)));
}

MaybeValue ToJs<crypto::Outcome>::Convert(v8::Isolate* isolate, crypto::Outcome outcome) {
  return std::visit([isolate](auto& held) { return ToValue(isolate, std::move(held)); }, outcome);
}

}  // namespace gyre::bind
