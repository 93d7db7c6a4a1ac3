// C++ objects that JavaScript holds as opaque values:
//
//   class Hash : public Native<Hash> { ... };
//   std::unique_ptr<Hash> CreateHash(std::string name);   // JavaScript now owns it
//   void Update(Hash& hash, Bytes data);                  // checked to be a Hash
//
// The collector frees one when its JavaScript value is unreachable and it is not pinned; teardown
// frees the rest, after the loop has closed. A destructor may drop Globals but must not call V8
// otherwise. Isolate thread only.

#ifndef GYRE_SRC_BIND_NATIVE_H_
#define GYRE_SRC_BIND_NATIVE_H_

#include <v8-persistent-handle.h>

#include <concepts>
#include <functional>
#include <memory>

#include "src/base/intrusive_list.h"
#include "src/bind/convert.h"

namespace gyre::bind {

class NativeBase : public ListLink {
 public:
  virtual ~NativeBase() = default;

  // Keeps this alive while a handle or job refers to it. Pins are counted, and may be taken before
  // JavaScript has the object.
  void Pin();
  void Unpin();

  // Empty until JavaScript has the object.
  v8::Local<v8::Object> object(v8::Isolate* isolate) const { return object_.Get(isolate); }

 protected:
  explicit NativeBase(const void* type) : type_(type) {}

 private:
  friend class NativeRegistry;

  void MakeWeak();

  const void* type_;
  int pins_ = 0;
  v8::Global<v8::Object> object_;
};

template <typename Self>
class Native : public NativeBase {
 public:
  static const void* Type() {
    static char unique_address;
    return &unique_address;
  }

 protected:
  Native() : NativeBase(Type()) {}
};

// Owns an isolate's native objects.
class NativeRegistry {
 public:
  explicit NativeRegistry(v8::Isolate* isolate);
  ~NativeRegistry();

  static MaybeValue Wrap(v8::Isolate* isolate, std::unique_ptr<NativeBase> native);
  // Null unless `value` holds a native object of that type.
  static NativeBase* Unwrap(v8::Local<v8::Value> value, const void* type);

 private:
  v8::Global<v8::ObjectTemplate> template_;
  IntrusiveList<NativeBase> natives_;
};

template <typename T>
concept NativeType = std::derived_from<T, Native<T>>;

template <NativeType T>
struct FromJs<T*> {
  static std::optional<T*> Convert(v8::Isolate* /*isolate*/, v8::Local<v8::Value> value) {
    NativeBase* native = NativeRegistry::Unwrap(value, T::Type());
    if (native == nullptr) return std::nullopt;
    return static_cast<T*>(native);
  }
};

template <NativeType T>
struct FromJs<T> {
  static std::optional<std::reference_wrapper<T>> Convert(v8::Isolate* isolate,
                                                          v8::Local<v8::Value> value) {
    const std::optional<T*> native = FromJs<T*>::Convert(isolate, value);
    if (!native) return std::nullopt;
    return std::ref(**native);
  }
};

// A null pointer becomes undefined.
template <std::derived_from<NativeBase> T>
struct ToJs<std::unique_ptr<T>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::unique_ptr<T> native) {
    return NativeRegistry::Wrap(isolate, std::move(native));
  }
};

}  // namespace gyre::bind

namespace gyre {
using bind::Native;
}  // namespace gyre

#endif  // GYRE_SRC_BIND_NATIVE_H_
