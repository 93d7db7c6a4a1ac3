// A counted hold on a value, a finalizer, or both. A finalizer runs at most once: in a poll phase
// after its value was collected, or at teardown. Made with `new`; the Env frees those that are
// left. Loop thread only.

#ifndef GYRE_SRC_MODULES_ADDONS_REFERENCE_H_
#define GYRE_SRC_MODULES_ADDONS_REFERENCE_H_

#include <v8-persistent-handle.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "src/base/intrusive_list.h"
#include "src/modules/addons/api.h"

namespace gyre::addons {

class Courier;

struct Finalizer {
  napi_finalize callback = nullptr;
  void* data = nullptr;
  void* hint = nullptr;

  void Run(napi_env env) const {
    if (callback != nullptr) callback(env, data, hint);
  }
};

class Reference : public ListLink {
 public:
  // Who frees it: the addon with napi_delete_reference, or gyre once it has been finalized.
  enum class Owner : uint8_t { kAddon, kGyre };

  // With an empty value, the finalizer runs only when told to, or at teardown.
  Reference(napi_env env, v8::Local<v8::Value> value, uint32_t count, Owner owner,
            Finalizer finalizer = {});

  static Reference* From(napi_ref ref) { return reinterpret_cast<Reference*>(ref); }
  napi_ref handle() { return reinterpret_cast<napi_ref>(this); }

  // Gives a value to a reference that was made with none.
  void Adopt(v8::Local<v8::Value> value);
  v8::Local<v8::Value> value() const;
  void* data() const { return finalizer_.data; }
  Owner owner() const { return owner_; }
  uint32_t count() const { return count_; }
  void Ref();
  void Unref();

  // Cancels the finalizer.
  void Disarm();
  // Frees this, now or when `value_points_here` no longer holds.
  void Delete();

  // Has the finalizer run soon. The collector may call it.
  void Collected();
  // Leaves it to the next Env::FinalizeDue().
  void MakeDue();
  // These two run it now, and may free this. The first is for when no callback is running.
  void FinalizeFromLoop();
  void Finalize();

  // For a wrapped object, which finds its native object through this.
  bool value_points_here = false;
  // For an external, which can have no properties.
  std::optional<napi_type_tag> type_tag;

 private:
  void Weaken();
  void MoveTo(IntrusiveList<Reference>& list);

  napi_env env_;
  v8::Global<v8::Value> value_;
  uint32_t count_;
  Owner owner_;
  Finalizer finalizer_;
};

// An addon's memory, while V8 uses it. V8 may destroy this on any thread, even after teardown, by
// which time the finalizer has run.
class Loan {
 public:
  Loan(napi_env env, Finalizer finalizer);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

 private:
  std::shared_ptr<Courier> courier_;
  Reference* reference_;
};

}  // namespace gyre::addons

#endif  // GYRE_SRC_MODULES_ADDONS_REFERENCE_H_
