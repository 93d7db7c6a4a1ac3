// Node-API: objects, arrays and their properties.

#include <v8-container.h>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

using Object = v8::Local<v8::Object>;

template <typename Use>
napi_status WithName(napi_env env, napi_value object, const char* utf8name, Needed needed,
                     Use use) {
  return WithObject(env, object, {utf8name, needed}, [&](Object target) {
    v8::Local<v8::String> key;
    return NewName(env, utf8name).ToLocal(&key) ? use(target, key) : napi_generic_failure;
  });
}

napi_status Restrict(napi_env env, napi_value object, v8::IntegrityLevel level) {
  return WithObject(env, object, {}, [&](Object target) {
    return Succeeded(target->SetIntegrityLevel(env->context(), level));
  });
}

// The API's filters have V8's values.
static_assert(int{napi_key_writable} == v8::ONLY_WRITABLE &&
              int{napi_key_enumerable} == v8::ONLY_ENUMERABLE &&
              int{napi_key_configurable} == v8::ONLY_CONFIGURABLE &&
              int{napi_key_skip_strings} == v8::SKIP_STRINGS &&
              int{napi_key_skip_symbols} == v8::SKIP_SYMBOLS);
constexpr int kEveryFilter = (napi_key_skip_symbols << 1) - 1;

}  // namespace

napi_status napi_create_object(napi_env env, napi_value* result) {
  return Plain(env, {result}, [&] { return Give(result, v8::Object::New(env->isolate)); });
}

napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype_or_null,
                                                   const napi_value* property_names,
                                                   const napi_value* property_values,
                                                   size_t property_count, napi_value* result) {
  const bool listed =
      property_count == 0 || (property_names != nullptr && property_values != nullptr);
  return Plain(env, {result, listed}, [&] {
    v8::Local<v8::Value> prototype = v8::Null(env->isolate);
    if (prototype_or_null != nullptr) prototype = ToLocal(prototype_or_null);
    if (!prototype->IsNull() && !prototype->IsObject()) return napi_object_expected;
    v8::LocalVector<v8::Name> names(env->isolate);
    v8::LocalVector<v8::Value> values(env->isolate);
    for (size_t i = 0; i < property_count; ++i) {
      if (!ToLocal(property_names[i])->IsName()) return napi_name_expected;
      names.push_back(ToLocal<v8::Name>(property_names[i]));
      values.push_back(ToLocal(property_values[i]));
    }
    return Give(result, v8::Object::New(env->isolate, prototype, names.data(), values.data(),
                                        names.size()));
  });
}

napi_status napi_create_array(napi_env env, napi_value* result) {
  return napi_create_array_with_length(env, 0, result);
}

napi_status napi_create_array_with_length(napi_env env, size_t length, napi_value* result) {
  return Plain(env, {result}, [&] {
    return Give(result, v8::Array::New(env->isolate, static_cast<int>(length)));
  });
}

napi_status napi_is_array(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsArray);
}

napi_status napi_get_array_length(napi_env env, napi_value value, uint32_t* result) {
  return Scripted(env, {value, result}, [&] {
    if (!ToLocal(value)->IsArray()) return napi_array_expected;
    return Give(result, ToLocal<v8::Array>(value)->Length());
  });
}

napi_status napi_get_prototype(napi_env env, napi_value object, napi_value* result) {
  return WithObject(env, object, {result},
                    [&](Object target) { return Give(result, target->GetPrototypeV2()); });
}

napi_status node_api_set_prototype(napi_env env, napi_value object, napi_value value) {
  return WithObject(env, object, {value}, [&](Object target) {
    return Succeeded(target->SetPrototypeV2(env->context(), ToLocal(value)));
  });
}

napi_status napi_get_property_names(napi_env env, napi_value object, napi_value* result) {
  const auto filter = static_cast<napi_key_filter>(napi_key_enumerable | napi_key_skip_symbols);
  return napi_get_all_property_names(env, object, napi_key_include_prototypes, filter,
                                     napi_key_numbers_to_strings, result);
}

