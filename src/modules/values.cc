// What JavaScript cannot ask about a value: its true kind, a promise's state, a proxy's target and
// the like. Nothing here runs a script's code.

#include <v8-debug.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-message.h>
#include <v8-object.h>
#include <v8-promise.h>
#include <v8-proxy.h>

#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/runtime/outline.h"

namespace gyre {
namespace {

using v8::Local;
using v8::Value;

// Whether any of the checks holds.
template <auto... Checks>
bool Is(Local<Value> value) {
  return (((*value)->*Checks)() || ...);
}

// As lib/base/outline.js takes it apart.
int32_t OutlineOf(Local<Value> value) {
  constexpr int kKindBits = 3;
  const Outline outline = Outline::Of(value);
  return (outline.named << kKindBits) | static_cast<int>(outline.kind);
}

Local<v8::String> ClassName(Local<v8::Object> object) { return object->GetConstructorName(); }

std::optional<Local<Value>> ScriptOf(Local<v8::Function> function) {
  const Local<Value> name = function->GetScriptOrigin().ResourceName();
  if (name.IsEmpty() || !name->IsString()) return std::nullopt;
  return name;
}

v8::MaybeLocal<v8::Array> NamedKeys(v8::Isolate* isolate, Local<v8::Object> object,
                                    bool include_hidden) {
  return object->GetPropertyNames(isolate->GetCurrentContext(), v8::KeyCollectionMode::kOwnOnly,
                                  include_hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE,
                                  v8::IndexFilter::kSkipIndices);
}

std::pair<int, std::optional<Local<Value>>> PromiseState(Local<v8::Promise> promise) {
  if (promise->State() == v8::Promise::kPending) return {promise->State(), std::nullopt};
  return {promise->State(), promise->Result()};
}

std::optional<std::pair<Local<Value>, Local<Value>>> ProxyParts(Local<Value> value) {
  if (!value->IsProxy()) return std::nullopt;
  const Local<v8::Proxy> proxy = value.As<v8::Proxy>();
  return std::pair(proxy->GetTarget(), proxy->GetHandler());
}

std::pair<Local<v8::Array>, bool> PreviewEntries(v8::Isolate* isolate, Local<v8::Object> object) {
  bool are_pairs = false;
  Local<v8::Array> entries;
  if (!object->PreviewEntries(&are_pairs).ToLocal(&entries)) entries = v8::Array::New(isolate);
  return {entries, are_pairs};
}

using Frame = std::tuple<Local<v8::String>, int, Local<v8::String>, int, int>;

std::vector<Frame> StackFrames(v8::Isolate* isolate, uint8_t count) {
  auto or_empty = [isolate](Local<v8::String> text) {
    return text.IsEmpty() ? v8::String::Empty(isolate) : text;
  };
  const Local<v8::StackTrace> stack = v8::StackTrace::CurrentStackTrace(isolate, count);
  std::vector<Frame> frames;
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    frames.emplace_back(or_empty(frame->GetFunctionName()), frame->GetScriptId(),
                        or_empty(frame->GetScriptName()), frame->GetLineNumber(),
                        frame->GetColumn());
  }
  return frames;
}

std::optional<std::pair<Local<v8::String>, int>> StackSource(v8::Isolate* isolate,
                                                             Local<v8::Object> holder) {
  const Local<v8::Message> message = v8::Exception::CreateMessage(isolate, holder);
  Local<v8::String> line;
  if (!message->GetSourceLine(isolate->GetCurrentContext()).ToLocal(&line)) return std::nullopt;
  return std::pair(line, message->GetStartColumn());
}

constexpr Binding kFunctions[] = {
    Bind<&Is<&Value::IsArrayBuffer, &Value::IsSharedArrayBuffer>>("isAnyArrayBuffer"),
    Bind<&Is<&Value::IsArgumentsObject>>("isArgumentsObject"),
    Bind<&Is<&Value::IsArrayBuffer>>("isArrayBuffer"),
    Bind<&Is<&Value::IsAsyncFunction>>("isAsyncFunction"),
    Bind<&Is<&Value::IsBigIntObject>>("isBigIntObject"),
    Bind<&Is<&Value::IsBooleanObject>>("isBooleanObject"),
    Bind<&Is<&Value::IsBigIntObject, &Value::IsBooleanObject, &Value::IsNumberObject,
             &Value::IsStringObject, &Value::IsSymbolObject>>("isBoxedPrimitive"),
    Bind<&Is<&Value::IsDate>>("isDate"),
    Bind<&Is<&Value::IsExternal>>("isExternal"),
    Bind<&Is<&Value::IsGeneratorFunction>>("isGeneratorFunction"),
    Bind<&Is<&Value::IsGeneratorObject>>("isGeneratorObject"),
    Bind<&Is<&Value::IsMap>>("isMap"),
    Bind<&Is<&Value::IsMapIterator>>("isMapIterator"),
    Bind<&Is<&Value::IsModuleNamespaceObject>>("isModuleNamespaceObject"),
    Bind<&Is<&Value::IsNativeError>>("isNativeError"),
    Bind<&Is<&Value::IsNumberObject>>("isNumberObject"),
    Bind<&Is<&Value::IsPromise>>("isPromise"),
    Bind<&Is<&Value::IsProxy>>("isProxy"),
    Bind<&Is<&Value::IsRegExp>>("isRegExp"),
    Bind<&Is<&Value::IsSet>>("isSet"),
    Bind<&Is<&Value::IsSetIterator>>("isSetIterator"),
    Bind<&Is<&Value::IsSharedArrayBuffer>>("isSharedArrayBuffer"),
    Bind<&Is<&Value::IsStringObject>>("isStringObject"),
    Bind<&Is<&Value::IsSymbolObject>>("isSymbolObject"),
    Bind<&Is<&Value::IsWeakMap>>("isWeakMap"),
    Bind<&Is<&Value::IsWeakSet>>("isWeakSet"),
    Bind<&OutlineOf>("outlineOf"),
    Bind<&ClassName>("className"),
    Bind<&ScriptOf>("scriptOf"),
    Bind<&NamedKeys>("namedKeys"),
    Bind<&PromiseState>("promiseState"),
    Bind<&ProxyParts>("proxyParts"),
    Bind<&PreviewEntries>("previewEntries"),
    Bind<&StackFrames>("stackFrames"),
    Bind<&StackSource>("stackSource"),
};
const Facility kValues("values", kFunctions);

}  // namespace
}  // namespace gyre
