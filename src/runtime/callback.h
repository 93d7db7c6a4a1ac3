// A JavaScript function that the loop will call, once or many times. As a binding's parameter it
// captures the caller's async context, and it keeps the function alive. Loop thread only.

#ifndef GYRE_SRC_RUNTIME_CALLBACK_H_
#define GYRE_SRC_RUNTIME_CALLBACK_H_

#include <v8-function.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "src/bind/convert.h"
#include "src/loop/observer.h"
#include "src/runtime/runtime.h"

namespace gyre {

class Callback {
 public:
  Callback(Runtime& runtime, v8::Local<v8::Function> function);
  Callback(Callback&& other) noexcept;
  Callback& operator=(Callback&& other) noexcept;
  ~Callback();

  // Tells observers what the function waits for. Call it in the binding that starts the wait.
  void Announce(loop::Queue queue, std::string_view operation);

  // Calls the function with the arguments as ToJs converts them, then runs a checkpoint. Only from
  // the loop, never from a binding; does nothing once the program has ended. `event` is for
  // observers: "read", "close". The function may destroy this Callback. To make V8 values for the
  // arguments, open a HandleScope; the context is always entered.
  template <typename... Args>
  void Call(std::string_view event, Args&&... args) const {
    static_assert(sizeof...(Args) <= Runtime::kMaxCallbackArguments);
    if (!runtime_->can_call_js()) return;
    v8::Isolate* isolate = runtime_->isolate();
    const v8::HandleScope scope(isolate);
    // Results too large for a string are the caller's to refuse, with an error code.
    std::array<v8::Local<v8::Value>, sizeof...(Args)> values = {
        bind::ToValue(isolate, std::forward<Args>(args))
            .FromMaybe(v8::Local<v8::Value>(v8::Undefined(isolate)))...};
    Enter(event, values);
  }

  Runtime& runtime() const { return *runtime_; }
  loop::CallbackId id() const { return id_; }

 private:
  void Enter(std::string_view event, std::span<v8::Local<v8::Value>> arguments) const;
  void Drop();

  Runtime* runtime_;
  v8::Global<v8::Function> function_;
  v8::Global<v8::Value> async_context_;  // Empty for none.
  loop::CallbackId id_ = 0;
};

template <>
struct bind::FromJs<Callback> {
  static std::optional<Callback> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
    if (!value->IsFunction()) return std::nullopt;
    return std::optional<Callback>(std::in_place, Runtime::From(isolate), value.As<v8::Function>());
  }
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_CALLBACK_H_
