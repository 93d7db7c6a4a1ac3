// Links and evaluates ES modules. V8 aborts on a module in the wrong state, so each call checks.

#include <v8-message.h>
#include <v8-promise.h>

#include "src/bind/bind.h"
#include "src/modules/scripts/compiled.h"

namespace gyre::scripts {
namespace {

using Status = v8::Module::Status;

bool Require(v8::Isolate* isolate, bool is_in_right_state) {
  if (!is_in_right_state) bind::ThrowError(isolate, "The module is in the wrong state");
  return is_in_right_state;
}

bool RequireInstantiated(v8::Isolate* isolate, const CompiledModule& holder) {
  return Require(isolate, holder.module()->GetStatus() >= Status::kInstantiated);
}

v8::MaybeLocal<v8::Value> EvaluateSynthetic(v8::Local<v8::Context> context,
                                            v8::Local<v8::Module> module) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const std::optional<CompiledModule> holder = Host::From(isolate).Find(module);
  v8::Local<v8::Promise::Resolver> resolver;
  if (!holder || holder->callback()->Call(context, v8::Undefined(isolate), 0, nullptr).IsEmpty() ||
      !v8::Promise::Resolver::New(context).ToLocal(&resolver) ||
      resolver->Resolve(context, v8::Undefined(isolate)).IsNothing()) {
    return {};
  }
  return resolver->GetPromise();
}

// The names must be distinct.
v8::MaybeLocal<v8::Object> Synthesize(v8::Isolate* isolate, v8::Local<v8::String> url,
                                      std::vector<v8::Local<v8::String>> names, Realm realm,
                                      v8::Local<v8::Function> evaluate) {
  const v8::Local<v8::Context> context = ContextOf(isolate, realm);
  const v8::Context::Scope scope(context);
  const v8::Local<v8::Module> module = v8::Module::CreateSyntheticModule(
      isolate, url, {names.data(), names.size()}, &EvaluateSynthetic);
  return Host::From(isolate).Hold(module, context, evaluate);
}

void SetExport(v8::Isolate* isolate, CompiledModule holder, v8::Local<v8::String> name,
               v8::Local<v8::Value> value) {
  if (!Require(isolate, holder.module()->IsSyntheticModule())) return;
  // It throws for a name that the module does not export.
  std::ignore = holder.module()->SetSyntheticModuleExport(isolate, name, value);
}

using Request = std::tuple<v8::Local<v8::String>, v8::Local<v8::Object>, bool>;

std::vector<Request> Requests(v8::Isolate* isolate, CompiledModule holder) {
  const v8::Local<v8::FixedArray> list = holder.module()->GetModuleRequests();
  std::vector<Request> requests;
  for (int i = 0; i < list->Length(); ++i) {
    const v8::Local<v8::ModuleRequest> request = list->Get(i).As<v8::ModuleRequest>();
    requests.emplace_back(request->GetSpecifier(),
                          AttributesToObject(isolate, request->GetImportAttributes(), 3),
                          request->GetPhase() == v8::ModuleImportPhase::kSource);
  }
  return requests;
}

// One target for each request: a module, or the object that a source phase import gives.
void Link(CompiledModule holder, v8::Local<v8::Array> targets) {
  holder.Set(Compiled::kDependencies, targets);
}

v8::MaybeLocal<v8::Object> LinkedObject(v8::Local<v8::Context> context, size_t index,
                                        v8::Local<v8::Module> importer) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const std::optional<CompiledModule> holder = Host::From(isolate).Find(importer);
  if (!holder) return {};
  const v8::Local<v8::Value> targets = holder->Get(Compiled::kDependencies).As<v8::Value>();
  v8::Local<v8::Value> target;
  if (!Require(isolate, targets->IsArray()) ||
      !targets.As<v8::Array>()->Get(context, static_cast<uint32_t>(index)).ToLocal(&target) ||
      !Require(isolate, target->IsObject())) {
    return {};
  }
  return target.As<v8::Object>();
}

