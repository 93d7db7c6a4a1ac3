// Values, objects, buffers and errors.

#include <array>

#include "test/addon/expose.h"

namespace addon {
namespace {

napi_status GetBigIntWords(napi_env env, napi_value value, size_t room, char* words, int* sign,
                           size_t* count) {
  *count = room;
  return napi_get_value_bigint_words(env, value, words != nullptr ? sign : nullptr, count,
                                     reinterpret_cast<uint64_t*>(words));
}

napi_status GetNodeVersion(napi_env env, uint32_t* major, uint32_t* minor, uint32_t* patch,
                           const char** release) {
  const napi_node_version* version = nullptr;
  const napi_status status = napi_get_node_version(env, &version);
  std::tie(*major, *minor, *patch, *release) =
      std::tie(version->major, version->minor, version->patch, version->release);
  return status;
}

// Returns, and stores as `this.last`, [this, new.target, data, argc, two arguments].
napi_value Echo(napi_env env, napi_callback_info info) {
  std::array<napi_value, 6> seen = {};
  size_t count = 2;
  void* data = nullptr;
  napi_get_cb_info(env, info, &count, &seen[4], seen.data(), &data);
  napi_get_new_target(env, info, &seen[1]);
  const bool constructs = seen[1] != nullptr;
  if (!constructs) napi_get_undefined(env, &seen[1]);
  seen[2] = NewText(env, static_cast<const char*>(data));
  napi_create_uint32(env, count, &seen[3]);
  napi_value list = nullptr;
  napi_create_array(env, &list);
  for (size_t i = 0; i < seen.size(); ++i) napi_set_element(env, list, i, seen.at(i));
  if (!constructs && count == 0) return list;
  napi_set_named_property(env, seen[0], "last", list);
  return constructs ? nullptr : list;
}

void* Data(const char* text) { return const_cast<char*>(text); }

napi_status CreateEcho(napi_env env, const char* name, size_t length, napi_value* result) {
  return napi_create_function(env, name, length, Echo, Data("function"), result);
}

std::array<napi_property_descriptor, 3> Members(napi_value key, napi_value value,
                                                napi_property_attributes attributes) {
  return {{
      {.name = key, .value = value, .attributes = attributes},
      {.utf8name = "method", .method = Echo, .attributes = napi_default, .data = Data("method")},
      {.utf8name = "accessor", .getter = Echo, .setter = Echo, .data = Data("accessor")},
  }};
}

napi_status DefineProperties(napi_env env, napi_value object, napi_value key, napi_value value,
                             int attributes) {
  const auto members = Members(key, value, static_cast<napi_property_attributes>(attributes));
  return napi_define_properties(env, object, members.size(), members.data());
}

napi_status DefineClass(napi_env env, const char* name, napi_value key, napi_value value,
                        napi_value* result) {
  const auto members = Members(key, value, napi_static);
  return napi_define_class(env, name, NAPI_AUTO_LENGTH, Echo, Data("class"), members.size(),
                           members.data(), result);
}

// `address` is that of memory that the script keeps alive.
napi_status AddressOf(napi_env /*env*/, char* bytes, void** address) {
  *address = bytes;
  return napi_ok;
}

napi_status CallAfterThrowing(napi_env env, napi_value error, napi_value function) {
  napi_throw(env, error);
  return napi_call_function(env, function, function, 0, nullptr, nullptr);
}

napi_status CreateThrower(napi_env env, napi_value* result) {
  auto thrower = [](napi_env env, napi_callback_info /*info*/) {
    napi_throw_error(env, nullptr, "from the addon");
    return NewText(env, "ignored");
  };
  return napi_create_function(env, nullptr, 0, thrower, nullptr, result);
}

napi_status FatalError(const char* location, const char* message, size_t length) {
  napi_fatal_error(location, NAPI_AUTO_LENGTH, message, length);
}

}  // namespace

void ExposeValues(Group group) {
  EXPOSE(napi_get_undefined);
  EXPOSE(napi_get_null);
  EXPOSE(napi_get_global);
  EXPOSE(napi_get_boolean);
  EXPOSE(napi_typeof);
  EXPOSE(napi_strict_equals);
  EXPOSE(napi_create_double);
  EXPOSE(napi_create_int32);
  EXPOSE(napi_create_uint32);
  EXPOSE(napi_create_int64);
  EXPOSE(napi_get_value_double);
  EXPOSE(napi_get_value_int32);
  EXPOSE(napi_get_value_uint32);
  EXPOSE(napi_get_value_int64);
  EXPOSE(napi_get_value_bool);
  EXPOSE(napi_create_bigint_int64);
  EXPOSE(napi_create_bigint_uint64);
  EXPOSE(napi_create_bigint_words);
  EXPOSE(napi_get_value_bigint_int64);
  EXPOSE(napi_get_value_bigint_uint64);
  EXPOSE(GetBigIntWords);
  EXPOSE(napi_create_string_latin1);
  EXPOSE(napi_create_string_utf8);
  EXPOSE(napi_create_string_utf16);
  EXPOSE(node_api_create_property_key_latin1);
  EXPOSE(node_api_create_property_key_utf8);
  EXPOSE(node_api_create_property_key_utf16);
  EXPOSE(node_api_create_external_string_latin1);
  EXPOSE(node_api_create_external_string_utf16);
  EXPOSE(napi_get_value_string_latin1);
  EXPOSE(napi_get_value_string_utf8);
  EXPOSE(napi_get_value_string_utf16);
  EXPOSE(napi_create_symbol);
  EXPOSE(node_api_symbol_for);
  EXPOSE(napi_coerce_to_bool);
  EXPOSE(napi_coerce_to_number);
  EXPOSE(napi_coerce_to_object);
  EXPOSE(napi_coerce_to_string);
  EXPOSE(napi_create_date);
  EXPOSE(napi_is_date);
  EXPOSE(napi_get_date_value);
  EXPOSE(napi_create_promise);
  EXPOSE(napi_resolve_deferred);
  EXPOSE(napi_reject_deferred);
  EXPOSE(napi_is_promise);
  EXPOSE(napi_run_script);
  EXPOSE(napi_get_version);
  EXPOSE(GetNodeVersion);
  EXPOSE(node_api_get_module_file_name);
}

void ExposeObjects(Group group) {
  EXPOSE(napi_create_object);
  EXPOSE(node_api_create_object_with_properties);
  EXPOSE(napi_create_array);
  EXPOSE(napi_create_array_with_length);
  EXPOSE(napi_is_array);
  EXPOSE(napi_get_array_length);
  EXPOSE(napi_get_prototype);
  EXPOSE(node_api_set_prototype);
  EXPOSE(napi_get_property_names);
  EXPOSE(napi_get_all_property_names);
  EXPOSE(napi_set_property);
  EXPOSE(napi_has_property);
  EXPOSE(napi_get_property);
  EXPOSE(napi_delete_property);
  EXPOSE(napi_has_own_property);
  EXPOSE(napi_set_named_property);
  EXPOSE(napi_has_named_property);
  EXPOSE(napi_get_named_property);
  EXPOSE(napi_set_element);
  EXPOSE(napi_has_element);
  EXPOSE(napi_get_element);
  EXPOSE(napi_delete_element);
  EXPOSE(napi_object_freeze);
  EXPOSE(napi_object_seal);
  EXPOSE(napi_call_function);
  EXPOSE(napi_new_instance);
  EXPOSE(napi_instanceof);
  EXPOSE(napi_type_tag_object);
  EXPOSE(napi_check_object_type_tag);
  EXPOSE(CreateEcho);
  EXPOSE(DefineProperties);
  EXPOSE(DefineClass);
}

void ExposeBuffers(Group group) {
  EXPOSE(napi_is_arraybuffer);
  EXPOSE(node_api_is_sharedarraybuffer);
  EXPOSE(napi_is_typedarray);
  EXPOSE(napi_is_dataview);
  EXPOSE(napi_is_buffer);
  EXPOSE(napi_create_arraybuffer);
  EXPOSE(node_api_create_sharedarraybuffer);
  EXPOSE(napi_create_external_arraybuffer);
  EXPOSE(node_api_create_external_sharedarraybuffer);
  EXPOSE(napi_get_arraybuffer_info);
  EXPOSE(napi_detach_arraybuffer);
  EXPOSE(napi_is_detached_arraybuffer);
  EXPOSE(napi_create_typedarray);
  EXPOSE(napi_get_typedarray_info);
  EXPOSE(napi_create_dataview);
  EXPOSE(napi_get_dataview_info);
  EXPOSE(napi_create_buffer);
  EXPOSE(napi_create_buffer_copy);
  EXPOSE(napi_create_external_buffer);
  EXPOSE(node_api_create_buffer_from_arraybuffer);
  EXPOSE(napi_get_buffer_info);
  EXPOSE(AddressOf);
}

void ExposeErrors(Group group) {
  EXPOSE(napi_create_error);
  EXPOSE(napi_create_type_error);
  EXPOSE(napi_create_range_error);
  EXPOSE(node_api_create_syntax_error);
  EXPOSE(napi_throw);
  EXPOSE(napi_throw_error);
  EXPOSE(napi_throw_type_error);
  EXPOSE(napi_throw_range_error);
  EXPOSE(node_api_throw_syntax_error);
  EXPOSE(napi_is_error);
  EXPOSE(napi_fatal_exception);
  EXPOSE(CallAfterThrowing);
  EXPOSE(CreateThrower);
  EXPOSE(FatalError);
}

}  // namespace addon
