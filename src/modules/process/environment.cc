// process.env: an object whose string-named properties are the runtime's environment.

#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-template.h>

#include <ctime>
#include <string>
#include <string_view>
#include <vector>

#include "src/bind/bind.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

using v8::Intercepted;
using v8::Local;
using v8::PropertyCallbackInfo;

// V8 gives interceptors either a name or an index.
std::optional<std::string> VariableName(v8::Isolate* isolate, Local<v8::Name> name) {
  return bind::FromJs<std::string>::Convert(isolate, name);
}
std::optional<std::string> VariableName(v8::Isolate* /*isolate*/, uint32_t index) {
  return std::to_string(index);
}

Environment& EnvironmentOf(v8::Isolate* isolate) {
  return *Runtime::From(isolate).options().environment;
}

template <typename Key>
std::optional<std::string> Find(v8::Isolate* isolate, Key key) {
  const std::optional<std::string> name = VariableName(isolate, key);
  return name ? EnvironmentOf(isolate).Get(*name) : std::nullopt;
}

void NoteChange(v8::Isolate* isolate, std::string_view name) {
  if (name != "TZ") return;
  tzset();
  isolate->DateTimeConfigurationChangeNotification(v8::Isolate::TimeZoneDetection::kRedetect);
}

// `info.Data()` is called for a value whose conversion to text is deprecated.
void Store(Local<v8::Value> key, Local<v8::Value> value, const PropertyCallbackInfo<void>& info) {
  v8::Isolate* isolate = info.GetIsolate();
  const Local<v8::Context> context = isolate->GetCurrentContext();
  const bool plain = value->IsString() || value->IsNumber() || value->IsBoolean();
  if (!plain && info.Data().As<v8::Function>()->Call(context, key, 0, nullptr).IsEmpty()) return;
  Local<v8::String> name;
  Local<v8::String> text;
  if (!key->ToString(context).ToLocal(&name) || !value->ToString(context).ToLocal(&text)) return;
  const std::string variable = bind::ToUtf8(isolate, name);
  EnvironmentOf(isolate).Set(variable, bind::ToUtf8(isolate, text));
  NoteChange(isolate, variable);
}

void RefuseDescriptor(v8::Isolate* isolate, std::string_view message) {
  const Local<v8::Value> error = v8::Exception::TypeError(bind::Intern(isolate, message));
  std::ignore = error.As<v8::Object>()->CreateDataProperty(
      isolate->GetCurrentContext(), bind::Intern(isolate, "code"),
      bind::Intern(isolate, "ERR_INVALID_OBJECT_DEFINE_PROPERTY"));
  isolate->ThrowException(error);
}

template <typename Key>
Intercepted Get(Key key, const PropertyCallbackInfo<v8::Value>& info) {
  const std::optional<std::string> text = Find(info.GetIsolate(), key);
  if (!text) return Intercepted::kNo;
  info.GetReturnValue().Set(bind::ToValue(info.GetIsolate(), text).FromMaybe(Local<v8::Value>()));
  return Intercepted::kYes;
}

template <typename Key>
Intercepted Set(Key key, Local<v8::Value> value, const PropertyCallbackInfo<void>& info) {
  Store(bind::ToValue(info.GetIsolate(), key).ToLocalChecked(), value, info);
  return Intercepted::kYes;
}

template <typename Key>
Intercepted Query(Key key, const PropertyCallbackInfo<v8::Integer>& info) {
  if (!Find(info.GetIsolate(), key)) return Intercepted::kNo;
  info.GetReturnValue().Set(v8::None);
  return Intercepted::kYes;
}

template <typename Key>
Intercepted Delete(Key key, const PropertyCallbackInfo<v8::Boolean>& info) {
  if (const std::optional<std::string> name = VariableName(info.GetIsolate(), key)) {
    EnvironmentOf(info.GetIsolate()).Delete(*name);
    NoteChange(info.GetIsolate(), *name);
  }
  info.GetReturnValue().Set(true);
  return Intercepted::kYes;
}

template <typename Key>
Intercepted Define(Key key, const v8::PropertyDescriptor& descriptor,
                   const PropertyCallbackInfo<void>& info) {
  if (descriptor.has_get() || descriptor.has_set()) {
    RefuseDescriptor(info.GetIsolate(),
                     "'process.env' does not accept an accessor(getter/setter) descriptor");
  } else if (descriptor.has_value() && descriptor.has_writable() && descriptor.writable() &&
             descriptor.has_enumerable() && descriptor.enumerable() &&
             descriptor.has_configurable() && descriptor.configurable()) {
    Set(key, descriptor.value(), info);
  } else {
    RefuseDescriptor(
        info.GetIsolate(),
        "'process.env' only accepts a configurable, writable, and enumerable data descriptor");
  }
  return Intercepted::kYes;
}

void Enumerate(const PropertyCallbackInfo<v8::Array>& info) {
  const std::vector<std::string> names = EnvironmentOf(info.GetIsolate()).Names();
  Local<v8::Value> array;
  if (bind::ToValue(info.GetIsolate(), names).ToLocal(&array)) {
    info.GetReturnValue().Set(array.As<v8::Array>());
  }
}

v8::MaybeLocal<v8::Object> Create(v8::Isolate* isolate, Local<v8::Function> on_odd_value) {
  using Name = Local<v8::Name>;
  const Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(isolate);
  shape->SetHandler(v8::NamedPropertyHandlerConfiguration(Get<Name>, Set<Name>, Query<Name>,
                                                          Delete<Name>, Enumerate, Define<Name>,
                                                          nullptr, on_odd_value));
  shape->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      Get<uint32_t>, Set<uint32_t>, Query<uint32_t>, Delete<uint32_t>, nullptr, Define<uint32_t>,
      nullptr, on_odd_value));
  return shape->NewInstance(isolate->GetCurrentContext());
}

constexpr Binding kFunctions[] = {Bind<&Create>("create")};
const Facility kEnvironment("environment", kFunctions);

}  // namespace
}  // namespace gyre
