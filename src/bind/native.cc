#include "src/bind/native.h"

#include <v8-context.h>
#include <v8-template.h>

namespace gyre::bind {
namespace {

constexpr uint32_t kRegistrySlot = 1;
// Only the first is used. V8's own objects have at most two, so the count tells ours apart.
constexpr int kFieldCount = 3;
constexpr v8::EmbedderDataTypeTag kTag = v8::kEmbedderDataTypeTagDefault;

}  // namespace

void NativeBase::Pin() {
  if (pins_++ == 0 && !object_.IsEmpty()) object_.ClearWeak();
}

void NativeBase::Unpin() {
  if (--pins_ == 0 && !object_.IsEmpty()) MakeWeak();
}

void NativeBase::MakeWeak() {
  auto collected = [](const v8::WeakCallbackInfo<NativeBase>& info) { delete info.GetParameter(); };
  object_.SetWeak<NativeBase>(this, collected, v8::WeakCallbackType::kParameter);
}

NativeRegistry::NativeRegistry(v8::Isolate* isolate) { isolate->SetData(kRegistrySlot, this); }

NativeRegistry::~NativeRegistry() {
  while (!natives_.empty()) delete &natives_.front();
}

MaybeValue NativeRegistry::Wrap(v8::Isolate* isolate, std::unique_ptr<NativeBase> native) {
  if (native == nullptr) return v8::Undefined(isolate);
  auto& registry = *static_cast<NativeRegistry*>(isolate->GetData(kRegistrySlot));
  if (registry.template_.IsEmpty()) {
    const v8::Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(isolate);
    shape->SetInternalFieldCount(kFieldCount);
    registry.template_.Reset(isolate, shape);
  }
  // Owned by the registry even if no object can be made: a handle may already point at it.
  NativeBase& owned = *native.release();
  registry.natives_.Append(owned);
  v8::Local<v8::Object> object;
  if (!registry.template_.Get(isolate)
           ->NewInstance(isolate->GetCurrentContext())
           .ToLocal(&object)) {
    return {};
  }
  object->SetAlignedPointerInInternalField(0, &owned, kTag);
  owned.object_.Reset(isolate, object);
  if (owned.pins_ == 0) owned.MakeWeak();
  return object;
}

NativeBase* NativeRegistry::Unwrap(v8::Local<v8::Value> value, const void* type) {
  if (!value->IsObject()) return nullptr;
  const v8::Local<v8::Object> object = value.As<v8::Object>();
  if (object->InternalFieldCount() != kFieldCount) return nullptr;
  auto* native = static_cast<NativeBase*>(object->GetAlignedPointerFromInternalField(0, kTag));
  return native->type_ == type ? native : nullptr;
}

}  // namespace gyre::bind
