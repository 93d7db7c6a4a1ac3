// Node-API: handle scopes, references, finalizers, and native data on objects.

#include <v8-external.h>

#include <array>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

using Owner = Reference::Owner;

// V8's scopes forbid `new`, but not as a member.
struct Scope {
  explicit Scope(v8::Isolate* isolate) : scope(isolate) {}
  v8::HandleScope scope;
};

struct EscapableScope {
  explicit EscapableScope(v8::Isolate* isolate) : scope(isolate) {}
  v8::EscapableHandleScope scope;
  bool used = false;
};

template <typename Kind, typename Handle>
napi_status OpenScope(napi_env env, Handle* result) {
  return Plain(env, {result}, [&] {
    ++env->open_handle_scopes;
    return Give(result, reinterpret_cast<Handle>(new Kind(env->isolate)));
  });
}

template <typename Kind, typename Handle>
napi_status CloseScope(napi_env env, Handle scope) {
  return Plain(env, {scope}, [&] {
    if (env->open_handle_scopes == 0) return napi_handle_scope_mismatch;
    --env->open_handle_scopes;
    delete reinterpret_cast<Kind*>(scope);
    return napi_ok;
  });
}

// The addon owns the reference if it asks for it.
Reference* Watch(napi_env env, v8::Local<v8::Value> value, Finalizer finalizer, napi_ref* result) {
  const Owner owner = result != nullptr ? Owner::kAddon : Owner::kGyre;
  auto* reference = new Reference(env, value, 0, owner, finalizer);
  Give(result, reference->handle());
  return reference;
}

v8::Local<v8::External> PointTo(napi_env env, Reference* reference) {
  return v8::External::New(env->isolate, reference, v8::kExternalPointerTypeTagDefault);
}

Reference* Follow(v8::Local<v8::Value> pointer) {
  if (pointer.IsEmpty() || !pointer->IsExternal()) return nullptr;
  return static_cast<Reference*>(
      pointer.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault));
}

v8::Local<v8::Value> ReadPrivate(napi_env env, v8::Local<v8::Value> object,
                                 v8::Local<v8::Private> key) {
  if (!object->IsObject()) return {};
  return object.As<v8::Object>()->GetPrivate(env->context(), key).FromMaybe(v8::Local<v8::Value>());
}

Reference* WrapOf(napi_env env, napi_value object) {
  return Follow(ReadPrivate(env, ToLocal(object), env->host.wrap_key()));
}

std::optional<napi_type_tag> TagOf(napi_env env, v8::Local<v8::Object> object) {
  if (const Reference* external = Follow(object)) return external->type_tag;
  const v8::Local<v8::Value> stored = ReadPrivate(env, object, env->host.tag_key());
  if (stored.IsEmpty() || !stored->IsBigInt()) return std::nullopt;
  std::array<uint64_t, 2> words = {};
  int sign = 0;
  int count = words.size();
  stored.As<v8::BigInt>()->ToWordsArray(&sign, &count, words.data());
  return napi_type_tag{.lower = words[0], .upper = words[1]};
}

}  // namespace

napi_status napi_open_handle_scope(napi_env env, napi_handle_scope* result) {
  return OpenScope<Scope>(env, result);
}

napi_status napi_close_handle_scope(napi_env env, napi_handle_scope scope) {
  return CloseScope<Scope>(env, scope);
}

napi_status napi_open_escapable_handle_scope(napi_env env, napi_escapable_handle_scope* result) {
  return OpenScope<EscapableScope>(env, result);
}

napi_status napi_close_escapable_handle_scope(napi_env env, napi_escapable_handle_scope scope) {
  return CloseScope<EscapableScope>(env, scope);
}

napi_status napi_escape_handle(napi_env env, napi_escapable_handle_scope scope, napi_value escapee,
                               napi_value* result) {
  return Plain(env, {scope, escapee, result}, [&] {
    auto& open = *reinterpret_cast<EscapableScope*>(scope);
    if (std::exchange(open.used, true)) return napi_escape_called_twice;
    return Give(result, open.scope.Escape(ToLocal(escapee)));
  });
}

napi_status napi_create_reference(napi_env env, napi_value value, uint32_t initial_refcount,
                                  napi_ref* result) {
  return Plain(env, {value, result}, [&] {
    const v8::Local<v8::Value> held = ToLocal(value);
    if (env->version < 10 && !held->IsObject() && !held->IsSymbol()) return napi_invalid_arg;
    return Give(result, (new Reference(env, held, initial_refcount, Owner::kAddon))->handle());
  });
}

napi_status napi_delete_reference(napi_env env, napi_ref ref) {
  return Basic(env, {ref}, [&] {
    Reference::From(ref)->Delete();
    return napi_ok;
  });
}

napi_status napi_reference_ref(napi_env env, napi_ref ref, uint32_t* result) {
  return Plain(env, {ref}, [&] {
    Reference::From(ref)->Ref();
    return Give(result, Reference::From(ref)->count());
  });
}

