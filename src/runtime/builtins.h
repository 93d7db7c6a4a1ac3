// Compiles the scripts in an image. Each becomes a function of
// (exports, require, module, process, binding).

#ifndef GYRE_SRC_RUNTIME_BUILTINS_H_
#define GYRE_SRC_RUNTIME_BUILTINS_H_

#include <v8-function.h>

#include <string_view>

#include "src/runtime/image.h"

namespace gyre {

// `path` is relative to lib/. Throws if there is no such script.
v8::MaybeLocal<v8::Function> CompileBuiltin(v8::Isolate* isolate, const Image& image,
                                            std::string_view path);

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_BUILTINS_H_
