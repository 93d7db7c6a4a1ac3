// binding('wire'): V8's serialization format, piece by piece, for node:v8. The hooks of a call are
// passed with it, so that a native object never keeps its JavaScript owner alive.

#include <v8-function.h>
#include <v8-value-serializer.h>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/serialization/released.h"

namespace gyre {
namespace {

using v8::Function;
using v8::Isolate;
using v8::Local;
using v8::Maybe;
using v8::MaybeLocal;
using v8::Object;
using v8::Value;

constexpr int kHalfBits = 32;

MaybeLocal<Value> CallHook(Local<Function> hook, Local<Value> argument) {
  return hook->Call(Isolate::GetCurrent()->GetCurrentContext(), hook, 1, &argument);
}

struct WriteHooks {
  Local<Function> refuse;  // Must throw.
  Local<Function> write_host_object;
  Local<Function> shared_buffer_id;
};

class Writer final : public Native<Writer>, public v8::ValueSerializer::Delegate {
 public:
  explicit Writer(Isolate* isolate) : serializer_(isolate, this) {}

  v8::ValueSerializer& serializer() { return serializer_; }

  void Write(Isolate* isolate, Local<Value> value, const WriteHooks& hooks) {
    const WriteHooks* outer = std::exchange(hooks_, &hooks);
    std::ignore = serializer_.WriteValue(isolate->GetCurrentContext(), value);
    hooks_ = outer;
  }

 private:
  void ThrowDataCloneError(Local<v8::String> message) override {
    std::ignore = CallHook(hooks_->refuse, message);
  }

  Maybe<bool> WriteHostObject(Isolate* /*isolate*/, Local<Object> object) override {
    if (CallHook(hooks_->write_host_object, object).IsEmpty()) return v8::Nothing<bool>();
    return v8::Just(true);
  }

  Maybe<uint32_t> GetSharedArrayBufferId(Isolate* isolate,
                                         Local<v8::SharedArrayBuffer> buffer) override {
    Local<Value> id;
    if (!CallHook(hooks_->shared_buffer_id, buffer).ToLocal(&id)) return v8::Nothing<uint32_t>();
    return id->Uint32Value(isolate->GetCurrentContext());
  }

  v8::ValueSerializer serializer_;
  const WriteHooks* hooks_ = nullptr;
};

class Reader final : public Native<Reader>, public v8::ValueDeserializer::Delegate {
 public:
  // Takes a copy, because a script could shrink its buffer between two reads.
  Reader(Isolate* isolate, Bytes bytes)
      : bytes_(bytes.begin(), bytes.end()),
        deserializer_(isolate, bytes_.data(), bytes_.size(), this) {}

  v8::ValueDeserializer& deserializer() { return deserializer_; }
  size_t OffsetOf(const void* data) const {
    return static_cast<const uint8_t*>(data) - bytes_.data();
  }

  MaybeLocal<Value> Read(Isolate* isolate, Local<Function> read_object) {
    const Local<Function> outer = std::exchange(read_object_, read_object);
    const MaybeLocal<Value> value = deserializer_.ReadValue(isolate->GetCurrentContext());
    read_object_ = outer;
    return value;
  }

 private:
  // V8 forbids running scripts while it reads.
  Local<Value> Ask(Isolate* isolate, Local<Value> shared_buffer_id) {
    const Isolate::AllowJavascriptExecutionScope allow(isolate);
    return CallHook(read_object_, shared_buffer_id).FromMaybe(Local<Value>());
  }

  MaybeLocal<Object> ReadHostObject(Isolate* isolate) override {
    const Local<Value> object = Ask(isolate, v8::Undefined(isolate));
    if (object.IsEmpty() || !object->IsObject()) return {};
    return object.As<Object>();
  }

  MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(Isolate* isolate,
                                                               uint32_t id) override {
    const Local<Value> buffer = Ask(isolate, v8::Integer::NewFromUnsigned(isolate, id));
    if (buffer.IsEmpty() || !buffer->IsSharedArrayBuffer()) return {};
    return buffer.As<v8::SharedArrayBuffer>();
  }

