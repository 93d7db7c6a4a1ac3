#include "src/modules/addons/reference.h"

#include <utility>

#include "src/modules/addons/env.h"

namespace gyre::addons {

Reference::Reference(napi_env env, v8::Local<v8::Value> value, uint32_t count, Owner owner,
                     Finalizer finalizer)
    : env_(env), value_(env->isolate, value), count_(count), owner_(owner), finalizer_(finalizer) {
  MoveTo(finalizer.callback != nullptr ? env->with_finalizer : env->without_finalizer);
  if (count == 0) Weaken();
}

v8::Local<v8::Value> Reference::value() const { return value_.Get(env_->isolate); }

void Reference::Adopt(v8::Local<v8::Value> value) {
  value_.Reset(env_->isolate, value);
  if (count_ == 0) Weaken();
}

void Reference::Ref() {
  if (!value_.IsEmpty() && ++count_ == 1) value_.ClearWeak();
}

void Reference::Unref() {
  if (--count_ == 0) Weaken();
}

// A value with no identity cannot be watched, so it is let go at once.
void Reference::Weaken() {
  if (value_.IsEmpty()) return;
  const v8::HandleScope scope(env_->isolate);
  if (!value()->IsObject() && !value()->IsSymbol()) {
    value_.Reset();
    return;
  }
  auto collected = [](const v8::WeakCallbackInfo<Reference>& info) {
    Reference& self = *info.GetParameter();
    self.value_.Reset();
    napi_env env = self.env_;
    if (self.finalizer_.callback != nullptr && env->version != NAPI_VERSION_EXPERIMENTAL) {
      self.Collected();
      return;
    }
    env->collecting = true;
    self.Finalize();
    env->collecting = false;
  };
  value_.SetWeak(this, collected, v8::WeakCallbackType::kParameter);
}

void Reference::MoveTo(IntrusiveList<Reference>& list) {
  Unlink();
  list.Append(*this);
}

void Reference::Disarm() {
  finalizer_.callback = nullptr;
  MoveTo(env_->without_finalizer);
}

void Reference::Delete() {
  if (!value_points_here || value_.IsEmpty()) {
    delete this;
    return;
  }
  Disarm();
  owner_ = Owner::kGyre;
  count_ = 0;
  Weaken();
}

void Reference::Collected() {
  if (env_->due.empty()) {
    env_->host.courier()->Post([env = env_] {
      if (!env->due.empty()) env->host.RunFromLoop("addon.finalize", [env] { env->FinalizeDue(); });
    });
  }
  MakeDue();
}

void Reference::FinalizeFromLoop() {
  env_->host.RunFromLoop("addon.finalize", [this] { Finalize(); });
}

void Reference::MakeDue() {
  value_.Reset();
  MoveTo(env_->due);
}

// The finalizer may delete this.
void Reference::Finalize() {
  napi_env env = env_;
  const Finalizer finalizer = finalizer_;
  Disarm();
  // At teardown an external outlives its finalizer, and other finalizers may still read it.
  if (owner_ == Owner::kGyre && !env->closing) delete this;
  if (env->collecting) {
    finalizer.Run(env);
  } else {
    env->RunAddonAndReport([&] { finalizer.Run(env); });
  }
}

Loan::Loan(napi_env env, Finalizer finalizer)
    : courier_(env->host.courier()),
      reference_(finalizer.callback == nullptr
                     ? nullptr
                     : new Reference(env, {}, 0, Reference::Owner::kGyre, finalizer)) {}

Loan::~Loan() {
  if (reference_ != nullptr)
    courier_->Post([reference = reference_] { reference->FinalizeFromLoop(); });
}

}  // namespace gyre::addons
