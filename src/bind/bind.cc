#include "src/bind/bind.h"

#include <v8-context.h>
#include <v8-function.h>

#include <algorithm>
#include <string>

#include "src/bind/lazy_property.h"

namespace gyre::bind {
namespace {

constinit const Facility* g_last_facility = nullptr;

}  // namespace

Facility::Facility(std::string_view name, std::span<const Binding> bindings) noexcept
    : name_(name), bindings_(bindings), next_(std::exchange(g_last_facility, this)) {}

v8::MaybeLocal<v8::Object> Facility::Instantiate(v8::Isolate* isolate, std::string_view name) {
  const Facility* facility = g_last_facility;
  while (facility != nullptr && facility->name_ != name) facility = facility->next_;
  if (facility == nullptr) {
    ThrowError(isolate, "No such binding: " + std::string(name));
    return {};
  }
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const v8::Local<v8::Object> object = v8::Object::New(isolate);
  for (const Binding& binding : facility->bindings_) {
    const v8::Local<v8::String> key = Intern(isolate, binding.name);
    v8::Local<v8::Function> function;
    if (!v8::Function::New(context, binding.trampoline, {}, 0, v8::ConstructorBehavior::kThrow)
             .ToLocal(&function) ||
        object->CreateDataProperty(context, key, function).IsNothing()) {
      return {};
    }
    function->SetName(key);
  }
  return object;
}

const intptr_t* Facility::ExternalReferences() {
  static const std::vector<intptr_t> references = [] {
    std::vector<const Facility*> facilities;
    for (const Facility* facility = g_last_facility; facility != nullptr;
         facility = facility->next_) {
      facilities.push_back(facility);
    }
    std::ranges::sort(facilities, {}, &Facility::name_);
    std::vector<intptr_t> addresses = {reinterpret_cast<intptr_t>(&LoadLazyProperty)};
    for (const Facility* facility : facilities) {
      for (const Binding& binding : facility->bindings_) {
        addresses.push_back(reinterpret_cast<intptr_t>(binding.trampoline));
      }
    }
    addresses.push_back(0);
    return addresses;
  }();
  return references.data();
}

void internal::ThrowMismatch(v8::Isolate* isolate, int position) {
  if (isolate->HasPendingException()) return;
  ThrowTypeError(isolate, "Argument " + std::to_string(position) + " has the wrong type or range");
}

}  // namespace gyre::bind
