// The contexts of node:vm. A context's global object can mirror a sandbox object: reads try the
// sandbox first, and writes go to both, so that V8 still enforces the rules for declarations.

#include <v8-microtask-queue.h>
#include <v8-promise.h>
#include <v8-statistics.h>
#include <v8-template.h>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/inspector/agent.h"
#include "src/modules/scripts/compiled.h"

namespace gyre::scripts {
namespace {

// Lower embedder slots belong to the runtime.
enum ContextSlot : uint8_t { kAllowWasmSlot = 8, kMicrotaskQueueSlot, kStackFormatterSlot };

using v8::Intercepted;
using Name = v8::Local<v8::Name>;
template <typename T>
using Info = const v8::PropertyCallbackInfo<T>&;

// What every interceptor starts from.
struct Mirror {
  template <typename T>
  explicit Mirror(Info<T> info)
      : isolate(info.GetIsolate()),
        context(info.HolderV2()->GetCreationContextChecked(isolate)),
        sandbox(info.Data().template As<v8::Object>()) {}

  // V8 must not go on to the real global object once the sandbox has thrown.
  Intercepted PassOn() const {
    return isolate->HasPendingException() ? Intercepted::kYes : Intercepted::kNo;
  }

  bool Has(v8::Local<v8::Object> object, Name name, int wanted) const {
    v8::PropertyAttribute attributes = v8::None;
    return object->GetRealNamedPropertyAttributes(context, name).To(&attributes) &&
           (attributes & wanted) == wanted;
  }

