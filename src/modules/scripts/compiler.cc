// Compiles the program's own code: functions, scripts and modules, with or without a code cache.

#include <v8-exception.h>
#include <v8-promise.h>
#include <zlib.h>

#include <cstring>

#include "src/bind/bind.h"
#include "src/modules/scripts/compiled.h"
#include "src/runtime/runtime.h"
#include "src/runtime/throw_location.h"

namespace gyre::scripts {
namespace {

using Compiler = v8::ScriptCompiler;

uint32_t ChecksumBytes(const void* data, size_t size) {
  return static_cast<uint32_t>(crc32_z(0, static_cast<const Bytef*>(data), size));
}

uint32_t Checksum(v8::Isolate* isolate, v8::Local<v8::String> text) {
  const v8::String::ValueView view(isolate, text);
  return view.is_one_byte() ? ChecksumBytes(view.data8(), view.length())
                            : ChecksumBytes(view.data16(), view.length() * sizeof(uint16_t));
}

// Ends each code cache. V8 checks only the source's length, and crashes on a damaged cache.
struct Seal {
  uint32_t code;
  uint32_t source;
  bool operator==(const Seal&) const = default;
};

// Null unless `sealed` is an intact cache of `source`.
std::unique_ptr<Compiler::CachedData> Unseal(v8::Isolate* isolate, Bytes sealed,
                                             v8::Local<v8::String> source) {
  if (sealed.size() <= sizeof(Seal) || !std::in_range<int>(sealed.size())) return nullptr;
  const size_t size = sealed.size() - sizeof(Seal);
  Seal seal{};
  std::memcpy(&seal, sealed.data() + size, sizeof(seal));
  const Seal expected{.code = ChecksumBytes(sealed.data(), size),
                      .source = Checksum(isolate, source)};
  if (seal != expected) return nullptr;
  return std::make_unique<Compiler::CachedData>(sealed.data(), static_cast<int>(size));
}

// One compilation of a SourceUnit (lib/types/compiler.d.ts), to which it writes its findings.
class Compilation {
 public:
  Compilation(v8::Isolate* isolate, v8::Local<v8::Object> unit, bool is_module)
      : isolate_(isolate), unit_(unit) {
    const auto text = Read<v8::Local<v8::String>>("source");
    const auto filename = Read<v8::Local<v8::String>>("filename");
    const auto referrer = Read<v8::Local<v8::Value>>("referrer");
    const auto line = Read<int>("lineOffset");
    const auto column = Read<int>("columnOffset");
    const auto cache = Read<std::optional<Bytes>>("cachedData");
    if (!text || !filename || !referrer || (*referrer)->IsObject() || !line || !column || !cache) {
      bind::ThrowTypeError(isolate, "Not a source unit");
      return;
    }
    const v8::Local<v8::PrimitiveArray> host_options = v8::PrimitiveArray::New(isolate, 1);
    host_options->Set(isolate, 0, referrer->As<v8::Primitive>());
    const v8::ScriptOrigin origin(*filename, *line, *column, /*is_shared_cross_origin=*/true,
                                  /*script_id=*/-1, /*source_map_url=*/{}, /*is_opaque=*/false,
                                  /*is_wasm=*/false, is_module, host_options);
    offered_cache_ = cache->has_value();
    source_.emplace(*text, origin, *cache ? Unseal(isolate, **cache, *text).release() : nullptr);
  }

  // Null if the constructor threw.
  Compiler::Source* source() { return source_ ? &*source_ : nullptr; }

  Compiler::CompileOptions options() const {
    return cache() != nullptr ? Compiler::kConsumeCodeCache : Compiler::kNoCompileOptions;
  }

  bool Report(v8::Local<v8::Value> source_map_url) const {
    if (const loop::Loop& loop = Runtime::From(isolate_).loop(); loop.observed()) {
      const bool has_map = !source_map_url.IsEmpty() && source_map_url->IsString();
      loop.Notify(&loop::Observer::ScriptCompiled,
                  Read<std::string>("filename").value_or(std::string()),
                  has_map ? bind::ToUtf8(isolate_, source_map_url.As<v8::String>()) : "");
    }
    const bool rejected = cache() == nullptr || cache()->rejected;
    return (source_map_url.IsEmpty() || Write("sourceMapURL", source_map_url)) &&
           (!offered_cache_ || Write("cachedDataRejected", v8::Boolean::New(isolate_, rejected)));
  }

  bool Write(std::string_view name, v8::Local<v8::Value> value) const {
    return unit_->Set(isolate_->GetCurrentContext(), bind::Intern(isolate_, name), value).IsJust();
  }

 private:
  const Compiler::CachedData* cache() const { return source_ ? source_->GetCachedData() : nullptr; }