  std::vector<uint8_t> bytes_;
  v8::ValueDeserializer deserializer_;
  Local<Function> read_object_;
};

std::unique_ptr<Writer> NewWriter(Isolate* isolate) { return std::make_unique<Writer>(isolate); }
void WriteHeader(Writer& writer) { writer.serializer().WriteHeader(); }
void WriteUint32(Writer& writer, uint32_t value) { writer.serializer().WriteUint32(value); }
void WriteDouble(Writer& writer, double value) { writer.serializer().WriteDouble(value); }

void WriteUint64(Writer& writer, uint32_t high, uint32_t low) {
  writer.serializer().WriteUint64((uint64_t{high} << kHalfBits) | low);
}

void WriteBytes(Writer& writer, Bytes bytes) {
  writer.serializer().WriteRawBytes(bytes.data(), bytes.size());
}

void WriteValue(Isolate* isolate, Writer& writer, Local<Value> value, Local<Function> refuse,
                Local<Function> write_host_object, Local<Function> shared_buffer_id) {
  writer.Write(isolate, value,
               {.refuse = refuse,
                .write_host_object = write_host_object,
                .shared_buffer_id = shared_buffer_id});
}

void WriteBufferAsId(Writer& writer, uint32_t id, Local<v8::ArrayBuffer> buffer) {
  writer.serializer().TransferArrayBuffer(id, buffer);
}

void WriteViewsAsHostObjects(Writer& writer, bool enabled) {
  writer.serializer().SetTreatArrayBufferViewsAsHostObjects(enabled);
}

Local<v8::ArrayBuffer> Release(Isolate* isolate, Writer& writer) {
  return AdoptBuffer(isolate, writer.serializer().Release());
}

std::unique_ptr<Reader> NewReader(Isolate* isolate, Bytes bytes) {
  return std::make_unique<Reader>(isolate, bytes);
}

void ReadHeader(Isolate* isolate, Reader& reader) {
  std::ignore = reader.deserializer().ReadHeader(isolate->GetCurrentContext());
}

uint32_t Version(Reader& reader) { return reader.deserializer().GetWireFormatVersion(); }

std::optional<uint32_t> ReadUint32(Reader& reader) {
  uint32_t value = 0;
  return reader.deserializer().ReadUint32(&value) ? std::optional(value) : std::nullopt;
}

std::optional<std::pair<uint32_t, uint32_t>> ReadUint64(Reader& reader) {
  uint64_t value = 0;
  if (!reader.deserializer().ReadUint64(&value)) return std::nullopt;
  return std::pair(static_cast<uint32_t>(value >> kHalfBits), static_cast<uint32_t>(value));
}

std::optional<double> ReadDouble(Reader& reader) {
  double value = 0;
  return reader.deserializer().ReadDouble(&value) ? std::optional(value) : std::nullopt;
}

// Returns the offset at which the bytes start.
std::optional<size_t> SkipBytes(Reader& reader, size_t length) {
  const void* data = nullptr;
  if (!reader.deserializer().ReadRawBytes(length, &data)) return std::nullopt;
  return reader.OffsetOf(data);
}

MaybeLocal<Value> ReadValue(Isolate* isolate, Reader& reader, Local<Function> read_object) {
  return reader.Read(isolate, read_object);
}

void ReadIdAsBuffer(Reader& reader, uint32_t id, Local<v8::ArrayBuffer> buffer) {
  reader.deserializer().TransferArrayBuffer(id, buffer);
}

constexpr Binding kFunctions[] = {
    Bind<&NewWriter>("newWriter"),
    Bind<&WriteHeader>("writeHeader"),
    Bind<&WriteUint32>("writeUint32"),
    Bind<&WriteUint64>("writeUint64"),
    Bind<&WriteDouble>("writeDouble"),
    Bind<&WriteBytes>("writeBytes"),
    Bind<&WriteValue>("writeValue"),
    Bind<&WriteBufferAsId>("writeBufferAsId"),
    Bind<&WriteViewsAsHostObjects>("writeViewsAsHostObjects"),
    Bind<&Release>("release"),
    Bind<&NewReader>("newReader"),
    Bind<&ReadHeader>("readHeader"),
    Bind<&Version>("version"),
    Bind<&ReadUint32>("readUint32"),
    Bind<&ReadUint64>("readUint64"),
    Bind<&ReadDouble>("readDouble"),
    Bind<&SkipBytes>("skipBytes"),
    Bind<&ReadValue>("readValue"),
    Bind<&ReadIdAsBuffer>("readIdAsBuffer"),
};
const Facility kWire("wire", kFunctions);

}  // namespace
}  // namespace gyre
