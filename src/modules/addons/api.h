// Node-API's declarations, the experimental ones included. The V8 library has functions of the same
// names, so gyre must define and export every one: `tools/test symbols` checks that.

#ifndef GYRE_SRC_MODULES_ADDONS_API_H_
#define GYRE_SRC_MODULES_ADDONS_API_H_

#define NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_NO_WARNING
#define NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT
#include <node_api.h>
#include <v8-local-handle.h>
#include <v8-value.h>

#include <bit>
#include <cstdint>

namespace gyre::addons {

// The newest version of the API that gyre implements, and the oldest whose behaviour differs.
inline constexpr int32_t kNewestVersion = 10;
inline constexpr int32_t kOldestVersion = 8;

// A napi_value is a Local in disguise, and lasts as long as its handle scope.
inline napi_value FromLocal(v8::Local<v8::Value> value) { return std::bit_cast<napi_value>(value); }

template <typename T = v8::Value>
v8::Local<T> ToLocal(napi_value value) {
  return std::bit_cast<v8::Local<v8::Value>>(value).As<T>();
}

}  // namespace gyre::addons

#endif  // GYRE_SRC_MODULES_ADDONS_API_H_
