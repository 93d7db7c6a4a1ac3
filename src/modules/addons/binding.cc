// binding('addons'): opens an addon's library and starts it. A library is never closed, since its
// threads and its exit handlers may outlive any runtime.

#include <dlfcn.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <variant>

#include "src/base/version.h"
#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/addons/env.h"

namespace gyre::addons {
namespace {

// An older addon registers itself while it is being opened, and so only the first time.
thread_local const napi_module* t_registered = nullptr;

struct Library : Native<Library> {
  napi_addon_register_func start = nullptr;
  int32_t version = kOldestVersion;
};

template <typename Function>
Function Find(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

// The library, or the reason why it cannot be used.
std::variant<std::string, std::unique_ptr<Library>> Open(const Path& path, int flags) {
  static std::mutex mutex;
  static auto& self_registered = *new std::map<void*, napi_addon_register_func>();
  const std::scoped_lock lock(mutex);

  t_registered = nullptr;
  void* handle = dlopen(path.c_str(), flags);
  if (handle == nullptr) return dlerror();  // NOLINT(concurrency-mt-unsafe): glibc's is per thread.
  if (t_registered != nullptr) self_registered[handle] = t_registered->nm_register_func;

  auto library = std::make_unique<Library>();
  if (const auto known = self_registered.find(handle); known != self_registered.end()) {
    if (known->second == nullptr) return "Module has no declared entry point.";
    library->start = known->second;
    return library;
  }
  library->start = Find<napi_addon_register_func>(handle, "napi_register_module_v1");
  if (library->start == nullptr) return "Module did not self-register: '" + path.text + "'.";
  if (const auto wanted =
          Find<node_api_addon_get_api_version_func>(handle, "node_api_module_get_api_version_v1")) {
    library->version = std::max(wanted(), kOldestVersion);
  }
  if (library->version > kNewestVersion && library->version != NAPI_VERSION_EXPERIMENTAL) {
    return path.text + " requires Node-API version " + std::to_string(library->version) +
           ", but gyre only supports version " + std::to_string(kNewestVersion) + " add-ons.";
  }
  return library;
}

void Attach(Runtime& runtime, v8::Local<v8::Array> services) {
  runtime.State<Host>().Attach(runtime, services);
}

// Returns the addon's exports.
v8::Local<v8::Value> Start(Runtime& runtime, Library& library, std::string url,
                           v8::Local<v8::Object> exports) {
  napi_env env = runtime.State<Host>().NewEnv(std::move(url), library.version);
  napi_value result = nullptr;
  const v8::Local<v8::Value> error =
      env->RunAddon([&] { result = library.start(env, FromLocal(exports)); });
  if (!error.IsEmpty()) runtime.isolate()->ThrowException(error);
  return result != nullptr ? ToLocal(result) : exports.As<v8::Value>();
}

constexpr Binding kFunctions[] = {Bind<&Attach>("attach"), Bind<&Open>("open"),
                                  Bind<&Start>("start")};
const Facility kAddons("addons", kFunctions);

napi_node_version NodeVersion() {
  napi_node_version version = {.release = "node"};
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion): our own constant.
  std::sscanf(kNodeVersion, "%u.%u.%u", &version.major, &version.minor, &version.patch);
  return version;
}

}  // namespace
}  // namespace gyre::addons

void napi_module_register(napi_module* mod) { gyre::addons::t_registered = mod; }

napi_status napi_get_node_version(napi_env env, const napi_node_version** version) {
  static const napi_node_version kVersion = gyre::addons::NodeVersion();
  return gyre::addons::Basic(env, {version},
                             [&] { return gyre::addons::Give(version, &kVersion); });
}
