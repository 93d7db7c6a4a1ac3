// Compiled scripts and modules as JavaScript holds them, and the way back from one of V8's modules
// to its holder. They are plain objects with internal fields and no C++ part, so the collector sees
// through the cycles that importers and callbacks make. Isolate thread only.

#ifndef GYRE_SRC_MODULES_SCRIPTS_COMPILED_H_
#define GYRE_SRC_MODULES_SCRIPTS_COMPILED_H_

#include <v8-context.h>
#include <v8-function.h>
#include <v8-script.h>

#include <map>
#include <optional>

#include "src/bind/convert.h"

namespace gyre::scripts {

// A context, which JavaScript names by its global object. Nothing means the main context.
using Realm = std::optional<v8::Local<v8::Object>>;
v8::Local<v8::Context> ContextOf(v8::Isolate* isolate, Realm realm);

class Compiled {
 public:
  enum Field : uint8_t {
    kUnbound,       // An UnboundScript or UnboundModuleScript. A synthetic module has none.
    kModule,        // This and the rest are for modules only.
    kRealm,         // The global object of the module's context.
    kCallback,      // Fills import.meta, or evaluates a synthetic module.
    kDependencies,  // An array with what each request is linked to.
    kFieldCount
  };

  explicit Compiled(v8::Local<v8::Object> object) : object_(object) {}

  v8::Local<v8::Object> object() const { return object_; }
  v8::Local<v8::Data> Get(Field field) const { return object_->GetInternalField(field); }
  void Set(Field field, v8::Local<v8::Data> value) const {
    object_->SetInternalField(field, value);
  }
  bool is_module() const { return Get(kModule)->IsModule(); }

 private:
  v8::Local<v8::Object> object_;
};

class CompiledModule : public Compiled {
 public:
  using Compiled::Compiled;

  v8::Local<v8::Module> module() const { return Get(kModule).As<v8::Module>(); }
  v8::Local<v8::Context> context(v8::Isolate* isolate) const {
    return ContextOf(isolate, Get(kRealm).As<v8::Value>().As<v8::Object>());
  }
  v8::Local<v8::Function> callback() const {
    return Get(kCallback).As<v8::Value>().As<v8::Function>();
  }
};

// What V8's callbacks, which carry no data of ours, need to find. One for each runtime.
class Host {
 public:
  static Host& From(v8::Isolate* isolate);

  // Both are empty if they have thrown.
  v8::MaybeLocal<v8::Object> Hold(v8::Local<v8::UnboundScript> script);
  v8::MaybeLocal<v8::Object> Hold(v8::Local<v8::Module> module, v8::Local<v8::Context> context,
                                  v8::Local<v8::Function> callback);

  // Throws if the holder has been collected.
  std::optional<CompiledModule> Find(v8::Local<v8::Module> module) const;

  v8::Local<v8::Function> import_handler() const { return import_handler_.Get(isolate_); }
  void set_import_handler(v8::Local<v8::Function> handler) {
    import_handler_.Reset(isolate_, handler);
  }

 private:
  v8::MaybeLocal<v8::Object> NewHolder();

  v8::Isolate* isolate_ = v8::Isolate::GetCurrent();
  v8::Global<v8::ObjectTemplate> holder_template_;
  v8::Global<v8::Function> import_handler_;
  // Weak, by the module's identity hash. Collected entries go each time the table has doubled.
  std::multimap<int, v8::Global<v8::Object>> modules_;
  size_t size_after_pruning_ = 0;
};

// Import attributes as an object with no prototype. V8 lists each in `stride` elements.
v8::Local<v8::Object> AttributesToObject(v8::Isolate* isolate, v8::Local<v8::FixedArray> list,
                                         int stride);

}  // namespace gyre::scripts

namespace gyre::bind {

template <std::derived_from<scripts::Compiled> T>
struct FromJs<T> {
  static std::optional<T> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    if (!value->IsObject()) return std::nullopt;
    const v8::Local<v8::Object> object = value.As<v8::Object>();
    if (object->InternalFieldCount() != scripts::Compiled::kFieldCount) return std::nullopt;
    const T compiled(object);
    if (std::same_as<T, scripts::CompiledModule> && !compiled.is_module()) return std::nullopt;
    return compiled;
  }
};

}  // namespace gyre::bind

#endif  // GYRE_SRC_MODULES_SCRIPTS_COMPILED_H_