  v8::Isolate* isolate;
  v8::Local<v8::Context> context;
  v8::Local<v8::Object> sandbox;
};

// The inspector reads `console` from a new context, which is none of the sandbox's business.
thread_local bool g_is_announcing = false;

Intercepted Get(Name name, Info<v8::Value> info) {
  if (g_is_announcing) return Intercepted::kNo;
  const Mirror mirror(info);
  v8::Local<v8::Value> value;
  if (!mirror.sandbox->GetRealNamedProperty(mirror.context, name).ToLocal(&value)) {
    return mirror.PassOn();
  }
  // Inside, the sandbox is the global object: `window.window === window`.
  info.GetReturnValue().Set(value == mirror.sandbox ? mirror.context->Global().As<v8::Value>()
                                                    : value);
  return Intercepted::kYes;
}

Intercepted Describe(Name name, Info<v8::Value> info) {
  const Mirror mirror(info);
  v8::Local<v8::Value> descriptor;
  if (!mirror.sandbox->GetOwnPropertyDescriptor(mirror.context, name).ToLocal(&descriptor) ||
      descriptor->IsUndefined()) {
    return mirror.PassOn();
  }
  info.GetReturnValue().Set(descriptor);
  return Intercepted::kYes;
}

bool IsAccessor(const Mirror& mirror, Name name) {
  v8::Local<v8::Value> descriptor;
  return mirror.sandbox->GetOwnPropertyDescriptor(mirror.context, name).ToLocal(&descriptor) &&
         descriptor->IsObject() &&
         descriptor.As<v8::Object>()
             ->HasOwnProperty(mirror.context, bind::Intern(mirror.isolate, "set"))
             .FromMaybe(false);
}

Intercepted Set(Name name, v8::Local<v8::Value> value, Info<void> info) {
  const Mirror mirror(info);
  // V8 refuses the write to a read-only property, silently or not as the caller's mode demands.
  if (mirror.Has(mirror.context->Global(), name, v8::ReadOnly) ||
      mirror.Has(mirror.sandbox, name, v8::ReadOnly) || mirror.isolate->HasPendingException() ||
      mirror.sandbox->Set(mirror.context, name, value).IsNothing()) {
    return mirror.PassOn();
  }
  return IsAccessor(mirror, name) ? Intercepted::kYes : mirror.PassOn();
}

Intercepted Query(Name name, Info<v8::Integer> info) {
  const Mirror mirror(info);
  // Strict code skips Set for a name that is not found here, such as a declared variable's.
  v8::Local<v8::Object> owner = mirror.sandbox;
  if (!owner->HasOwnProperty(mirror.context, name).FromMaybe(false)) {
    owner = mirror.context->Global();
    if (mirror.isolate->HasPendingException() ||
        !owner->HasRealNamedProperty(mirror.context, name).FromMaybe(false)) {
      return mirror.PassOn();
    }
  }
  v8::PropertyAttribute attributes = v8::None;
  if (!owner->GetRealNamedPropertyAttributes(mirror.context, name).To(&attributes)) {
    return mirror.PassOn();
  }
  info.GetReturnValue().Set(attributes);
  return Intercepted::kYes;
}

Intercepted Delete(Name name, Info<v8::Boolean> info) {
  const Mirror mirror(info);
  if (mirror.sandbox->Delete(mirror.context, name).FromMaybe(true)) return mirror.PassOn();
  info.GetReturnValue().Set(false);
  return Intercepted::kYes;
}

// V8 hands over a descriptor that cannot be changed, but defines only from one that can.
v8::PropertyDescriptor CopyKind(const v8::PropertyDescriptor& from) {
  if (from.has_get() || from.has_set()) {
    return {from.has_get() ? from.get() : v8::Local<v8::Value>(),
            from.has_set() ? from.set() : v8::Local<v8::Value>()};
  }
  const v8::Local<v8::Value> value = from.has_value() ? from.value() : v8::Local<v8::Value>();
  if (from.has_writable()) return {value, from.writable()};
  return from.has_value() ? v8::PropertyDescriptor(value) : v8::PropertyDescriptor();
}

Intercepted Define(Name name, const v8::PropertyDescriptor& wanted, Info<void> info) {
  const Mirror mirror(info);
  if (mirror.Has(mirror.context->Global(), name, v8::ReadOnly | v8::DontDelete)) {
    return mirror.PassOn();
  }
  v8::PropertyDescriptor copy = CopyKind(wanted);
  if (wanted.has_enumerable()) copy.set_enumerable(wanted.enumerable());
  if (wanted.has_configurable()) copy.set_configurable(wanted.configurable());
  // A copy on the real global object would outlive a deletion from the sandbox.
  if (mirror.sandbox->DefineProperty(mirror.context, name, copy).FromMaybe(false) &&
      !mirror.Has(mirror.sandbox, name, v8::DontDelete)) {
    return Intercepted::kYes;
  }
  // If the sandbox refused, so will V8, which has seen the sandbox's descriptor.
  return mirror.PassOn();
}

template <bool kIndices>
void Enumerate(Info<v8::Array> info) {
  const Mirror mirror(info);
  v8::Local<v8::Array> keys;
  if (!mirror.sandbox
           ->GetPropertyNames(mirror.context, v8::KeyCollectionMode::kOwnOnly, v8::ALL_PROPERTIES,
                              v8::IndexFilter::kIncludeIndices, v8::KeyConversionMode::kKeepNumbers)
           .ToLocal(&keys)) {
    return;
  }
  v8::LocalVector<v8::Value> chosen(mirror.isolate);
  for (uint32_t i = 0; i < keys->Length(); ++i) {
    v8::Local<v8::Value> key;
    if (!keys->Get(mirror.context, i).ToLocal(&key)) return;
    if (key->IsNumber() == kIndices) chosen.push_back(key);
  }
  info.GetReturnValue().Set(v8::Array::New(mirror.isolate, chosen.data(), chosen.size()));
}

// Serves an indexed access with the interceptor for names.
template <auto kNamed, typename... Rest>
Intercepted ByIndex(uint32_t index, Rest... rest) {
  return kNamed(bind::Intern(v8::Isolate::GetCurrent(), std::to_string(index)), rest...);
}

v8::Local<v8::ObjectTemplate> MirrorOf(v8::Isolate* isolate, v8::Local<v8::Object> sandbox) {
  const v8::Local<v8::FunctionTemplate> constructor = v8::FunctionTemplate::New(isolate);
  constructor->SetClassName(sandbox->GetConstructorName());
  const v8::Local<v8::ObjectTemplate> global = constructor->InstanceTemplate();
  global->Set(v8::Symbol::GetToStringTag(isolate), sandbox->GetConstructorName(), v8::DontEnum);
  global->SetHandler(v8::NamedPropertyHandlerConfiguration(
      &Get, &Set, &Query, &Delete, &Enumerate<false>, &Define, &Describe, sandbox));
  global->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      &ByIndex<&Get, Info<v8::Value>>, &ByIndex<&Set, v8::Local<v8::Value>, Info<void>>,
      &ByIndex<&Query, Info<v8::Integer>>, &ByIndex<&Delete, Info<v8::Boolean>>, &Enumerate<true>,
      &ByIndex<&Define, const v8::PropertyDescriptor&, Info<void>>,
      &ByIndex<&Describe, Info<v8::Value>>, sandbox));
  return global;
}

// A context only points to its queue, so it also holds this owner.
struct OwnMicrotasks : Native<OwnMicrotasks> {
  std::unique_ptr<v8::MicrotaskQueue> queue;
};

