#include "src/modules/threads/cargo.h"

#include <algorithm>
#include <cstring>

namespace gyre::threads {
namespace {

using bind::MaybeValue;
using v8::Isolate;
using v8::Local;

// A program's own nesting is inside the serialized bytes, so real trees are shallow.
constexpr int kDeepest = 200;
constexpr size_t kUsualItems = 8;

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <typename T>
MaybeValue AsValue(v8::MaybeLocal<T> value) {
  return value.FromMaybe(Local<T>());
}

}  // namespace

std::optional<Cargo> Cargo::Load(Isolate* isolate, Local<v8::Value> value) {
  Cargo cargo;
  if (cargo.Fill(isolate, value, 0)) return cargo;
  if (!isolate->IsExecutionTerminating()) {
    bind::ThrowTypeError(isolate, "This value cannot be sent to another thread");
  }
  return std::nullopt;
}

bool Cargo::Fill(Isolate* isolate, Local<v8::Value> value, int depth) {
  if (value->IsNumber()) {
    value_ = value.As<v8::Number>()->Value();
  } else if (value->IsString()) {
    const v8::String::ValueView text(isolate, value.As<v8::String>());
    if (text.is_one_byte()) {
      value_.emplace<std::string>(reinterpret_cast<const char*>(text.data8()), text.length());
    } else {
      value_.emplace<std::u16string>(reinterpret_cast<const char16_t*>(text.data16()),
                                     text.length());
    }
  } else if (value->IsArray()) {
    const Local<v8::Array> array = value.As<v8::Array>();
    auto& items = value_.emplace<std::vector<Cargo>>();
    items.reserve(std::min<size_t>(array->Length(), kUsualItems));
    for (uint32_t i = 0; i < array->Length(); ++i) {
      Local<v8::Value> item;
      if (depth == kDeepest || !array->Get(isolate->GetCurrentContext(), i).ToLocal(&item) ||
          !items.emplace_back().Fill(isolate, item, depth + 1)) {
        return false;
      }
    }
  } else if (value->IsArrayBuffer()) {
    const Local<v8::ArrayBuffer> buffer = value.As<v8::ArrayBuffer>();
    if (!buffer->IsDetachable()) return false;
    value_ = buffer->GetBackingStore();
    return buffer->Detach({}).IsJust();
  } else if (value->IsBoolean()) {
    value_ = value->IsTrue();
  } else if (value->IsNull()) {
    value_ = nullptr;
  } else if (value->IsSharedArrayBuffer()) {
    value_ = value.As<v8::SharedArrayBuffer>()->GetBackingStore();
  } else if (value->IsWasmModuleObject()) {
    value_ = std::make_shared<v8::CompiledWasmModule>(
        value.As<v8::WasmModuleObject>()->GetCompiledModule());
  } else if (const auto parcel = bind::FromJs<Parcel*>::Convert(isolate, value)) {
    value_ = (*parcel)->Empty();
  } else {
    return value->IsUndefined();
  }
  return true;
}

MaybeValue Cargo::Unload(Isolate* isolate) && {
  constexpr auto kNormal = v8::NewStringType::kNormal;
  const Overloaded unload = {
      [=](std::nullptr_t& /*null*/) -> MaybeValue { return v8::Null(isolate); },
      [=](std::string& text) {
        return AsValue(v8::String::NewFromOneByte(isolate, reinterpret_cast<uint8_t*>(text.data()),
                                                  kNormal, static_cast<int>(text.size())));
      },
      [=](std::u16string& text) {
        return AsValue(v8::String::NewFromTwoByte(isolate, reinterpret_cast<uint16_t*>(text.data()),
                                                  kNormal, static_cast<int>(text.size())));
      },
      [=](Store& store) -> MaybeValue {
        if (store->IsShared()) return v8::SharedArrayBuffer::New(isolate, std::move(store));
        return v8::ArrayBuffer::New(isolate, std::move(store));
      },
      [=](Module& module) {
        return AsValue(v8::WasmModuleObject::FromCompiledModule(isolate, *module));
      },
      [=](std::unique_ptr<Freight>& freight) {
        return bind::ToValue(isolate, std::make_unique<Parcel>(std::move(freight)));
      },
      [=](auto& plain) { return bind::ToValue(isolate, std::move(plain)); }};
  return std::visit(unload, value_);
}

Cargo Cargo::Copy(Isolate* isolate) const {
  const Overloaded copy = {[=](const Store& store) -> Value {
                             if (store->IsShared()) return store;
                             Store twin =
                                 v8::ArrayBuffer::NewBackingStore(isolate, store->ByteLength());
                             if (twin->ByteLength() > 0)
                               std::memcpy(twin->Data(), store->Data(), twin->ByteLength());
                             return twin;
                           },
                           [=](const std::vector<Cargo>& items) -> Value {
                             std::vector<Cargo> twins;
                             twins.reserve(items.size());
                             for (const Cargo& item : items) twins.push_back(item.Copy(isolate));
                             return twins;
                           },
                           [](const std::unique_ptr<Freight>& /*freight*/) -> Value { return {}; },
                           [](const auto& plain) -> Value { return plain; }};
  Cargo twin;
  twin.value_ = std::visit(copy, value_);
  return twin;
}

}  // namespace gyre::threads
