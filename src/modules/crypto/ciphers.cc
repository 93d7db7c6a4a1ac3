// binding('ciphers'): symmetric ciphers. lib/io/crypto/cipher-engine.js knows in which order each
// mode takes these steps.

#include <openssl/objects.h>

#include <algorithm>
#include <array>
#include <climits>
#include <tuple>

#include "src/modules/crypto/openssl.h"

namespace gyre::crypto {
namespace {

using CipherContext = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;

// The most that a mode adds to its input: a block held back, and key wrapping's header.
constexpr size_t kGrowth = size_t{2} * EVP_MAX_BLOCK_LENGTH;

struct Algorithm : Native<Algorithm> {
  Owned<EVP_CIPHER, EVP_CIPHER_free> cipher;
};

// Its context is null once it has finished.
struct Cipher : Native<Cipher> {
  CipherContext context;
};

const char* ModeName(const EVP_CIPHER* cipher) {
  constexpr std::array<std::pair<int, const char*>, 12> kModes = {{
      {EVP_CIPH_CBC_MODE, "cbc"},
      {EVP_CIPH_CCM_MODE, "ccm"},
      {EVP_CIPH_CFB_MODE, "cfb"},
      {EVP_CIPH_CTR_MODE, "ctr"},
      {EVP_CIPH_ECB_MODE, "ecb"},
      {EVP_CIPH_GCM_MODE, "gcm"},
      {EVP_CIPH_GCM_SIV_MODE, "gcm-siv"},
      {EVP_CIPH_OCB_MODE, "ocb"},
      {EVP_CIPH_OFB_MODE, "ofb"},
      {EVP_CIPH_SIV_MODE, "siv"},
      {EVP_CIPH_WRAP_MODE, "wrap"},
      {EVP_CIPH_XTS_MODE, "xts"},
  }};
  for (const auto& [mode, name] : kModes) {
    if (mode == EVP_CIPHER_get_mode(cipher)) return name;
  }
  return "stream";
}

// lib/types/crypto.d.ts names the parts.
using Description =
    std::tuple<std::unique_ptr<Algorithm>, std::string, int, const char*, int, int, int, bool>;

std::optional<Description> FindCipher(const std::string& name) {
  auto algorithm = std::make_unique<Algorithm>();
  if (IsName(name)) algorithm->cipher.reset(EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr));
  const EVP_CIPHER* cipher = algorithm->cipher.get();
  if (!Succeeded(cipher != nullptr)) return std::nullopt;
  const int nid = EVP_CIPHER_get_nid(cipher);
  return Description(std::move(algorithm),
                     nid == NID_undef ? EVP_CIPHER_get0_name(cipher) : OBJ_nid2sn(nid), nid,
                     ModeName(cipher), EVP_CIPHER_get_key_length(cipher),
                     EVP_CIPHER_get_iv_length(cipher), EVP_CIPHER_get_block_size(cipher),
                     (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0);
}

std::optional<const char*> NameOfNid(int nid) {
  const char* name = OBJ_nid2sn(nid);
  return Succeeded(name != nullptr) ? std::optional(name) : std::nullopt;
}

std::vector<std::string> CipherNames() {
  std::vector<std::string> names;
  EVP_CIPHER_do_all_provided(
      nullptr,
      [](EVP_CIPHER* cipher, void* all) {
        EVP_CIPHER_names_do_all(
            cipher,
            [](const char* name, void* found) {
              static_cast<decltype(names)*>(found)->emplace_back(name);
            },
            all);
      },
      &names);
  return names;
}

// A cipher, or the name of what it refuses. A `tag_size` of 0 leaves that to the mode.
std::variant<std::unique_ptr<Cipher>, const char*, Failure> Start(Algorithm& algorithm,
                                                                  bool encrypts, Bytes key,
                                                                  Bytes iv, int tag_size,
                                                                  const Params& params) {
  auto cipher = std::make_unique<Cipher>();
  cipher->context.reset(EVP_CIPHER_CTX_new());
  EVP_CIPHER_CTX* context = cipher->context.get();
  const int direction = encrypts ? 1 : 0;
  if (context == nullptr || EVP_CipherInit_ex2(context, algorithm.cipher.get(), nullptr, nullptr,
                                               direction, params.List().data()) != 1) {
    return Failure();
  }
  auto fits = [](Bytes bytes, int usual, auto resize) {
    return Succeeded(
        std::cmp_equal(bytes.size(), usual) ||
        (!bytes.empty() && bytes.size() <= INT_MAX && resize(static_cast<int>(bytes.size())) == 1));
  };
  // Other modes would take the new length without a word, and read the usual number of bytes.
  auto resize_iv = [context](int size) {
    EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, size, nullptr);
    return EVP_CIPHER_CTX_get_iv_length(context) == size ? 1 : 0;
  };
  auto resize_key = [context](int size) { return EVP_CIPHER_CTX_set_key_length(context, size); };
  if (!fits(iv, EVP_CIPHER_get_iv_length(algorithm.cipher.get()), resize_iv)) return "iv";
  if (tag_size != 0 &&
      !Succeeded(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tag_size, nullptr) == 1)) {
    return "tag";
  }
  if (!fits(key, EVP_CIPHER_get_key_length(algorithm.cipher.get()), resize_key)) return "key";
  if (EVP_CipherInit_ex2(context, nullptr, key.data(), iv.empty() ? nullptr : iv.data(), direction,
                         nullptr) != 1) {
    return Failure();
  }
  return cipher;
}

