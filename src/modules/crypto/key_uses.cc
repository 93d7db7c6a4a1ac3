// binding('keyUses'): signing, encrypting, agreeing and encapsulating with asymmetric keys.

#include <openssl/ec.h>
#include <openssl/err.h>

#include "src/modules/crypto/openssl.h"
#include "src/modules/tls/encoding.h"

namespace gyre::crypto {
namespace {

// `produce(output, &size)` gives a bound for the size when `output` is null.
Outcome Sized(auto produce) {
  OwnedBytes output;
  size_t size = 0;
  const bool made = produce(nullptr, &size) > 0 && output.Resize(size) &&
                    produce(output.data(), &size) > 0 && output.Resize(size);
  return made ? Outcome(std::move(output)) : Failure();
}

bool Apply(EVP_PKEY_CTX* context, const Params& params) {
  const std::vector<OSSL_PARAM> list = params.List();
  return list.size() == 1 || EVP_PKEY_CTX_set_params(context, list.data()) > 0;
}

using Init = int (*)(EVP_PKEY_CTX*);

// Null if the key cannot be used so.
KeyContext Prepare(const SharedKey& key, Init init, const Params& params) {
  KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  if (!context || init(context.get()) <= 0 || !Apply(context.get(), params)) return nullptr;
  return context;
}

// These five are alike: bytes in, bytes out.
template <Init kInit, auto kRun, const char* kOperation>
bind::MaybeValue Transform(Runtime& runtime, Key& key, Params params, Secret input,
                           std::optional<Callback> done) {
  return Compute(
      runtime, kOperation, std::move(done),
      [key = key.key, params = std::move(params), input = std::move(input)]() -> Outcome {
        const KeyContext context = Prepare(key, kInit, params);
        if (!context) return Failure();
        return Sized([&](uint8_t* output, size_t* size) {
          return kRun(context.get(), output, size, input.data(), input.size());
        });
      });
}

constexpr char kCipher[] = "crypto.cipher";
constexpr char kKem[] = "crypto.kem";
constexpr char kSign[] = "crypto.sign";

int StartEncapsulating(EVP_PKEY_CTX* context) {
  return EVP_PKEY_encapsulate_init(context, nullptr);
}
int StartDecapsulating(EVP_PKEY_CTX* context) {
  return EVP_PKEY_decapsulate_init(context, nullptr);
}

Outcome VerifyDigest(Key& key, const Params& params, const Secret& digest,
                     const Secret& signature) {
  const KeyContext context = Prepare(key.key, EVP_PKEY_verify_init, params);
  if (!context) return Failure();
  return Succeeded(EVP_PKEY_verify(context.get(), signature.data(), signature.size(), digest.data(),
                                   digest.size()) == 1);
}

// With no digest named, the key's own is used, or the message is signed whole.
struct Message {
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> Start(decltype(EVP_DigestSignInit_ex) init) const {
    Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    EVP_PKEY_CTX* inner = nullptr;
    if (!context ||
        init(context.get(), &inner, digest ? digest->c_str() : nullptr, nullptr, nullptr, key.get(),
             nullptr) != 1 ||
        !Apply(inner, params)) {
      return nullptr;
    }
    // Spares a copy of the context.
    EVP_MD_CTX_set_flags(context.get(), EVP_MD_CTX_FLAG_FINALISE);
    return context;
  }

