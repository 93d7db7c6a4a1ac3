#include "src/bind/lazy_property.h"

#include <v8-context.h>
#include <v8-function.h>
#include <v8-isolate.h>

namespace gyre::bind {

void LoadLazyProperty(v8::Local<v8::Name> /*name*/,
                      const v8::PropertyCallbackInfo<v8::Value>& info) {
  v8::Isolate* isolate = info.GetIsolate();
  const v8::Local<v8::Context> context = info.HolderV2()->GetCreationContextChecked(isolate);
  const auto load = context->GetEmbedderData(kLazyLoaderSlot).As<v8::Function>();
  v8::Local<v8::Value> number = info.Data();
  v8::Local<v8::Value> value;
  if (load->Call(context, v8::Undefined(isolate), 1, &number).ToLocal(&value)) {
    info.GetReturnValue().Set(value);
  }
}

}  // namespace gyre::bind
