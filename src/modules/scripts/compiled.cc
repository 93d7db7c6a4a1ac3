#include "src/modules/scripts/compiled.h"

#include <v8-template.h>

#include "src/runtime/runtime.h"

namespace gyre::scripts {

v8::Local<v8::Context> ContextOf(v8::Isolate* isolate, Realm realm) {
  return realm ? (*realm)->GetCreationContextChecked(isolate) : Runtime::From(isolate).context();
}

Host& Host::From(v8::Isolate* isolate) { return Runtime::From(isolate).State<Host>(); }

v8::MaybeLocal<v8::Object> Host::NewHolder() {
  if (holder_template_.IsEmpty()) {
    const v8::Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(isolate_);
    shape->SetInternalFieldCount(Compiled::kFieldCount);
    holder_template_.Reset(isolate_, shape);
  }
  return holder_template_.Get(isolate_)->NewInstance(Runtime::From(isolate_).context());
}

v8::MaybeLocal<v8::Object> Host::Hold(v8::Local<v8::UnboundScript> script) {
  v8::Local<v8::Object> object;
  if (!NewHolder().ToLocal(&object)) return {};
  Compiled(object).Set(Compiled::kUnbound, script);
  return object;
}

v8::MaybeLocal<v8::Object> Host::Hold(v8::Local<v8::Module> module, v8::Local<v8::Context> context,
                                      v8::Local<v8::Function> callback) {
  v8::Local<v8::Object> object;
  if (!NewHolder().ToLocal(&object)) return {};
  const Compiled holder(object);
  if (module->IsSourceTextModule())
    holder.Set(Compiled::kUnbound, module->GetUnboundModuleScript());
  holder.Set(Compiled::kModule, module);
  holder.Set(Compiled::kRealm, context->Global());
  holder.Set(Compiled::kCallback, callback);

  if (modules_.size() > 2 * size_after_pruning_) {
    std::erase_if(modules_, [](const auto& entry) { return entry.second.IsEmpty(); });
    size_after_pruning_ = modules_.size();
  }
  modules_.emplace(module->GetIdentityHash(), v8::Global<v8::Object>(isolate_, object))
      ->second.SetWeak();
  return object;
}

std::optional<CompiledModule> Host::Find(v8::Local<v8::Module> module) const {
  for (auto [entry, end] = modules_.equal_range(module->GetIdentityHash()); entry != end; ++entry) {
    if (entry->second.IsEmpty()) continue;
    const CompiledModule holder(entry->second.Get(isolate_));
    if (holder.module() == module) return holder;
  }
  bind::ThrowError(isolate_, "The module is no longer known");
  return std::nullopt;
}

v8::Local<v8::Object> AttributesToObject(v8::Isolate* isolate, v8::Local<v8::FixedArray> list,
                                         int stride) {
  v8::LocalVector<v8::Name> names(isolate);
  v8::LocalVector<v8::Value> values(isolate);
  for (int i = 0; i < list->Length(); i += stride) {
    names.push_back(list->Get(i).As<v8::Value>().As<v8::Name>());
    values.push_back(list->Get(i + 1).As<v8::Value>());
  }
  return v8::Object::New(isolate, v8::Null(isolate), names.data(), values.data(), names.size());
}

}  // namespace gyre::scripts
