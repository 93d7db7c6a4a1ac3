// Node-API: functions, classes and property definitions, and calls in both directions.

#include <v8-function.h>
#include <v8-template.h>

#include <climits>
#include <memory>
#include <span>

#include "src/bind/native.h"
#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

using Info = v8::FunctionCallbackInfo<v8::Value>;
using Descriptors = std::span<const napi_property_descriptor>;

// What a function made by an addon calls. It lasts as long as the function.
struct Target : gyre::Native<Target> {
  Target(napi_env env, napi_callback callback, void* data)
      : env(env), callback(callback), data(data) {}

  napi_env env;
  napi_callback callback;
  void* data;
};

// A napi_callback_info.
struct Invocation {
  const Info* info;
  void* data;
};

void CallTarget(const Info& info) {
  const auto& target =
      *static_cast<Target*>(gyre::bind::NativeRegistry::Unwrap(info.Data(), Target::Type()));
  Invocation invocation = {.info = &info, .data = target.data};
  napi_value result = nullptr;
  const v8::Local<v8::Value> error = target.env->RunAddon([&] {
    result = target.callback(target.env, reinterpret_cast<napi_callback_info>(&invocation));
  });
  if (!error.IsEmpty()) {
    info.GetIsolate()->ThrowException(error);
  } else if (result != nullptr) {
    info.GetReturnValue().Set(ToLocal(result));
  }
}

gyre::bind::MaybeValue NewTarget(napi_env env, napi_callback callback, void* data) {
  return gyre::bind::ToValue(env->isolate, std::make_unique<Target>(env, callback, data));
}

// With a signature, V8 refuses a receiver of another class before the addon sees it.
v8::MaybeLocal<v8::Function> NewFunction(napi_env env, napi_callback callback, void* data,
                                         v8::Local<v8::Signature> signature = {}) {
  v8::Local<v8::Value> target;
  if (!NewTarget(env, callback, data).ToLocal(&target)) return {};
  if (signature.IsEmpty()) return v8::Function::New(env->context(), CallTarget, target);
  return v8::FunctionTemplate::New(env->isolate, CallTarget, target, signature)
      ->GetFunction(env->context());
}

napi_status Define(napi_env env, v8::Local<v8::Object> object,
                   const napi_property_descriptor& property,
                   v8::Local<v8::Signature> signature = {}) {
  v8::Local<v8::Value> name = ToLocal(property.name);
  if (property.utf8name != nullptr && !NewName(env, property.utf8name).ToLocal(&name)) {
    return napi_generic_failure;
  }
  if (name.IsEmpty() || !name->IsName()) return napi_name_expected;
  auto define = [&](v8::PropertyDescriptor descriptor) {
    descriptor.set_enumerable((property.attributes & napi_enumerable) != 0);
    descriptor.set_configurable((property.attributes & napi_configurable) != 0);
    const auto defined = object->DefineProperty(env->context(), name.As<v8::Name>(), descriptor);
    if (defined.IsNothing()) return napi_generic_failure;
    return defined.FromJust() ? napi_ok : napi_invalid_arg;
  };
  auto make = [&](napi_callback callback, v8::Local<v8::Value>& function,
                  v8::Local<v8::Signature> receivers = {}) {
    return callback == nullptr ||
           NewFunction(env, callback, property.data, receivers).ToLocal(&function);
  };

  if (property.getter != nullptr || property.setter != nullptr) {
    v8::Local<v8::Value> getter;
    v8::Local<v8::Value> setter;
    if (!make(property.getter, getter) || !make(property.setter, setter)) {
      return napi_generic_failure;
    }
    return define({getter, setter});
  }
  v8::Local<v8::Value> value = ToLocal(property.value);
  if (!make(property.method, value, signature)) return napi_generic_failure;
  if (value.IsEmpty()) value = v8::Undefined(env->isolate);
  if (property.method != nullptr && !signature.IsEmpty() && name->IsString()) {
    value.As<v8::Function>()->SetName(name.As<v8::String>());
  }
  return define({value, (property.attributes & napi_writable) != 0});
}

v8::Local<v8::Value>* AsLocals(const napi_value* values) {
  return reinterpret_cast<v8::Local<v8::Value>*>(const_cast<napi_value*>(values));
}

bool CanCall(napi_value function, size_t argc, const napi_value* argv) {
  return function != nullptr && (argc == 0 || argv != nullptr) && argc <= INT_MAX;
}

}  // namespace

napi_status napi_create_function(napi_env env, const char* utf8name, size_t length,
                                 napi_callback cb, void* data, napi_value* result) {
  return Scripted(env, {cb, result}, [&] {
    v8::Local<v8::Function> function;
    if (!NewFunction(env, cb, data).ToLocal(&function)) return napi_generic_failure;
    if (utf8name != nullptr) {
      v8::Local<v8::String> name;
      if (!NewName(env, utf8name, length).ToLocal(&name)) return napi_invalid_arg;
      function->SetName(name);
    }
    return Give(result, function);
  });
}

