// An addon that registers itself while it is being opened, as those built with old headers do.

#include <node_api.h>

namespace {

napi_value Start(napi_env env, napi_value /*exports*/) {
  napi_value replacement = nullptr;
  napi_create_int32(env, 42, &replacement);
  return replacement;
}

[[gnu::constructor]] void Register() {
  static napi_module module = {.nm_version = 1, .nm_register_func = Start, .nm_modname = "old"};
  napi_module_register(&module);
}

}  // namespace