napi_status napi_reference_unref(napi_env env, napi_ref ref, uint32_t* result) {
  return Plain(env, {ref}, [&] {
    Reference& reference = *Reference::From(ref);
    if (reference.count() == 0) return napi_generic_failure;
    reference.Unref();
    return Give(result, reference.count());
  });
}

napi_status napi_get_reference_value(napi_env env, napi_ref ref, napi_value* result) {
  return Plain(env, {ref, result}, [&] { return Give(result, Reference::From(ref)->value()); });
}

napi_status napi_add_finalizer(napi_env env, napi_value js_object, void* finalize_data,
                               napi_finalize finalize_cb, void* finalize_hint, napi_ref* result) {
  return Plain(env, {js_object, finalize_cb}, [&] {
    if (!ToLocal(js_object)->IsObject()) return napi_invalid_arg;
    Watch(env, ToLocal(js_object),
          {.callback = finalize_cb, .data = finalize_data, .hint = finalize_hint}, result);
    return napi_ok;
  });
}

napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize_cb, void* finalize_data,
                                    void* finalize_hint) {
  return Basic(env, {finalize_cb}, [&] {
    const Finalizer later = {.callback = finalize_cb, .data = finalize_data, .hint = finalize_hint};
    Watch(env, {}, later, nullptr)->Collected();
    return napi_ok;
  });
}

napi_status napi_create_external(napi_env env, void* data, napi_finalize finalize_cb,
                                 void* finalize_hint, napi_value* result) {
  return Scripted(env, {result}, [&] {
    Reference* reference =
        Watch(env, {}, {.callback = finalize_cb, .data = data, .hint = finalize_hint}, nullptr);
    const v8::Local<v8::External> external = PointTo(env, reference);
    reference->Adopt(external);
    return Give(result, external);
  });
}

napi_status napi_get_value_external(napi_env env, napi_value value, void** result) {
  return Plain(env, {value, result}, [&] {
    const Reference* reference = Follow(ToLocal(value));
    return reference != nullptr ? Give(result, reference->data()) : napi_invalid_arg;
  });
}

napi_status napi_wrap(napi_env env, napi_value js_object, void* native_object,
                      napi_finalize finalize_cb, void* finalize_hint, napi_ref* result) {
  // Only a finalizer can tell when to delete the reference.
  return Scripted(env, {js_object, result == nullptr || finalize_cb != nullptr}, [&] {
    const auto object = ToLocal<v8::Object>(js_object);
    if (!ToLocal(js_object)->IsObject() || WrapOf(env, js_object) != nullptr) {
      return napi_invalid_arg;
    }
    Reference* reference =
        Watch(env, object, {.callback = finalize_cb, .data = native_object, .hint = finalize_hint},
              result);
    reference->value_points_here = true;
    return Succeeded(
        object->SetPrivate(env->context(), env->host.wrap_key(), PointTo(env, reference)));
  });
}

napi_status napi_unwrap(napi_env env, napi_value js_object, void** result) {
  return Scripted(env, {js_object, result}, [&] {
    const Reference* reference = WrapOf(env, js_object);
    return reference != nullptr ? Give(result, reference->data()) : napi_invalid_arg;
  });
}

napi_status napi_remove_wrap(napi_env env, napi_value js_object, void** result) {
  return Scripted(env, {js_object}, [&] {
    Reference* reference = WrapOf(env, js_object);
    if (reference == nullptr) return napi_invalid_arg;
    const auto object = ToLocal<v8::Object>(js_object);
    if (object->DeletePrivate(env->context(), env->host.wrap_key()).IsNothing()) {
      return napi_generic_failure;
    }
    Give(result, reference->data());
    reference->value_points_here = false;
    reference->Disarm();
    if (reference->owner() == Owner::kGyre) reference->Delete();
    return napi_ok;
  });
}

napi_status napi_type_tag_object(napi_env env, napi_value value, const napi_type_tag* type_tag) {
  return WithObject(env, value, {type_tag}, [&](v8::Local<v8::Object> object) {
    if (TagOf(env, object)) return napi_invalid_arg;
    if (Reference* external = Follow(object)) {
      external->type_tag = *type_tag;
      return napi_ok;
    }
    const std::array words = {type_tag->lower, type_tag->upper};
    v8::Local<v8::BigInt> tag;
    if (!v8::BigInt::NewFromWords(env->context(), 0, words.size(), words.data()).ToLocal(&tag)) {
      return napi_generic_failure;
    }
    return Succeeded(object->SetPrivate(env->context(), env->host.tag_key(), tag));
  });
}

napi_status napi_check_object_type_tag(napi_env env, napi_value value,
                                       const napi_type_tag* type_tag, bool* result) {
  return WithObject(env, value, {type_tag, result}, [&](v8::Local<v8::Object> object) {
    const std::optional<napi_type_tag> tag = TagOf(env, object);
    return Give(result, tag && tag->lower == type_tag->lower && tag->upper == type_tag->upper);
  });
}

napi_status napi_adjust_external_memory(napi_env env, int64_t change_in_bytes,
                                        int64_t* adjusted_value) {
  return Basic(env, {adjusted_value},
               [&] { return Give(adjusted_value, env->host.AdjustMemory(change_in_bytes)); });
}