napi_status napi_get_all_property_names(napi_env env, napi_value object,
                                        napi_key_collection_mode key_mode,
                                        napi_key_filter key_filter,
                                        napi_key_conversion key_conversion, napi_value* result) {
  const bool own = key_mode == napi_key_own_only;
  const bool numbers = key_conversion == napi_key_keep_numbers;
  const bool known = (own || key_mode == napi_key_include_prototypes) &&
                     (numbers || key_conversion == napi_key_numbers_to_strings);
  return WithObject(env, object, {result, known}, [&](Object target) {
    using Collection = v8::KeyCollectionMode;
    using Conversion = v8::KeyConversionMode;
    return Give(result,
                target->GetPropertyNames(
                    env->context(), own ? Collection::kOwnOnly : Collection::kIncludePrototypes,
                    static_cast<v8::PropertyFilter>(key_filter & kEveryFilter),
                    v8::IndexFilter::kIncludeIndices,
                    numbers ? Conversion::kKeepNumbers : Conversion::kConvertToString));
  });
}

napi_status napi_set_property(napi_env env, napi_value object, napi_value key, napi_value value) {
  return WithObject(env, object, {key, value}, [&](Object target) {
    return Succeeded(target->Set(env->context(), ToLocal(key), ToLocal(value)));
  });
}

napi_status napi_has_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return WithObject(env, object, {key, result}, [&](Object target) {
    return Give(result, target->Has(env->context(), ToLocal(key)));
  });
}

napi_status napi_get_property(napi_env env, napi_value object, napi_value key, napi_value* result) {
  return WithObject(env, object, {key, result}, [&](Object target) {
    return Give(result, target->Get(env->context(), ToLocal(key)));
  });
}

napi_status napi_delete_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return WithObject(env, object, {key}, [&](Object target) {
    return Give(result, target->Delete(env->context(), ToLocal(key)));
  });
}

napi_status napi_has_own_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return WithObject(env, object, {key, result}, [&](Object target) {
    if (!ToLocal(key)->IsName()) return napi_name_expected;
    return Give(result, target->HasOwnProperty(env->context(), ToLocal<v8::Name>(key)));
  });
}

napi_status napi_set_named_property(napi_env env, napi_value object, const char* utf8name,
                                    napi_value value) {
  return WithName(env, object, utf8name, value, [&](Object target, auto key) {
    return Succeeded(target->Set(env->context(), key, ToLocal(value)));
  });
}

napi_status napi_has_named_property(napi_env env, napi_value object, const char* utf8name,
                                    bool* result) {
  return WithName(env, object, utf8name, result, [&](Object target, auto key) {
    return Give(result, target->Has(env->context(), key));
  });
}

napi_status napi_get_named_property(napi_env env, napi_value object, const char* utf8name,
                                    napi_value* result) {
  return WithName(env, object, utf8name, result, [&](Object target, auto key) {
    return Give(result, target->Get(env->context(), key));
  });
}

napi_status napi_set_element(napi_env env, napi_value object, uint32_t index, napi_value value) {
  return WithObject(env, object, {value}, [&](Object target) {
    return Succeeded(target->Set(env->context(), index, ToLocal(value)));
  });
}

napi_status napi_has_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return WithObject(env, object, {result}, [&](Object target) {
    return Give(result, target->Has(env->context(), index));
  });
}

napi_status napi_get_element(napi_env env, napi_value object, uint32_t index, napi_value* result) {
  return WithObject(env, object, {result}, [&](Object target) {
    return Give(result, target->Get(env->context(), index));
  });
}

napi_status napi_delete_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return WithObject(env, object, {}, [&](Object target) {
    return Give(result, target->Delete(env->context(), index));
  });
}

napi_status napi_object_freeze(napi_env env, napi_value object) {
  return Restrict(env, object, v8::IntegrityLevel::kFrozen);
}

napi_status napi_object_seal(napi_env env, napi_value object) {
  return Restrict(env, object, v8::IntegrityLevel::kSealed);
}
