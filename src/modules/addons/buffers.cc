// Node-API: array buffers, their views and Buffers.

#include <v8-array-buffer.h>
#include <v8-typed-array.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "src/modules/addons/env.h"

using namespace gyre::addons;  // NOLINT(google-build-using-namespace): the API is global.

namespace {

using Memory = v8::Local<v8::Value>;  // An ArrayBuffer or a SharedArrayBuffer.

bool IsMemory(Memory value) { return value->IsArrayBuffer() || value->IsSharedArrayBuffer(); }

size_t SizeOf(Memory memory) {
  return memory->IsArrayBuffer() ? memory.As<v8::ArrayBuffer>()->ByteLength()
                                 : memory.As<v8::SharedArrayBuffer>()->ByteLength();
}

bool Fits(Memory memory, size_t offset, size_t count, size_t element_size = 1) {
  return offset <= SizeOf(memory) && count <= (SizeOf(memory) - offset) / element_size;
}

template <typename View>
v8::Local<v8::Value> NewView(Memory memory, size_t offset, size_t length) {
  if (memory->IsArrayBuffer()) return View::New(memory.As<v8::ArrayBuffer>(), offset, length);
  return View::New(memory.As<v8::SharedArrayBuffer>(), offset, length);
}

struct ArrayKind {
  const char* name;
  size_t element_size;
  bool (v8::Value::*matches)() const;
  v8::Local<v8::Value> (*make)(Memory, size_t, size_t);
};

// In the order of napi_typedarray_type.
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads best as rows.
constexpr auto kArrayKinds = std::to_array<ArrayKind>({
    {"Int8Array", 1, &v8::Value::IsInt8Array, NewView<v8::Int8Array>},
    {"Uint8Array", 1, &v8::Value::IsUint8Array, NewView<v8::Uint8Array>},
    {"Uint8ClampedArray", 1, &v8::Value::IsUint8ClampedArray, NewView<v8::Uint8ClampedArray>},
    {"Int16Array", 2, &v8::Value::IsInt16Array, NewView<v8::Int16Array>},
    {"Uint16Array", 2, &v8::Value::IsUint16Array, NewView<v8::Uint16Array>},
    {"Int32Array", 4, &v8::Value::IsInt32Array, NewView<v8::Int32Array>},
    {"Uint32Array", 4, &v8::Value::IsUint32Array, NewView<v8::Uint32Array>},
    {"Float32Array", 4, &v8::Value::IsFloat32Array, NewView<v8::Float32Array>},
    {"Float64Array", 8, &v8::Value::IsFloat64Array, NewView<v8::Float64Array>},
    {"BigInt64Array", 8, &v8::Value::IsBigInt64Array, NewView<v8::BigInt64Array>},
    {"BigUint64Array", 8, &v8::Value::IsBigUint64Array, NewView<v8::BigUint64Array>},
    {"Float16Array", 2, &v8::Value::IsFloat16Array, NewView<v8::Float16Array>},
});
// NOLINTEND(modernize-use-designated-initializers)

napi_status Refuse(napi_env env, const char* code, const std::string& message,
                   napi_status status = napi_pending_exception) {
  napi_throw_range_error(env, code, message.c_str());
  return status;
}

napi_status RefuseSize(napi_env env) {
  return Refuse(env, nullptr, "Array buffer allocation failed");
}

// Asking for the buffer moves a small array's bytes off V8's heap, so that they stay put.
napi_status Describe(napi_value value, void** data, napi_value* arraybuffer, size_t* byte_offset) {
  const auto view = ToLocal<v8::ArrayBufferView>(value);
  if (data != nullptr) *data = static_cast<uint8_t*>(view->Buffer()->Data()) + view->ByteOffset();
  if (arraybuffer != nullptr) Give(arraybuffer, view->Buffer());
  return Give(byte_offset, view->ByteOffset());
}

napi_status MakeBuffer(napi_env env, napi_value memory, size_t offset, size_t length,
                       napi_value* result) {
  auto number = [&](size_t size) {
    return v8::Number::New(env->isolate, static_cast<double>(size));
  };
  return Give(result,
              env->host.Ask(Host::kMakeBuffer, {ToLocal(memory), number(offset), number(length)}));
}

}  // namespace

napi_status napi_is_arraybuffer(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsArrayBuffer);
}

napi_status node_api_is_sharedarraybuffer(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsSharedArrayBuffer);
}

napi_status napi_is_typedarray(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsTypedArray);
}

napi_status napi_is_dataview(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsDataView);
}

napi_status napi_is_buffer(napi_env env, napi_value value, bool* result) {
  return Is(env, value, result, &v8::Value::IsArrayBufferView);
}

