// One open SQLite database, shared by the JavaScript values that stand for it and for its
// statements and sessions. SQLite's callbacks all go to one JavaScript function, the host, which
// must not throw or close the connection. Isolate thread only.

#ifndef GYRE_SRC_MODULES_SQLITE_CONNECTION_H_
#define GYRE_SRC_MODULES_SQLITE_CONNECTION_H_

#define SQLITE_ENABLE_SESSION 1
#include <sqlite3.h>
#include <v8-function.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"

namespace gyre::sqlite {

// What must be freed before its connection closes.
using Part = std::variant<sqlite3_stmt*, sqlite3_session*>;

class Connection {
 public:
  // The host's first argument. lib/io/sqlite/connection.js lists them in this order.
  enum Call : uint8_t {
    kFunction,
    kStep,
    kInverse,
    kValue,
    kFinal,
    kAuthorize,
    kFilter,
    kConflict,
    kTrace
  };

  // The host is held weakly, since it leads back to this object.
  Connection(v8::Isolate* isolate, v8::Local<v8::Function> host);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { Close(); }

  int Open(const char* location, int flags) {
    return sqlite3_open_v2(location, &db_, flags, nullptr);
  }
  void Close();

  // Resets those that are under way, and so ends their hold on the database.
  void StopStatements();

  void Adopt(const Part& part);
  // Safe during garbage collection. Does nothing once the connection has closed.
  void Release(const Part& part);

  // Empty if no JavaScript can run now. The caller has a HandleScope.
  bind::MaybeValue CallHost(std::span<v8::Local<v8::Value>> arguments);

  template <typename... Args>
  bind::MaybeValue Ask(Call call, Args&&... args) {
    if (releasing_) return {};
    std::array<v8::Local<v8::Value>, sizeof...(Args) + 1> values = {
        v8::Integer::New(isolate_, call),
        bind::ToValue(isolate_, std::forward<Args>(args))
            .FromMaybe(v8::Local<v8::Value>(v8::Undefined(isolate_)))...};
    return CallHost(values);
  }

  // Whether a callback comes from Release(), where V8 must be left alone.
  bool releasing() const { return releasing_; }
  // Null once closed.
  sqlite3* db() const { return db_; }
  v8::Isolate* isolate() const { return isolate_; }
  uint32_t NewAggregateId() { return ++aggregates_; }

 private:
  void Free(const Part& part);

  v8::Isolate* const isolate_;
  v8::Global<v8::Function> host_;
  sqlite3* db_ = nullptr;
  std::set<Part> parts_;
  // Released within a callback, when SQLite cannot take it.
  std::vector<Part> abandoned_;
  int host_calls_ = 0;
  bool releasing_ = false;
  uint32_t aggregates_ = 0;
};

struct Database final : Native<Database> {
  sqlite3* db() const { return connection->db(); }

  std::shared_ptr<Connection> connection;
};

// A statement or a session, as JavaScript holds it.
template <typename T>
class Owner final : public Native<Owner<T>> {
 public:
  Owner(std::shared_ptr<Connection> connection, T* part)
      : connection_(std::move(connection)), part_(part) {
    connection_->Adopt(part);
  }
  ~Owner() override { Close(); }

  void Close() {
    if (part_ != nullptr) connection_->Release(std::exchange(part_, nullptr));
  }

  // Null once it or its connection has closed.
  T* get() const { return connection_->db() == nullptr ? nullptr : part_; }

 private:
  const std::shared_ptr<Connection> connection_;
  T* part_;
};

// An integer is a BigInt if `big`, or if a number cannot hold it. Bytes are a Uint8Array.
bind::MaybeValue FromSql(v8::Isolate* isolate, sqlite3_value* value, bool big);

bind::MaybeValue CopyToJs(v8::Isolate* isolate, const void* data, size_t size);

inline std::optional<const char*> OrNothing(const char* text) {
  return text == nullptr ? std::nullopt : std::optional(text);
}

// A value on its way to SQLite. Null is monostate.
using SqlValue = std::variant<std::monostate, double, int64_t, std::string, Bytes>;

}  // namespace gyre::sqlite

template <>
struct gyre::bind::FromJs<gyre::sqlite::SqlValue> {
  static std::optional<sqlite::SqlValue> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value);
};

#endif  // GYRE_SRC_MODULES_SQLITE_CONNECTION_H_
