// Ownership of a C library's object: `Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(...)`.

#ifndef GYRE_SRC_MODULES_OWNED_H_
#define GYRE_SRC_MODULES_OWNED_H_

#include <memory>

namespace gyre {

template <auto Free>
struct FreeWith {
  void operator()(auto* object) const { Free(object); }
};

template <typename T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_OWNED_H_