napi_status napi_create_arraybuffer(napi_env env, size_t byte_length, void** data,
                                    napi_value* result) {
  return Scripted(env, {result}, [&] {
    v8::Local<v8::ArrayBuffer> buffer;
    if (byte_length > v8::ArrayBuffer::kMaxByteLength ||
        !v8::ArrayBuffer::MaybeNew(env->isolate, byte_length).ToLocal(&buffer)) {
      return RefuseSize(env);
    }
    Give(data, buffer->Data());
    return Give(result, buffer);
  });
}

napi_status node_api_create_sharedarraybuffer(napi_env env, size_t byte_length, void** data,
                                              napi_value* result) {
  return Scripted(env, {result}, [&] {
    v8::Local<v8::SharedArrayBuffer> buffer;
    if (byte_length > v8::ArrayBuffer::kMaxByteLength ||
        !v8::SharedArrayBuffer::MaybeNew(env->isolate, byte_length).ToLocal(&buffer)) {
      return RefuseSize(env);
    }
    Give(data, buffer->Data());
    return Give(result, buffer);
  });
}

napi_status napi_create_external_arraybuffer(napi_env env, void* external_data, size_t byte_length,
                                             napi_finalize finalize_cb, void* finalize_hint,
                                             napi_value* result) {
  return Scripted(env, {result}, [&] {
    if (byte_length > v8::ArrayBuffer::kMaxByteLength) return RefuseSize(env);
    auto loan = std::make_unique<Loan>(
        env, Finalizer{.callback = finalize_cb, .data = external_data, .hint = finalize_hint});
    if (external_data == nullptr) {
      const auto nothing = v8::ArrayBuffer::New(env->isolate, 0);
      Give(result, nothing);
      return Succeeded(nothing->Detach({}));
    }
    auto end_loan = [](void*, size_t, void* ended) { delete static_cast<Loan*>(ended); };
    const auto buffer = v8::ArrayBuffer::New(
        env->isolate,
        v8::ArrayBuffer::NewBackingStore(external_data, byte_length, end_loan, loan.release()));
    // The loan ends with this runtime, so no other may get the memory.
    env->host.Ask(Host::kMarkUntransferable, {buffer});
    return Give(result, buffer);
  });
}

napi_status node_api_create_external_sharedarraybuffer(napi_env env, void* external_data,
                                                       size_t byte_length,
                                                       node_api_noenv_finalize finalize_cb,
                                                       void* finalize_hint, napi_value* result) {
  using Release = std::pair<node_api_noenv_finalize, void*>;
  return Scripted(env, {result}, [&] {
    if (byte_length > v8::ArrayBuffer::kMaxByteLength) return RefuseSize(env);
    auto release = [](void* data, size_t, void* how) {
      const std::unique_ptr<Release> owner(static_cast<Release*>(how));
      if (owner->first != nullptr) owner->first(data, owner->second);
    };
    return Give(result, v8::SharedArrayBuffer::New(env->isolate,
                                                   v8::SharedArrayBuffer::NewBackingStore(
                                                       external_data, byte_length, release,
                                                       new Release(finalize_cb, finalize_hint))));
  });
}

napi_status napi_get_arraybuffer_info(napi_env env, napi_value arraybuffer, void** data,
                                      size_t* byte_length) {
  return Plain(env, {arraybuffer}, [&] {
    const Memory memory = ToLocal(arraybuffer);
    if (!IsMemory(memory)) return napi_invalid_arg;
    Give(data, memory->IsArrayBuffer() ? memory.As<v8::ArrayBuffer>()->Data()
                                       : memory.As<v8::SharedArrayBuffer>()->Data());
    return Give(byte_length, SizeOf(memory));
  });
}

napi_status napi_detach_arraybuffer(napi_env env, napi_value arraybuffer) {
  return Plain(env, {arraybuffer}, [&] {
    if (!ToLocal(arraybuffer)->IsArrayBuffer()) return napi_arraybuffer_expected;
    const auto buffer = ToLocal<v8::ArrayBuffer>(arraybuffer);
    const v8::TryCatch has_a_key(env->isolate);
    const bool detached = buffer->IsDetachable() && buffer->Detach({}).FromMaybe(false);
    return detached ? napi_ok : napi_detachable_arraybuffer_expected;
  });
}

napi_status napi_is_detached_arraybuffer(napi_env env, napi_value value, bool* result) {
  return Plain(env, {value, result}, [&] {
    return Give(result,
                ToLocal(value)->IsArrayBuffer() && ToLocal<v8::ArrayBuffer>(value)->WasDetached());
  });
}

