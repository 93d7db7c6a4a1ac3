#include "src/runtime/callback.h"

namespace gyre {

Callback::Callback(Runtime& runtime, v8::Local<v8::Function> function)
    : runtime_(&runtime), function_(runtime.isolate(), function) {
  v8::Isolate* isolate = runtime.isolate();
  const auto async_context = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
  if (!async_context->IsUndefined()) async_context_.Reset(isolate, async_context);
}

Callback::Callback(Callback&& other) noexcept
    : runtime_(other.runtime_),
      function_(std::move(other.function_)),
      async_context_(std::move(other.async_context_)),
      id_(std::exchange(other.id_, 0)) {}

Callback& Callback::operator=(Callback&& other) noexcept {
  Drop();
  runtime_ = other.runtime_;
  function_ = std::move(other.function_);
  async_context_ = std::move(other.async_context_);
  id_ = std::exchange(other.id_, 0);
  return *this;
}

Callback::~Callback() { Drop(); }

void Callback::Drop() {
  if (id_ != 0) runtime_->loop().Notify(&loop::Observer::Dropped, std::exchange(id_, 0));
}

void Callback::Announce(loop::Queue queue, std::string_view operation) {
  if (!runtime_->loop().observed()) return;
  Drop();
  const v8::HandleScope scope(runtime_->isolate());
  id_ = runtime_->Announce({.queue = queue, .operation = operation},
                           function_.Get(runtime_->isolate()));
}

void Callback::Enter(std::string_view event, std::span<v8::Local<v8::Value>> arguments) const {
  v8::Isolate* isolate = runtime_->isolate();
  v8::Local<v8::Value> async_context = v8::Undefined(isolate);
  if (!async_context_.IsEmpty()) async_context = async_context_.Get(isolate);
  if (runtime_->loop().observed()) runtime_->NoteEntered(id_, event);
  runtime_->Enter(function_.Get(isolate), async_context, arguments);
}

}  // namespace gyre