bool Configure(Cipher& cipher, const Params& params) {
  return Succeeded(cipher.context &&
                   EVP_CIPHER_CTX_set_params(cipher.context.get(), params.List().data()) == 1);
}

// OpenSSL tells the steps apart by which pointers are null.
bool Feed(EVP_CIPHER_CTX* context, uint8_t* output, int* written, const uint8_t* input,
          size_t size) {
  return context != nullptr && size <= INT_MAX - kGrowth &&
         EVP_CipherUpdate(context, output, written, input, static_cast<int>(size)) == 1;
}

const uint8_t* DataOf(Bytes bytes) {
  static constexpr uint8_t kEmpty = 0;
  return bytes.empty() ? &kEmpty : bytes.data();
}

bool DeclareLength(Cipher& cipher, size_t size) {
  int ignored = 0;
  return Succeeded(Feed(cipher.context.get(), nullptr, &ignored, nullptr, size));
}

bool Authenticate(Cipher& cipher, Bytes data) {
  int ignored = 0;
  return Succeeded(Feed(cipher.context.get(), nullptr, &ignored, DataOf(data), data.size()));
}

Outcome Update(Cipher& cipher, Bytes data) {
  OwnedBytes output;
  int written = 0;
  const bool made =
      output.Resize(data.size() + kGrowth) &&
      Feed(cipher.context.get(), output.data(), &written, DataOf(data), data.size()) &&
      output.Resize(written);
  return made ? Outcome(std::move(output)) : Failure();
}

// Adds the last block and then `tag_size` bytes of tag to the `used` bytes of `output`.
Outcome Conclude(EVP_CIPHER_CTX* context, OwnedBytes output, size_t used, int tag_size) {
  int written = 0;
  const bool made = context != nullptr && tag_size >= 0 &&
                    output.Resize(used + kGrowth + tag_size) &&
                    EVP_CipherFinal_ex(context, output.data() + used, &written) == 1 &&
                    (tag_size == 0 || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tag_size,
                                                          output.data() + used + written) == 1) &&
                    output.Resize(used + written + tag_size);
  return made ? Outcome(std::move(output)) : Failure();
}

Outcome Finish(Cipher& cipher, int tag_size) {
  const CipherContext context = std::move(cipher.context);
  return Conclude(context.get(), {}, 0, tag_size);
}

// Takes all the data and finishes, on the pool.
bind::MaybeValue FinishLater(Runtime& runtime, Cipher& cipher, Secret data, int tag_size,
                             Callback done) {
  const std::shared_ptr<EVP_CIPHER_CTX> context = std::move(cipher.context);
  return Compute(runtime, "crypto.cipher", std::move(done),
                 [context, data = std::move(data), tag_size]() -> Outcome {
                   OwnedBytes output;
                   int written = 0;
                   if (!output.Resize(data.size() + kGrowth) ||
                       !Feed(context.get(), output.data(), &written, data.data(), data.size())) {
                     return Failure();
                   }
                   return Conclude(context.get(), std::move(output), written, tag_size);
                 });
}

constexpr Binding kFunctions[] = {
    Bind<&FindCipher>("findCipher"),
    Bind<&NameOfNid>("nameOfNid"),
    Bind<&CipherNames>("cipherNames"),
    Bind<&Start>("start"),
    Bind<&Configure>("configure"),
    Bind<&DeclareLength>("declareLength"),
    Bind<&Authenticate>("authenticate"),
    Bind<&Update>("update"),
    Bind<&Finish>("finish"),
    Bind<&FinishLater>("finishLater"),
};
const Facility kCiphers("ciphers", kFunctions);

}  // namespace
}  // namespace gyre::crypto