  template <typename T>
  std::optional<T> Read(std::string_view name) const {
    v8::Local<v8::Value> value;
    if (!unit_->Get(isolate_->GetCurrentContext(), bind::Intern(isolate_, name)).ToLocal(&value)) {
      return std::nullopt;
    }
    return bind::FromJs<T>::Convert(isolate_, value);
  }

  v8::Isolate* isolate_;
  v8::Local<v8::Object> unit_;
  std::optional<Compiler::Source> source_;
  bool offered_cache_ = false;
};

// Gives undefined, without throwing, if a parameter is not an identifier.
v8::MaybeLocal<v8::Function> CompileFunction(v8::Isolate* isolate, v8::Local<v8::Object> unit,
                                             std::vector<v8::Local<v8::String>> parameters,
                                             Realm realm,
                                             std::vector<v8::Local<v8::Object>> scopes) {
  Compilation compilation(isolate, unit, /*is_module=*/false);
  v8::Local<v8::Function> function;
  if (compilation.source() == nullptr ||
      !Compiler::CompileFunction(ContextOf(isolate, realm), compilation.source(), parameters.size(),
                                 parameters.data(), scopes.size(), scopes.data(),
                                 compilation.options())
           .ToLocal(&function) ||
      !compilation.Report(function->GetScriptOrigin().SourceMapUrl())) {
    return {};
  }
  return function;
}

v8::MaybeLocal<v8::Object> CompileScript(v8::Isolate* isolate, v8::Local<v8::Object> unit) {
  Compilation compilation(isolate, unit, /*is_module=*/false);
  v8::Local<v8::UnboundScript> script;
  if (compilation.source() == nullptr ||
      !Compiler::CompileUnboundScript(isolate, compilation.source(), compilation.options())
           .ToLocal(&script) ||
      !compilation.Report(script->GetSourceMappingURL()) ||
      !compilation.Write("sourceURL", script->GetSourceURL())) {
    return {};
  }
  return Host::From(isolate).Hold(script);
}

v8::MaybeLocal<v8::Object> CompileModule(v8::Isolate* isolate, v8::Local<v8::Object> unit,
                                         Realm realm, v8::Local<v8::Function> fill_meta) {
  Compilation compilation(isolate, unit, /*is_module=*/true);
  const v8::Local<v8::Context> context = ContextOf(isolate, realm);
  const v8::Context::Scope scope(context);
  v8::Local<v8::Module> module;
  if (compilation.source() == nullptr ||
      !Compiler::CompileModule(isolate, compilation.source(), compilation.options())
           .ToLocal(&module) ||
      !compilation.Report(module->GetUnboundModuleScript()->GetSourceMappingURL())) {
    return {};
  }
  return Host::From(isolate).Hold(module, context, fill_meta);
}

// `on_throw` is shown an exception, and where it was thrown, without catching it.
v8::MaybeLocal<v8::Value> RunScript(v8::Isolate* isolate, Compiled script, Realm realm,
                                    std::optional<v8::Local<v8::Function>> on_throw) {
  if (script.is_module()) {
    bind::ThrowTypeError(isolate, "Not a script");
    return {};
  }
  const v8::Local<v8::Context> context = ContextOf(isolate, realm);
  const v8::Context::Scope scope(context);
  const v8::Local<v8::Script> bound =
      script.Get(Compiled::kUnbound).As<v8::UnboundScript>()->BindToCurrentContext();
  if (!on_throw) return bound->Run(context);

  v8::TryCatch thrown(isolate);
  const v8::MaybeLocal<v8::Value> result = bound->Run(context);
  if (!thrown.HasCaught() || thrown.HasTerminated()) return result;
  {
    // The script's exception matters more than one from describing it.
    const v8::TryCatch ignored(isolate);
    std::array<v8::Local<v8::Value>, 2> arguments = {thrown.Exception()};
    if (bind::ToValue(isolate, DescribeThrowLocation(isolate, thrown.Message()))
            .ToLocal(&arguments[1])) {
      std::ignore = (*on_throw)->Call(context, v8::Undefined(isolate), 2, arguments.data());
    }
    if (ignored.HasTerminated()) return {};
  }
  thrown.ReThrow();
  return {};
}

Compiler::CachedData* Serialize(v8::Isolate* isolate, v8::Local<v8::Object> code) {
  if (code->IsFunction()) return Compiler::CreateCodeCacheForFunction(code.As<v8::Function>());
  const std::optional<Compiled> compiled = bind::FromJs<Compiled>::Convert(isolate, code);
  if (!compiled || compiled->Get(Compiled::kUnbound)->IsValue()) return nullptr;
  const v8::Local<v8::Data> unbound = compiled->Get(Compiled::kUnbound);
  return compiled->is_module() ? Compiler::CreateCodeCache(unbound.As<v8::UnboundModuleScript>())
                               : Compiler::CreateCodeCache(unbound.As<v8::UnboundScript>());
}

// `code` is a result of one of the three functions above. Empty if V8 cannot cache it.
v8::Local<v8::ArrayBuffer> CreateCodeCache(v8::Isolate* isolate, v8::Local<v8::Object> code,
                                           v8::Local<v8::String> source) {
  const std::unique_ptr<Compiler::CachedData> cache(Serialize(isolate, code));
  if (cache == nullptr) return v8::ArrayBuffer::New(isolate, 0);
  const auto size = static_cast<size_t>(cache->length);
  const Seal seal{.code = ChecksumBytes(cache->data, size), .source = Checksum(isolate, source)};
  const v8::Local<v8::ArrayBuffer> sealed = v8::ArrayBuffer::New(isolate, size + sizeof(seal));
  auto* bytes = static_cast<uint8_t*>(sealed->Data());
  std::memcpy(bytes, cache->data, size);
  std::memcpy(bytes + size, &seal, sizeof(seal));
  return sealed;
}

uint32_t CodeCacheVersion() { return Compiler::CachedDataVersionTag(); }

v8::MaybeLocal<v8::Promise> ImportWithPhase(v8::Local<v8::Context> context,
                                            v8::Local<v8::Data> host_options,
                                            v8::Local<v8::Value> /*resource_name*/,
                                            v8::Local<v8::String> specifier,
                                            v8::ModuleImportPhase phase,
                                            v8::Local<v8::FixedArray> attributes) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::Local<v8::FixedArray> options = host_options.As<v8::FixedArray>();
  std::array<v8::Local<v8::Value>, 5> arguments = {
      options->Length() == 1 ? options->Get(0).As<v8::Value>()
                             : v8::Undefined(isolate).As<v8::Value>(),
      context->Global(), specifier, AttributesToObject(isolate, attributes, 2),
      v8::Boolean::New(isolate, phase == v8::ModuleImportPhase::kSource)};
  v8::Local<v8::Value> result;
  if (!Host::From(isolate)
           .import_handler()
           ->Call(context, v8::Undefined(isolate), arguments.size(), arguments.data())
           .ToLocal(&result)) {
    return {};
  }
  if (result->IsPromise() && result.As<v8::Promise>()->GetCreationContext(isolate).FromMaybe(
                                 v8::Local<v8::Context>()) == context) {
    return result.As<v8::Promise>();
  }
  // Code in a vm context gets a promise of that context.
  v8::Local<v8::Promise::Resolver> own;
  if (!v8::Promise::Resolver::New(context).ToLocal(&own)) return {};
  if (own->Resolve(context, result).IsNothing()) return {};
  return own->GetPromise();
}

v8::MaybeLocal<v8::Promise> Import(v8::Local<v8::Context> context, v8::Local<v8::Data> host_options,
                                   v8::Local<v8::Value> resource_name,
                                   v8::Local<v8::String> specifier,
                                   v8::Local<v8::FixedArray> attributes) {
  return ImportWithPhase(context, host_options, resource_name, specifier,
                         v8::ModuleImportPhase::kEvaluation, attributes);
}

void FillImportMeta(v8::Local<v8::Context> context, v8::Local<v8::Module> module,
                    v8::Local<v8::Object> meta) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const std::optional<CompiledModule> holder = Host::From(isolate).Find(module);
  if (!holder) return;
  v8::Local<v8::Value> argument = meta;
  // V8 looks for a pending exception itself.
  std::ignore = holder->callback()->Call(context, v8::Undefined(isolate), 1, &argument);
}

void SetImportHandler(v8::Isolate* isolate, v8::Local<v8::Function> handler) {
  Host::From(isolate).set_import_handler(handler);
  isolate->SetHostImportModuleDynamicallyCallback(&Import);
  isolate->SetHostImportModuleWithPhaseDynamicallyCallback(&ImportWithPhase);
  isolate->SetHostInitializeImportMetaObjectCallback(&FillImportMeta);
}

constexpr Binding kFunctions[] = {
    Bind<&CompileFunction>("compileFunction"),
    Bind<&CompileScript>("compileScript"),
    Bind<&CompileModule>("compileModule"),
    Bind<&RunScript>("runScript"),
    Bind<&CreateCodeCache>("createCodeCache"),
    Bind<&CodeCacheVersion>("codeCacheVersion"),
    Bind<&Checksum>("checksum"),
    Bind<&SetImportHandler>("setImportHandler"),
};
const Facility kCompiler("compiler", kFunctions);

}  // namespace
}  // namespace gyre::scripts