napi_status napi_define_properties(napi_env env, napi_value object, size_t property_count,
                                   const napi_property_descriptor* properties) {
  const bool listed = property_count == 0 || properties != nullptr;
  return WithObject(env, object, {listed}, [&](v8::Local<v8::Object> target) {
    for (const napi_property_descriptor& property : Descriptors(properties, property_count)) {
      if (const napi_status status = Define(env, target, property); status != napi_ok)
        return status;
    }
    return napi_ok;
  });
}

napi_status napi_define_class(napi_env env, const char* utf8name, size_t length,
                              napi_callback constructor, void* data, size_t property_count,
                              const napi_property_descriptor* properties, napi_value* result) {
  const bool listed = property_count == 0 || properties != nullptr;
  return Scripted(env, {utf8name, constructor, listed, result}, [&] {
    v8::Local<v8::String> name;
    if (!NewName(env, utf8name, length).ToLocal(&name)) return napi_invalid_arg;
    v8::Local<v8::Value> target;
    if (!NewTarget(env, constructor, data).ToLocal(&target)) return napi_generic_failure;
    const auto pattern = v8::FunctionTemplate::New(env->isolate, CallTarget, target);
    pattern->SetClassName(name);
    v8::Local<v8::Function> function;
    v8::Local<v8::Value> prototype;
    if (!pattern->GetFunction(env->context()).ToLocal(&function) ||
        !function->Get(env->context(), gyre::bind::Intern(env->isolate, "prototype"))
             .ToLocal(&prototype)) {
      return napi_generic_failure;
    }
    const auto signature = v8::Signature::New(env->isolate, pattern);
    for (const napi_property_descriptor& property : Descriptors(properties, property_count)) {
      const napi_status status = (property.attributes & napi_static) != 0
                                     ? Define(env, function, property)
                                     : Define(env, prototype.As<v8::Object>(), property, signature);
      if (status != napi_ok) return status;
    }
    return Give(result, function);
  });
}

napi_status napi_get_cb_info(napi_env env, napi_callback_info cbinfo, size_t* argc,
                             napi_value* argv, napi_value* this_arg, void** data) {
  return Basic(env, {cbinfo, argv == nullptr || argc != nullptr}, [&] {
    const auto& invocation = *reinterpret_cast<Invocation*>(cbinfo);
    const Info& info = *invocation.info;
    // Past the last argument, V8 gives undefined.
    for (size_t i = 0; argv != nullptr && i < *argc; ++i) {
      argv[i] = FromLocal(info[static_cast<int>(i)]);
    }
    Give(argc, info.Length());
    Give(this_arg, info.This());
    return Give(data, invocation.data);
  });
}

napi_status napi_get_new_target(napi_env env, napi_callback_info cbinfo, napi_value* result) {
  return Plain(env, {cbinfo, result}, [&] {
    const Info& info = *reinterpret_cast<Invocation*>(cbinfo)->info;
    return Give(result, info.IsConstructCall() ? info.NewTarget() : v8::Local<v8::Value>());
  });
}

napi_status napi_call_function(napi_env env, napi_value recv, napi_value func, size_t argc,
                               const napi_value* argv, napi_value* result) {
  return Scripted(env, {recv, CanCall(func, argc, argv)}, [&] {
    if (!ToLocal(func)->IsFunction()) return napi_invalid_arg;
    const auto function = ToLocal<v8::Function>(func);
    gyre::Runtime& runtime = env->host.runtime();
    if (runtime.loop().observed()) runtime.NoteCalling("", function);
    return Give(result, function->Call(env->context(), ToLocal(recv), static_cast<int>(argc),
                                       AsLocals(argv)));
  });
}

napi_status napi_new_instance(napi_env env, napi_value constructor, size_t argc,
                              const napi_value* argv, napi_value* result) {
  return Scripted(env, {CanCall(constructor, argc, argv), result}, [&] {
    if (!ToLocal(constructor)->IsFunction()) return napi_invalid_arg;
    return Give(result, ToLocal<v8::Function>(constructor)
                            ->NewInstance(env->context(), static_cast<int>(argc), AsLocals(argv)));
  });
}

napi_status napi_instanceof(napi_env env, napi_value object, napi_value constructor, bool* result) {
  return WithObject(env, constructor, {object, result}, [&](v8::Local<v8::Object> function) {
    *result = false;
    if (!function->IsFunction()) {
      napi_throw_type_error(env, "ERR_NAPI_CONS_FUNCTION", "Constructor must be a function");
      return napi_function_expected;
    }
    return Give(result, ToLocal(object)->InstanceOf(env->context(), function));
  });
}
