// The async context and the async resource in which an addon's callbacks run. They are those of the
// moment when this was opened. Loop thread only.

#ifndef GYRE_SRC_MODULES_ADDONS_ASYNC_SCOPE_H_
#define GYRE_SRC_MODULES_ADDONS_ASYNC_SCOPE_H_

#include "src/modules/addons/env.h"

namespace gyre::addons {

class AsyncScope {
 public:
  enum class Hold : uint8_t { kStrongly, kWeakly };

  explicit AsyncScope(napi_env env) : env_(env) {}

  // `resource` may be null.
  napi_status Open(napi_value resource, napi_value name, Hold hold);
  // Tells async hooks that no more callbacks will come, and lets go of all that V8 knows of.
  void Close();

  // These do nothing unless it is open. Each Enter() has its Leave(), even if the scope is gone.
  bool Enter();
  static void Leave(napi_env env);

  // Runs some of the addon's code inside. The code may destroy this.
  void Run(absl::FunctionRef<void()> code, Host::Service report = Host::kReportUncaught);

 private:
  napi_env env_;
  Reference* scope_ = nullptr;  // What lib/loader/addons/services.js made.
};

}  // namespace gyre::addons

#endif  // GYRE_SRC_MODULES_ADDONS_ASYNC_SCOPE_H_