bool AllowsWasm(v8::Local<v8::Context> context, v8::Local<v8::String> /*source*/) {
  return context->GetNumberOfEmbedderDataFields() <= kAllowWasmSlot ||
         !context->GetEmbedderData(kAllowWasmSlot)->IsFalse();
}

// Returns the context's global object, which is an ordinary one if there is no sandbox.
v8::MaybeLocal<v8::Object> Create(v8::Isolate* isolate,
                                  std::optional<v8::Local<v8::Object>> sandbox, bool allow_eval,
                                  bool allow_wasm, bool own_microtasks) {
  v8::MicrotaskQueue* queue = nullptr;
  v8::Local<v8::Value> queue_holder = v8::Undefined(isolate);
  if (own_microtasks) {
    auto owner = std::make_unique<OwnMicrotasks>();
    owner->queue = v8::MicrotaskQueue::New(isolate, v8::MicrotasksPolicy::kExplicit);
    queue = owner->queue.get();
    if (!bind::ToValue(isolate, std::move(owner)).ToLocal(&queue_holder)) return {};
  }
  const v8::Local<v8::Context> context = v8::Context::New(
      isolate, nullptr, sandbox ? MirrorOf(isolate, *sandbox) : v8::Local<v8::ObjectTemplate>(), {},
      {}, queue);
  if (context.IsEmpty()) {
    if (!isolate->HasPendingException())
      bind::ThrowRangeError(isolate, "Could not create a context");
    return {};
  }
  context->SetSecurityToken(ContextOf(isolate, std::nullopt)->GetSecurityToken());
  context->SetEmbedderData(kMicrotaskQueueSlot, queue_holder);
  context->SetEmbedderData(kAllowWasmSlot, v8::Boolean::New(isolate, allow_wasm));
  if (!allow_eval) context->AllowCodeGenerationFromStrings(false);
  if (!allow_wasm) isolate->SetAllowWasmCodeGenerationCallback(&AllowsWasm);
  return context->Global();
}

// Makes a new context known to debuggers.
void Announce(Runtime& runtime, v8::Local<v8::Object> realm, const std::string& name,
              const std::string& origin) {
  inspector::Agent& agent = inspector::Agent::Of(runtime);
  g_is_announcing = true;
  agent.AddContext(ContextOf(runtime.isolate(), realm), name, origin);
  g_is_announcing = false;
}

v8::MaybeLocal<v8::Value> FormatStack(v8::Local<v8::Context> context, v8::Local<v8::Value> error,
                                      v8::Local<v8::Array> sites) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::Local<v8::Context> main = ContextOf(isolate, std::nullopt);
  v8::Local<v8::Value> arguments[] = {context->Global(), error, sites};
  return main->GetEmbedderData(kStackFormatterSlot)
      .As<v8::Function>()
      ->Call(main, v8::Undefined(isolate), std::size(arguments), arguments);
}

// From now on `format(realm, error, sites)` words the stacks of every context.
void FormatStacksWith(v8::Isolate* isolate, v8::Local<v8::Function> format) {
  ContextOf(isolate, std::nullopt)->SetEmbedderData(kStackFormatterSlot, format);
  isolate->SetPrepareStackTraceCallback(&FormatStack);
}

// Runs the microtasks of a context that has a queue of its own.
void Drain(v8::Isolate* isolate, v8::Local<v8::Object> realm) {
  v8::MicrotaskQueue* queue = ContextOf(isolate, realm)->GetMicrotaskQueue();
  if (queue != ContextOf(isolate, std::nullopt)->GetMicrotaskQueue()) {
    queue->PerformCheckpoint(isolate);
  }
}

v8::MaybeLocal<v8::Promise> MeasureMemory(v8::Isolate* isolate, bool detailed, bool eager) {
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  v8::Local<v8::Promise::Resolver> resolver;
  if (!v8::Promise::Resolver::New(context).ToLocal(&resolver)) return {};
  isolate->MeasureMemory(
      v8::MeasureMemoryDelegate::Default(
          isolate, context, resolver,
          detailed ? v8::MeasureMemoryMode::kDetailed : v8::MeasureMemoryMode::kSummary),
      eager ? v8::MeasureMemoryExecution::kEager : v8::MeasureMemoryExecution::kDefault);
  return resolver->GetPromise();
}

constexpr Binding kFunctions[] = {
    Bind<&Create>("create"), Bind<&Drain>("drain"), Bind<&Announce>("announce"),
    Bind<&FormatStacksWith>("formatStacksWith"), Bind<&MeasureMemory>("measureMemory")};
const Facility kContexts("contexts", kFunctions);

}  // namespace
}  // namespace gyre::scripts
