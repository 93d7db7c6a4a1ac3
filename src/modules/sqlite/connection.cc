#include "src/modules/sqlite/connection.h"

#include <v8-typed-array.h>

#include <cstdlib>
#include <cstring>

namespace gyre {

std::optional<sqlite::SqlValue> bind::FromJs<sqlite::SqlValue>::Convert(
    v8::Isolate* isolate, v8::Local<v8::Value> value) {
  if (value->IsNumber()) return value.As<v8::Number>()->Value();
  if (value->IsString()) return ToUtf8(isolate, value.As<v8::String>());
  if (value->IsNullOrUndefined()) return std::monostate();
  if (value->IsBigInt()) return ToInteger(value);
  return FromJs<Bytes>::Convert(isolate, value);
}

namespace sqlite {

Connection::Connection(v8::Isolate* isolate, v8::Local<v8::Function> host)
    : isolate_(isolate), host_(isolate, host) {
  host_.SetWeak();
}

void Connection::Close() {
  for (const Part& part : std::exchange(parts_, {})) Free(part);
  abandoned_.clear();
  releasing_ = true;
  sqlite3_close_v2(std::exchange(db_, nullptr));
}

void Connection::StopStatements() {
  releasing_ = true;
  for (const Part& part : parts_) {
    if (auto* const* statement = std::get_if<sqlite3_stmt*>(&part)) sqlite3_reset(*statement);
  }
  releasing_ = false;
}

void Connection::Adopt(const Part& part) {
  for (const Part& each : std::exchange(abandoned_, {})) Release(each);
  parts_.insert(part);
}

void Connection::Release(const Part& part) {
  if (host_calls_ > 0) {
    abandoned_.push_back(part);
  } else if (parts_.erase(part) > 0) {
    Free(part);
  }
}

void Connection::Free(const Part& part) {
  releasing_ = true;
  if (auto* const* statement = std::get_if<sqlite3_stmt*>(&part)) {
    sqlite3_finalize(*statement);
  } else {
    sqlite3session_delete(std::get<sqlite3_session*>(part));
  }
  releasing_ = false;
}

bind::MaybeValue Connection::CallHost(std::span<v8::Local<v8::Value>> arguments) {
  if (host_.IsEmpty() || isolate_->HasPendingException()) return {};
  ++host_calls_;
  const bind::MaybeValue result =
      host_.Get(isolate_)->Call(isolate_->GetCurrentContext(), v8::Undefined(isolate_),
                                static_cast<int>(arguments.size()), arguments.data());
  --host_calls_;
  return result;
}

bind::MaybeValue CopyToJs(v8::Isolate* isolate, const void* data, size_t size) {
  OwnedBytes bytes;
  if (!bytes.Resize(size)) {
    bind::ThrowRangeError(isolate, "Array buffer allocation failed");
    return {};
  }
  if (size > 0) std::memcpy(bytes.data(), data, size);
  const v8::Local<v8::Value> buffer = bind::ToValue(isolate, std::move(bytes)).ToLocalChecked();
  return v8::Uint8Array::New(buffer.As<v8::ArrayBuffer>(), 0, size);
}

bind::MaybeValue FromSql(v8::Isolate* isolate, sqlite3_value* value, bool big) {
  constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER: {
      const int64_t integer = sqlite3_value_int64(value);
      const bool is_safe = integer >= -kMaxSafeInteger && integer <= kMaxSafeInteger;
      if (big || !is_safe) return v8::BigInt::New(isolate, integer);
      return bind::ToValue(isolate, integer);
    }
    case SQLITE_FLOAT:
      return bind::ToValue(isolate, sqlite3_value_double(value));
    case SQLITE_TEXT: {
      const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
      return bind::ToValue(isolate, std::string_view(text, sqlite3_value_bytes(value)));
    }
    case SQLITE_BLOB: {
      const void* data = sqlite3_value_blob(value);
      return CopyToJs(isolate, data, sqlite3_value_bytes(value));
    }
    default:
      return v8::Null(isolate);
  }
}

}  // namespace sqlite
}  // namespace gyre
