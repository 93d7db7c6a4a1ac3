// What travels between threads: a tree of plain values, memory and system objects that belongs to
// no isolate. One thread has it at a time. lib/core/web/structured-clone.js turns any cloneable
// value into such a tree.

#ifndef GYRE_SRC_MODULES_THREADS_CARGO_H_
#define GYRE_SRC_MODULES_THREADS_CARGO_H_

#include <v8-wasm.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/native.h"

namespace gyre::threads {

// A system object in transit. Destroying it undelivered closes it.
class Freight {
 public:
  enum class Kind : uint8_t { kEndpoint, kFile };

  explicit Freight(Kind kind) : kind_(kind) {}
  virtual ~Freight() = default;

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Freight as JavaScript holds it. Sending or opening a parcel leaves it empty.
class Parcel : public Native<Parcel> {
 public:
  explicit Parcel(std::unique_ptr<Freight> freight) : freight_(std::move(freight)) {}

  // Null unless it holds a T.
  template <typename T>
  T* Peek() const {
    const bool matches = freight_ != nullptr && freight_->kind() == T::kKind;
    return matches ? static_cast<T*>(freight_.get()) : nullptr;
  }
  template <typename T>
  std::unique_ptr<T> Open() {
    return std::unique_ptr<T>(Peek<T>() != nullptr ? static_cast<T*>(freight_.release()) : nullptr);
  }
  std::unique_ptr<Freight> Empty() { return std::move(freight_); }

 private:
  std::unique_ptr<Freight> freight_;
};

class Cargo {
 public:
  Cargo() = default;
  explicit Cargo(double number) : value_(number) {}

  // Takes primitives other than symbols and BigInts, buffers, WebAssembly modules, parcels and
  // arrays of these. It detaches each ArrayBuffer and empties each parcel. Anything else is a
  // TypeError.
  static std::optional<Cargo> Load(v8::Isolate* isolate, v8::Local<v8::Value> value);
  bind::MaybeValue Unload(v8::Isolate* isolate) &&;

  // For one more receiver. Freight cannot be copied, and is left out.
  Cargo Copy(v8::Isolate* isolate) const;

  // Tells observers which message it is. 0 if none saw it sent.
  uint64_t serial = 0;

 private:
  using Store = std::shared_ptr<v8::BackingStore>;
  using Module = std::shared_ptr<v8::CompiledWasmModule>;
  // A std::string holds Latin-1.
  using Value =
      std::variant<std::monostate, std::nullptr_t, bool, double, std::string, std::u16string, Store,
                   Module, std::unique_ptr<Freight>, std::vector<Cargo>>;

  bool Fill(v8::Isolate* isolate, v8::Local<v8::Value> value, int depth);

  Value value_;
};

}  // namespace gyre::threads

template <>
struct gyre::bind::ToJs<gyre::threads::Cargo> {
  static MaybeValue Convert(v8::Isolate* isolate, threads::Cargo cargo) {
    return std::move(cargo).Unload(isolate);
  }
};

#endif  // GYRE_SRC_MODULES_THREADS_CARGO_H_