  SharedKey key;
  std::optional<std::string> digest;
  Params params;
  Secret data;
};

bind::MaybeValue Sign(Runtime& runtime, Key& key, std::optional<std::string> digest, Params params,
                      Secret data, std::optional<Callback> done) {
  Message message{key.key, std::move(digest), std::move(params), std::move(data)};
  return Compute(runtime, kSign, std::move(done), [message = std::move(message)]() -> Outcome {
    const auto context = message.Start(EVP_DigestSignInit_ex);
    if (!context) return Failure();
    return Sized([&](uint8_t* output, size_t* size) {
      return EVP_DigestSign(context.get(), output, size, message.data.data(), message.data.size());
    });
  });
}

bind::MaybeValue Verify(Runtime& runtime, Key& key, std::optional<std::string> digest,
                        Params params, Secret data, Secret signature,
                        std::optional<Callback> done) {
  Message message{key.key, std::move(digest), std::move(params), std::move(data)};
  return Compute(
      runtime, "crypto.verify", std::move(done),
      [message = std::move(message), signature = std::move(signature)]() -> Outcome {
        const auto context = message.Start(EVP_DigestVerifyInit_ex);
        if (!context) return Failure();
        return Succeeded(EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                          message.data.data(), message.data.size()) == 1);
      });
}

using NumberPair = Owned<ECDSA_SIG, ECDSA_SIG_free>;

// Writes the two numbers of a DSA or ECDSA signature side by side.
bool FlattenSignature(Bytes der, Bytes output) {
  const NumberPair pair(tls::FromDer(der, d2i_ECDSA_SIG));
  const int half = static_cast<int>(output.size() / 2);
  return Succeeded(pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), output.data(), half) > 0 &&
                   BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), output.data() + half, half) > 0);
}

std::optional<OwnedBytes> StructureSignature(Bytes flat) {
  const NumberPair pair(ECDSA_SIG_new());
  Number r = ToNumber(flat.first(flat.size() / 2));
  Number s = ToNumber(flat.last(flat.size() / 2));
  if (!Succeeded(pair && r && s)) return std::nullopt;
  ECDSA_SIG_set0(pair.get(), r.release(), s.release());
  return tls::ToDer(pair.get(), i2d_ECDSA_SIG);
}

bind::MaybeValue Agree(Runtime& runtime, Key& own, Key& peer, Params params, bool checks_peer,
                       std::optional<Callback> done) {
  return Compute(
      runtime, "crypto.agree", std::move(done),
      [own = own.key, peer = peer.key, params = std::move(params), checks_peer]() -> Outcome {
        const KeyContext context = Prepare(own, EVP_PKEY_derive_init, params);
        if (!context ||
            EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), checks_peer ? 1 : 0) <= 0) {
          return Failure();
        }
        return Sized([&](uint8_t* output, size_t* size) {
          return EVP_PKEY_derive(context.get(), output, size);
        });
      });
}

// The shared key, then the ciphertext.
bind::MaybeValue Encapsulate(Runtime& runtime, Key& key, Params params,
                             std::optional<Callback> done) {
  return Compute(runtime, kKem, std::move(done),
                 [key = key.key, params = std::move(params)]() -> Outcome {
                   const KeyContext context = Prepare(key, StartEncapsulating, params);
                   OwnedBytes shared;
                   OwnedBytes wrapped;
                   size_t shared_size = 0;
                   size_t wrapped_size = 0;
                   auto run = [&] {
                     return EVP_PKEY_encapsulate(context.get(), wrapped.data(), &wrapped_size,
                                                 shared.data(), &shared_size) > 0 &&
                            shared.Resize(shared_size) && wrapped.Resize(wrapped_size);
                   };
                   // The first run has no buffers, and learns their sizes.
                   if (!context || !run() || !run()) return Failure();
                   return BytePair(std::move(shared), std::move(wrapped));
                 });
}

constexpr Binding kFunctions[] = {
    Bind<&Transform<EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, kCipher>>("encrypt"),
    Bind<&Transform<EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, kCipher>>("decrypt"),
    Bind<&Transform<EVP_PKEY_sign_init, EVP_PKEY_sign, kSign>>("signDigest"),
    Bind<&Transform<EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover, kCipher>>("recover"),
    Bind<&Transform<StartDecapsulating, EVP_PKEY_decapsulate, kKem>>("decapsulate"),
    Bind<&VerifyDigest>("verifyDigest"),
    Bind<&Sign>("sign"),
    Bind<&Verify>("verify"),
    Bind<&FlattenSignature>("flattenSignature"),
    Bind<&StructureSignature>("structureSignature"),
    Bind<&Agree>("agree"),
    Bind<&Encapsulate>("encapsulate"),
};
const Facility kKeyUses("keyUses", kFunctions);

}  // namespace
}  // namespace gyre::crypto
