// Makes ordinary typed functions callable from lib/:
//
//   UvResult<int> Open(Runtime& runtime, Path path, int flags, std::optional<Callback> done);
//   constexpr Binding kFunctions[] = {Bind<&Open>("open")};
//   const Facility kFs("fs", kFunctions);        // binding('fs').open(path, flags)
//
// Parameters and results are the types in convert.h and native.h. `v8::Isolate*` and `Runtime&`
// parameters are supplied, not passed. A mismatch is a TypeError. To throw, call ThrowError or the
// like and return any value.

#ifndef GYRE_SRC_BIND_BIND_H_
#define GYRE_SRC_BIND_BIND_H_

#include <v8-function-callback.h>

#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "src/bind/convert.h"

namespace gyre::bind {

struct Binding {
  const char* name;
  v8::FunctionCallback trampoline;
};

// A named table of bindings. Define one at namespace scope and it registers itself.
class Facility {
 public:
  Facility(std::string_view name, std::span<const Binding> bindings) noexcept;

  // An object with one function for each binding, or empty if no facility has that name.
  static v8::MaybeLocal<v8::Object> Instantiate(v8::Isolate* isolate, std::string_view name);

  // Every trampoline, in an order that does not depend on linking, then a 0: for the snapshot.
  static const intptr_t* ExternalReferences();

 private:
  std::string_view name_;
  std::span<const Binding> bindings_;
  const Facility* next_;
};

// Specialize with `static T Get(v8::Isolate*)` for a parameter that JavaScript does not pass.
template <typename T>
struct Supplied;

template <>
struct Supplied<v8::Isolate*> {
  static v8::Isolate* Get(v8::Isolate* isolate) { return isolate; }
};

namespace internal {

using CallInfo = v8::FunctionCallbackInfo<v8::Value>;

void ThrowMismatch(v8::Isolate* isolate, int position);

// Holds one parameter's value between its conversion and the call.
template <typename Parameter>
struct Slot {
  using Converter = FromJs<std::remove_cvref_t<Parameter>>;
  decltype(Converter::Convert(nullptr, {})) value;

  bool Fill(const CallInfo& info, int& position) {
    auto converted = Converter::Convert(info.GetIsolate(), info[position++]);
    if (converted) value.emplace(std::move(*converted));
    return value.has_value();
  }
  decltype(auto) Take(v8::Isolate* /*isolate*/) { return std::move(*value); }
};

template <typename Parameter>
  requires requires { Supplied<Parameter>::Get(nullptr); }
struct Slot<Parameter> {
  bool Fill(const CallInfo& /*info*/, int& /*position*/) { return true; }
  Parameter Take(v8::Isolate* isolate) { return Supplied<Parameter>::Get(isolate); }
};

template <typename Result>
void Return(const CallInfo& info, Result result) {
  if constexpr (std::same_as<Result, bool> || std::same_as<Result, int32_t> ||
                std::same_as<Result, uint32_t> || std::same_as<Result, int64_t> ||
                std::same_as<Result, double>) {
    info.GetReturnValue().Set(result);
  } else {
    v8::Local<v8::Value> value;
    if (ToValue(info.GetIsolate(), std::move(result)).ToLocal(&value)) {
      info.GetReturnValue().Set(value);
    }
  }
}

template <auto Function, typename Result, typename... Parameters>
void Dispatch(const CallInfo& info, Result (* /*signature*/)(Parameters...)) {
  auto call = [&info](Slot<Parameters>... slots) {
    [[maybe_unused]] int position = 0;
    if (!(slots.Fill(info, position) && ...)) {
      ThrowMismatch(info.GetIsolate(), position);
    } else if constexpr (std::is_void_v<Result>) {
      Function(slots.Take(info.GetIsolate())...);
    } else {
      Return(info, Function(slots.Take(info.GetIsolate())...));
    }
  };
  call(Slot<Parameters>()...);
}

template <auto Function>
void Trampoline(const CallInfo& info) {
  Dispatch<Function>(info, Function);
}

}  // namespace internal

template <auto Function>
constexpr Binding Bind(const char* name) {
  return {.name = name, .trampoline = &internal::Trampoline<Function>};
}

}  // namespace gyre::bind

namespace gyre {

// The vocabulary of every file in src/modules.
using bind::Bind;
using bind::Binding;
using bind::Bytes;
using bind::Facility;
using bind::HeldBytes;
using bind::Path;

}  // namespace gyre

#endif  // GYRE_SRC_BIND_BIND_H_