v8::MaybeLocal<v8::Module> LinkedModule(v8::Local<v8::Context> context, size_t index,
                                        v8::Local<v8::Module> importer) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  v8::Local<v8::Object> target;
  if (!LinkedObject(context, index, importer).ToLocal(&target)) return {};
  const auto holder = bind::FromJs<CompiledModule>::Convert(isolate, target);
  if (holder) return holder->module();
  bind::ThrowTypeError(isolate, "A request is linked to something that is not a module");
  return {};
}

void Instantiate(v8::Isolate* isolate, CompiledModule holder) {
  if (!Require(isolate, holder.module()->GetStatus() == Status::kUninstantiated)) return;
  const v8::Local<v8::Context> context = holder.context(isolate);
  const v8::Context::Scope scope(context);
  // A failure is a pending exception.
  std::ignore = holder.module()->InstantiateModule(context, &LinkedModule, &LinkedObject);
}

v8::MaybeLocal<v8::Value> Evaluate(v8::Isolate* isolate, CompiledModule holder) {
  const Status status = holder.module()->GetStatus();
  if (!Require(isolate, status >= Status::kInstantiated && status != Status::kEvaluating))
    return {};
  const v8::Local<v8::Context> context = holder.context(isolate);
  const v8::Context::Scope scope(context);
  return holder.module()->Evaluate(context);
}

int32_t GetStatus(CompiledModule holder) { return holder.module()->GetStatus(); }

v8::MaybeLocal<v8::Value> Namespace(v8::Isolate* isolate, CompiledModule holder) {
  if (!RequireInstantiated(isolate, holder)) return {};
  const v8::Context::Scope scope(holder.context(isolate));
  return holder.module()->GetModuleNamespace();
}

v8::MaybeLocal<v8::Value> Exception(v8::Isolate* isolate, CompiledModule holder) {
  if (!Require(isolate, holder.module()->GetStatus() == Status::kErrored)) return {};
  return holder.module()->GetException();
}

bool IsGraphAsync(v8::Isolate* isolate, CompiledModule holder) {
  return RequireInstantiated(isolate, holder) && holder.module()->IsGraphAsync();
}

bool HasTopLevelAwait(CompiledModule holder) { return holder.module()->HasTopLevelAwait(); }

using Place = std::tuple<v8::Local<v8::Value>, int, int, v8::MaybeLocal<v8::String>>;

// The URL, line, column and line of source of each top-level await that holds up a graph.
std::vector<Place> StalledAwaits(v8::Isolate* isolate, CompiledModule holder) {
  const v8::Local<v8::Module> module = holder.module();
  if (!module->IsSourceTextModule() || module->GetStatus() != Status::kEvaluated) return {};
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const auto [modules, messages] = module->GetStalledTopLevelAwaitMessages(isolate);
  std::vector<Place> places;
  for (const v8::Local<v8::Message> message : messages) {
    places.emplace_back(message->GetScriptResourceName(),
                        message->GetLineNumber(context).FromMaybe(0), message->GetStartColumn(),
                        message->GetSourceLine(context));
  }
  return places;
}

constexpr Binding kFunctions[] = {
    Bind<&Synthesize>("synthesize"),
    Bind<&SetExport>("setExport"),
    Bind<&Requests>("requests"),
    Bind<&Link>("link"),
    Bind<&Instantiate>("instantiate"),
    Bind<&Evaluate>("evaluate"),
    Bind<&GetStatus>("status"),
    Bind<&Namespace>("namespace"),
    Bind<&Exception>("exception"),
    Bind<&IsGraphAsync>("isGraphAsync"),
    Bind<&HasTopLevelAwait>("hasTopLevelAwait"),
    Bind<&StalledAwaits>("stalledAwaits"),
};
const Facility kModules("modules", kFunctions);

}  // namespace
}  // namespace gyre::scripts
