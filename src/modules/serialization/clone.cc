// binding('clone'): the two halves of a structured clone. What has no wire format is set aside as
// an attachment and written as its index, so that lib/ can put a copy in its place.

#include <v8-context.h>
#include <v8-date.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-value-serializer.h>
#include <v8-wasm.h>

#include <optional>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/serialization/released.h"

namespace gyre {
namespace {

using v8::Isolate;
using v8::Local;
using v8::Maybe;
using v8::MaybeLocal;
using v8::Object;
using v8::Value;

using Buffers = std::vector<Local<v8::ArrayBuffer>>;

class Packer final : public v8::ValueSerializer::Delegate {
 public:
  Packer(Isolate* isolate, std::vector<Local<v8::Symbol>> host_keys, Local<v8::Function> refuse)
      : isolate_(isolate),
        host_keys_(std::move(host_keys)),
        refuse_(refuse),
        attachments_(v8::Array::New(isolate)),
        serializer_(isolate, this) {}

  v8::ValueSerializer& serializer() { return serializer_; }
  Local<v8::Array> attachments() const { return attachments_; }

 private:
  void ThrowDataCloneError(Local<v8::String> message) override {
    Local<Value> argument = message;
    std::ignore = refuse_->Call(isolate_->GetCurrentContext(), refuse_, 1, &argument);
  }

  bool HasCustomHostObject(Isolate* /*isolate*/) override { return true; }

  Maybe<bool> IsHostObject(Isolate* isolate, Local<Object> object) override {
    for (const Local<v8::Symbol> key : host_keys_) {
      const Maybe<bool> has = object->Has(isolate->GetCurrentContext(), key);
      if (has.FromMaybe(true)) return has;
    }
    return v8::Just(false);
  }

  Maybe<bool> WriteHostObject(Isolate* /*isolate*/, Local<Object> object) override {
    uint32_t index = 0;
    if (!Attach(object).To(&index)) return v8::Nothing<bool>();
    serializer_.WriteUint32(index);
    return v8::Just(true);
  }

  Maybe<uint32_t> GetSharedArrayBufferId(Isolate* isolate,
                                         Local<v8::SharedArrayBuffer> buffer) override {
    return Attach(v8::SharedArrayBuffer::New(isolate, buffer->GetBackingStore()));
  }

  Maybe<uint32_t> GetWasmModuleTransferId(Isolate* isolate,
                                          Local<v8::WasmModuleObject> module) override {
    Local<v8::WasmModuleObject> copy;
    if (!v8::WasmModuleObject::FromCompiledModule(isolate, module->GetCompiledModule())
             .ToLocal(&copy)) {
      return v8::Nothing<uint32_t>();
    }
    return Attach(copy);
  }

  Maybe<uint32_t> Attach(Local<Object> object) {
    const uint32_t index = attachments_->Length();
    if (attachments_->CreateDataProperty(isolate_->GetCurrentContext(), index, object)
            .IsNothing()) {
      return v8::Nothing<uint32_t>();
    }
    return v8::Just(index);
  }

  Isolate* isolate_;
  std::vector<Local<v8::Symbol>> host_keys_;
  Local<v8::Function> refuse_;
  Local<v8::Array> attachments_;
  v8::ValueSerializer serializer_;
};

class Unpacker final : public v8::ValueDeserializer::Delegate {
 public:
  Unpacker(Isolate* isolate, Bytes bytes, std::vector<Local<Object>> attachments)
      : attachments_(std::move(attachments)),
        deserializer_(isolate, bytes.data(), bytes.size(), this) {}

  v8::ValueDeserializer& deserializer() { return deserializer_; }

 private:
  MaybeLocal<Object> ReadHostObject(Isolate* /*isolate*/) override {
    uint32_t index = 0;
    if (!deserializer_.ReadUint32(&index)) return {};
    return Attachment<Object>(index, &Value::IsObject);
  }

  MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(Isolate* /*isolate*/,
                                                               uint32_t index) override {
    return Attachment<v8::SharedArrayBuffer>(index, &Value::IsSharedArrayBuffer);
  }

  MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(Isolate* /*isolate*/,
                                                       uint32_t index) override {
    return Attachment<v8::WasmModuleObject>(index, &Value::IsWasmModuleObject);
  }

  // Checked, because a script's patches to the built-ins can change what lib/ passes.
  template <typename T>
  MaybeLocal<T> Attachment(uint32_t index, bool (Value::*is_expected)() const) const {
    if (index >= attachments_.size() || !((*attachments_[index])->*is_expected)()) return {};
    return attachments_[index].As<T>();
  }

  std::vector<Local<Object>> attachments_;
  v8::ValueDeserializer deserializer_;
};

// An object that has one of `host_keys` is attached. `refuse` must throw.
std::optional<std::pair<Local<v8::ArrayBuffer>, Local<v8::Array>>> Pack(
    Isolate* isolate, Local<Value> value, const Buffers& transferred,
    std::vector<Local<v8::Symbol>> host_keys, Local<v8::Function> refuse) {
  Packer packer(isolate, std::move(host_keys), refuse);
  v8::ValueSerializer& serializer = packer.serializer();
  for (uint32_t i = 0; i < transferred.size(); ++i) {
    serializer.TransferArrayBuffer(i, transferred[i]);
  }
  serializer.WriteHeader();
  if (serializer.WriteValue(isolate->GetCurrentContext(), value).IsNothing()) return std::nullopt;
  return std::pair(ReleaseBuffer(isolate, serializer), packer.attachments());
}

// The copy is made in the context that made `realm`, if that is given.
MaybeLocal<Value> Unpack(Isolate* isolate, Bytes bytes, const Buffers& transferred,
                         std::vector<Local<Object>> attachments,
                         std::optional<Local<Object>> realm) {
  Local<v8::Context> context = isolate->GetCurrentContext();
  if (realm) context = (*realm)->GetCreationContext(isolate).FromMaybe(context);
  const v8::Context::Scope scope(context);
  Unpacker unpacker(isolate, bytes, std::move(attachments));
  v8::ValueDeserializer& deserializer = unpacker.deserializer();
  for (uint32_t i = 0; i < transferred.size(); ++i) {
    deserializer.TransferArrayBuffer(i, transferred[i]);
  }
  if (deserializer.ReadHeader(context).IsNothing()) return {};
  return deserializer.ReadValue(context);
}

bool IsDetachable(Local<v8::ArrayBuffer> buffer) {
  return buffer->IsDetachable() && !buffer->WasDetached();
}

MaybeLocal<Value> NewDate(Isolate* isolate, double time) {
  return v8::Date::New(isolate->GetCurrentContext(), time);
}

constexpr Binding kFunctions[] = {Bind<&Pack>("pack"), Bind<&Unpack>("unpack"),
                                  Bind<&IsDetachable>("isDetachable"), Bind<&NewDate>("newDate")};
const Facility kClone("clone", kFunctions);

}  // namespace
}  // namespace gyre