napi_status napi_create_typedarray(napi_env env, napi_typedarray_type type, size_t length,
                                   napi_value arraybuffer, size_t byte_offset, napi_value* result) {
  return Scripted(env, {arraybuffer, result, static_cast<size_t>(type) < kArrayKinds.size()}, [&] {
    const Memory memory = ToLocal(arraybuffer);
    const ArrayKind& kind = kArrayKinds[type];
    if (!IsMemory(memory)) return napi_invalid_arg;
    if (byte_offset % kind.element_size != 0) {
      return Refuse(env, "ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT",
                    std::string("start offset of ") + kind.name + " should be a multiple of " +
                        std::to_string(kind.element_size),
                    napi_generic_failure);
    }
    if (!Fits(memory, byte_offset, length, kind.element_size)) {
      return Refuse(env, "ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length",
                    napi_generic_failure);
    }
    return Give(result, kind.make(memory, byte_offset, length));
  });
}

napi_status napi_get_typedarray_info(napi_env env, napi_value typedarray,
                                     napi_typedarray_type* type, size_t* length, void** data,
                                     napi_value* arraybuffer, size_t* byte_offset) {
  return Plain(env, {typedarray}, [&] {
    const auto* kind = std::ranges::find_if(kArrayKinds, [&](const ArrayKind& candidate) {
      return (*ToLocal(typedarray)->*candidate.matches)();
    });
    if (kind == kArrayKinds.end()) return napi_invalid_arg;
    Give(type, static_cast<napi_typedarray_type>(kind - kArrayKinds.begin()));
    Give(length, ToLocal<v8::TypedArray>(typedarray)->Length());
    return Describe(typedarray, data, arraybuffer, byte_offset);
  });
}

napi_status napi_create_dataview(napi_env env, size_t length, napi_value arraybuffer,
                                 size_t byte_offset, napi_value* result) {
  return Scripted(env, {arraybuffer, result}, [&] {
    const Memory memory = ToLocal(arraybuffer);
    if (!IsMemory(memory)) return napi_invalid_arg;
    if (!Fits(memory, byte_offset, length)) {
      return Refuse(env, "ERR_NAPI_INVALID_DATAVIEW_ARGS",
                    "byte_offset + byte_length should be less than or equal to the size in bytes "
                    "of the array passed in");
    }
    return Give(result, NewView<v8::DataView>(memory, byte_offset, length));
  });
}

napi_status napi_get_dataview_info(napi_env env, napi_value dataview, size_t* bytelength,
                                   void** data, napi_value* arraybuffer, size_t* byte_offset) {
  return Plain(env, {dataview}, [&] {
    if (!ToLocal(dataview)->IsDataView()) return napi_invalid_arg;
    Give(bytelength, ToLocal<v8::DataView>(dataview)->ByteLength());
    return Describe(dataview, data, arraybuffer, byte_offset);
  });
}

napi_status napi_create_buffer(napi_env env, size_t length, void** data, napi_value* result) {
  return Scripted(env, {result}, [&] {
    napi_value memory = nullptr;
    const napi_status status = napi_create_arraybuffer(env, length, data, &memory);
    return status == napi_ok ? MakeBuffer(env, memory, 0, length, result) : status;
  });
}

napi_status napi_create_buffer_copy(napi_env env, size_t length, const void* data,
                                    void** result_data, napi_value* result) {
  return Scripted(env, {data != nullptr || length == 0}, [&] {
    void* copy = nullptr;
    if (const napi_status status = napi_create_buffer(env, length, &copy, result);
        status != napi_ok) {
      return status;
    }
    if (length > 0) std::memcpy(copy, data, length);
    return Give(result_data, copy);
  });
}

napi_status napi_create_external_buffer(napi_env env, size_t length, void* data,
                                        napi_finalize finalize_cb, void* finalize_hint,
                                        napi_value* result) {
  return Scripted(env, {result}, [&] {
    napi_value memory = nullptr;
    const napi_status status =
        napi_create_external_arraybuffer(env, data, length, finalize_cb, finalize_hint, &memory);
    if (status != napi_ok) return status;
    if (data == nullptr) return napi_create_buffer(env, 0, nullptr, result);
    return MakeBuffer(env, memory, 0, length, result);
  });
}

napi_status node_api_create_buffer_from_arraybuffer(napi_env env, napi_value arraybuffer,
                                                    size_t byte_offset, size_t byte_length,
                                                    napi_value* result) {
  return Scripted(env, {arraybuffer, result}, [&] {
    if (!ToLocal(arraybuffer)->IsArrayBuffer()) return napi_invalid_arg;
    if (!Fits(ToLocal(arraybuffer), byte_offset, byte_length)) {
      return Refuse(env, "ERR_OUT_OF_RANGE", "The byte offset + length is out of range");
    }
    return MakeBuffer(env, arraybuffer, byte_offset, byte_length, result);
  });
}

napi_status napi_get_buffer_info(napi_env env, napi_value value, void** data, size_t* length) {
  return Plain(env, {value}, [&] {
    if (!ToLocal(value)->IsArrayBufferView()) return napi_invalid_arg;
    Give(length, ToLocal<v8::ArrayBufferView>(value)->ByteLength());
    return Describe(value, data, nullptr, nullptr);
  });
}
