// binding('clone'): the two halves of a structured clone. What has no wire format is set aside as
// an attachment and written as its index, so that lib/ can put a copy in its place.

#include <v8-context.h>
#include <v8-date.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-value-serializer.h>
#include <v8-wasm.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/fixed_array.h"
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
using HostKeys = std::array<Local<v8::Symbol>, 2>;

class Packer final : public v8::ValueSerializer::Delegate {
 public:
  Packer(Isolate* isolate, HostKeys host_keys, Local<v8::Function> refuse)
      : isolate_(isolate), host_keys_(host_keys), refuse_(refuse), serializer_(isolate, this) {}

  v8::ValueSerializer& serializer() { return serializer_; }
  bool has_attachments() const { return !attachments_.empty(); }
  std::vector<Local<Object>> attachments() const {
    std::vector<Local<Object>> objects;
    objects.reserve(attachments_.size());
    for (const v8::Global<Object>& object : attachments_) objects.push_back(object.Get(isolate_));
    return objects;
  }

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
    attachments_.emplace_back(isolate_, object);
    return v8::Just<uint32_t>(attachments_.size() - 1);
  }

  Isolate* isolate_;
  HostKeys host_keys_;
  Local<v8::Function> refuse_;
  std::vector<v8::Global<Object>> attachments_;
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

using Wire = std::pair<Local<v8::ArrayBuffer>, std::vector<Local<Object>>>;

// An object that has one of the two keys is attached. `refuse` must throw. A short result that
// refers to nothing is given as Latin-1 text, which costs far less to make and move than a buffer.
std::variant<std::monostate, Local<v8::String>, Wire> Pack(
    Isolate* isolate, Local<Value> value, const std::optional<Buffers>& transferred,
    Local<v8::Symbol> clone_key, Local<v8::Symbol> transfer_key, Local<v8::Function> refuse) {
  constexpr size_t kLongestText = 16 * 1024;
  Packer packer(isolate, {clone_key, transfer_key}, refuse);
  v8::ValueSerializer& serializer = packer.serializer();
  for (uint32_t i = 0; transferred && i < transferred->size(); ++i) {
    serializer.TransferArrayBuffer(i, (*transferred)[i]);
  }
  serializer.WriteHeader();
  if (serializer.WriteValue(isolate->GetCurrentContext(), value).IsNothing()) return {};
  const auto [data, size] = serializer.Release();
  if (transferred || packer.has_attachments() || size > kLongestText) {
    return Wire(AdoptBuffer(isolate, {data, size}), packer.attachments());
  }
  const auto text =
      v8::String::NewFromOneByte(isolate, data, v8::NewStringType::kNormal, static_cast<int>(size))
          .ToLocalChecked();
  std::free(data);
  return text;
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

MaybeLocal<Value> UnpackText(Isolate* isolate, Local<v8::String> text,
                             std::optional<Local<Object>> realm) {
  absl::FixedArray<uint8_t> bytes(text->Length());
  text->WriteOneByteV2(isolate, 0, bytes.size(), bytes.data());
  return Unpack(isolate, {bytes.data(), bytes.size()}, {}, {}, realm);
}

bool IsDetachable(Local<v8::ArrayBuffer> buffer) {
  return buffer->IsDetachable() && !buffer->WasDetached();
}

MaybeLocal<Value> NewDate(Isolate* isolate, double time) {
  return v8::Date::New(isolate->GetCurrentContext(), time);
}

constexpr Binding kFunctions[] = {Bind<&Pack>("pack"), Bind<&Unpack>("unpack"),
                                  Bind<&UnpackText>("unpackText"),
                                  Bind<&IsDetachable>("isDetachable"), Bind<&NewDate>("newDate")};
const Facility kClone("clone", kFunctions);

}  // namespace
}  // namespace gyre
