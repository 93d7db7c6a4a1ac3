// The inspector's way into lib/tools/inspector/host.js, which loads on first use.

#ifndef GYRE_SRC_MODULES_INSPECTOR_LIBRARY_H_
#define GYRE_SRC_MODULES_INSPECTOR_LIBRARY_H_

#include <v8-exception.h>
#include <v8-function.h>

#include <array>

#include "src/runtime/runtime.h"

namespace gyre::inspector {

class Library {
 public:
  static Library& Of(Runtime& runtime) { return runtime.State<Library>(); }

  void Attach(v8::Isolate* isolate, v8::Local<v8::Function> call) { call_.Reset(isolate, call); }

  // Calls the export of that name. This may happen in the midst of any script, which must not see
  // an exception, so a failure gives undefined.
  template <typename... Args>
  v8::Local<v8::Value> Call(const char* name, const Args&... args) const {
    v8::Isolate* isolate = v8::Isolate::GetCurrent();
    const v8::Local<v8::Value> nothing = v8::Undefined(isolate);
    if (call_.IsEmpty()) return nothing;
    std::array arguments = {bind::ToValue(isolate, name).FromMaybe(nothing),
                            bind::ToValue(isolate, args).FromMaybe(nothing)...};
    v8::TryCatch try_catch(isolate);
    const auto result = call_.Get(isolate)->Call(Runtime::From(isolate).context(), nothing,
                                                 arguments.size(), arguments.data());
    if (try_catch.HasTerminated()) try_catch.ReThrow();
    return result.FromMaybe(nothing);
  }

  // What `require` means in a debugger's console. Empty until the library has said.
  v8::Local<v8::Value> console_require() const { return require_.Get(v8::Isolate::GetCurrent()); }
  void set_console_require(v8::Local<v8::Function> require) {
    require_.Reset(v8::Isolate::GetCurrent(), require);
  }

 private:
  v8::Global<v8::Function> require_;
  v8::Global<v8::Function> call_;
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_LIBRARY_H_
