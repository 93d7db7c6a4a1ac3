// binding('sqlite'): connections and their callbacks, for lib/io/sqlite, which never passes one
// that has closed. A number among the results is SQLite's code.

#include <algorithm>
#include <cstring>
#include <mutex>
#include <string>
#include <tuple>

#include "src/modules/named_constant.h"
#include "src/modules/owned.h"
#include "src/modules/pool.h"
#include "src/modules/sqlite/connection.h"

namespace gyre::sqlite {
namespace {

// Gives datetime('now') and random() the loop's world, so that they replay.
void UseTheSeam() {
  static sqlite3_vfs system = *sqlite3_vfs_find(nullptr);
  static sqlite3_vfs seam = system;
  seam.zName = "gyre";
  seam.xCurrentTimeInt64 = [](sqlite3_vfs*, sqlite3_int64* julian_ms) {
    constexpr int64_t kEpochInJulianMs = 210'866'760'000'000;
    const Runtime* runtime = Runtime::Current();
    if (runtime == nullptr) return system.xCurrentTimeInt64(&system, julian_ms);
    *julian_ms = kEpochInJulianMs + static_cast<int64_t>(runtime->loop().world().WallTimeMs());
    return SQLITE_OK;
  };
  seam.xRandomness = [](sqlite3_vfs*, int size, char* out) {
    const Runtime* runtime = Runtime::Current();
    if (runtime == nullptr) return system.xRandomness(&system, size, out);
    runtime->loop().world().FillRandom(Bytes(reinterpret_cast<uint8_t*>(out), size));
    return size;
  };
  sqlite3_vfs_register(&seam, 1);
}

std::unique_ptr<Database> Create(v8::Isolate* isolate, v8::Local<v8::Function> host) {
  static std::once_flag once;
  std::call_once(once, UseTheSeam);
  auto self = std::make_unique<Database>();
  self->connection = std::make_shared<Connection>(isolate, host);
  return self;
}

// `file` is what the location names, or empty for memory.
bind::MaybeValue Open(Runtime& runtime, Database& self, const Path& location, Path file,
                      bool read_only) {
  const int flags = SQLITE_OPEN_URI |
                    (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  const bool writes = !read_only && !file.text.empty();
  return Perform(runtime, {.name = "sqlite.open", .path = std::move(file.text), .writes = writes},
                 std::nullopt, [&](const loop::Operation&) {
                   return self.connection->Open(location.c_str(), flags);
                 });
}

void Close(Database& self) { self.connection->Close(); }

std::pair<int, const char*> LastError(Database& self) {
  return {sqlite3_extended_errcode(self.db()), sqlite3_errmsg(self.db())};
}

const char* DescribeCode(int code) { return sqlite3_errstr(code); }

int Exec(Database& self, const std::string& sql) {
  return sqlite3_exec(self.db(), sql.c_str(), nullptr, nullptr, nullptr);
}

int Configure(Database& self, int option, bool on) {
  constexpr std::array kSwitches = {SQLITE_DBCONFIG_ENABLE_FKEY, SQLITE_DBCONFIG_DQS_DML,
                                    SQLITE_DBCONFIG_DQS_DDL, SQLITE_DBCONFIG_DEFENSIVE,
                                    SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION};
  if (std::ranges::count(kSwitches, option) == 0) return SQLITE_MISUSE;
  return sqlite3_db_config(self.db(), option, on ? 1 : 0, nullptr);
}

int SetTimeout(Database& self, int ms) { return sqlite3_busy_timeout(self.db(), ms); }

// Returns the former value. A negative one changes nothing.
int Limit(Database& self, int limit, int value) { return sqlite3_limit(self.db(), limit, value); }

bool InTransaction(Database& self) { return sqlite3_get_autocommit(self.db()) == 0; }

std::optional<const char*> Location(Database& self, const std::string& schema) {
  return OrNothing(sqlite3_db_filename(self.db(), schema.c_str()));
}

// The message of a failure.
std::optional<std::string> LoadExtension(Database& self, const Path& path,
                                         const std::optional<std::string>& entry) {
  char* message = nullptr;
  const int status =
      sqlite3_load_extension(self.db(), path.c_str(), entry ? entry->c_str() : nullptr, &message);
  const Owned<char, sqlite3_free> owned(message);
  if (status == SQLITE_OK) return std::nullopt;
  return message == nullptr ? sqlite3_errstr(status) : message;
}

bind::MaybeValue Serialize(v8::Isolate* isolate, Database& self, const std::string& schema) {
  sqlite3_int64 size = 0;
  const Owned<uint8_t, sqlite3_free> data(sqlite3_serialize(self.db(), schema.c_str(), &size, 0));
  if (data == nullptr && size != 0) return bind::ToValue(isolate, SQLITE_MISUSE);
  return CopyToJs(isolate, data.get(), size);
}

int Deserialize(Database& self, const std::string& schema, Bytes image) {
  self.connection->StopStatements();
  auto* copy = static_cast<uint8_t*>(sqlite3_malloc64(image.size()));
  if (copy == nullptr) return SQLITE_NOMEM;
  std::memcpy(copy, image.data(), image.size());
  const auto size = static_cast<sqlite3_int64>(image.size());
  return sqlite3_deserialize(self.db(), schema.c_str(), copy, size, size,
                             SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
}

struct Function {
  Connection& connection;
  int id;
  bool big;
};

// False unless it is a value of SQLite's. The host gives any other to fail the statement.
bool SetResult(sqlite3_context* context, v8::Isolate* isolate, v8::Local<v8::Value> result) {
  const std::optional<SqlValue> value = bind::FromJs<SqlValue>::Convert(isolate, result);
  if (!value) return false;
  if (const auto* number = std::get_if<double>(&*value)) {
    sqlite3_result_double(context, *number);
  } else if (const auto* integer = std::get_if<int64_t>(&*value)) {
    sqlite3_result_int64(context, *integer);
  } else if (const auto* text = std::get_if<std::string>(&*value)) {
    sqlite3_result_text64(context, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  } else if (const auto* bytes = std::get_if<Bytes>(&*value)) {
    const void* data = bytes->empty() ? static_cast<const void*>("") : bytes->data();
    sqlite3_result_blob64(context, data, bytes->size(), SQLITE_TRANSIENT);
  }
  return true;
}

// The host gets the call, the function's id, the id of an aggregate's state, and the arguments.
template <Connection::Call kCall>
void Invoke(sqlite3_context* context, int count, sqlite3_value** values) {
  const auto& [connection, id, big] = *static_cast<Function*>(sqlite3_user_data(context));
  if (connection.releasing()) return;
  uint32_t state = 0;
  if (kCall != Connection::kFunction) {
    auto* slot = static_cast<uint32_t*>(sqlite3_aggregate_context(context, sizeof state));
    if (slot == nullptr) {
      sqlite3_result_error_nomem(context);
      return;
    }
    if (*slot == 0) *slot = connection.NewAggregateId();
    state = *slot;
  }
  v8::Isolate* isolate = connection.isolate();
  const v8::HandleScope scope(isolate);
  v8::LocalVector<v8::Value> arguments(
      isolate, {v8::Integer::New(isolate, kCall), v8::Integer::New(isolate, id),
                v8::Integer::NewFromUnsigned(isolate, state)});
  v8::Local<v8::Value> result;
  for (sqlite3_value* value : std::span(values, count)) {
    if (FromSql(isolate, value, big).ToLocal(&result)) arguments.push_back(result);
  }
  if (!connection.CallHost({arguments.data(), arguments.size()}).ToLocal(&result) ||
      !SetResult(context, isolate, result)) {
    sqlite3_result_error(context, "a JavaScript function failed", -1);
  }
}

template <Connection::Call kCall>
void Conclude(sqlite3_context* context) {
  Invoke<kCall>(context, 0, nullptr);
}

// `kind` is 0 for a plain function, 1 for an aggregate and 2 for a window function.
int Define(Database& self, const std::string& name, int arity, int flags, int kind, int id,
           bool big) {
  auto* function = new Function{.connection = *self.connection, .id = id, .big = big};
  auto destroy = [](void* held) { delete static_cast<Function*>(held); };
  flags |= SQLITE_UTF8;
  if (kind == 0) {
    return sqlite3_create_function_v2(self.db(), name.c_str(), arity, flags, function,
                                      Invoke<Connection::kFunction>, nullptr, nullptr, destroy);
  }
  return sqlite3_create_window_function(
      self.db(), name.c_str(), arity, flags, function, Invoke<Connection::kStep>,
      Conclude<Connection::kFinal>, kind == 2 ? Conclude<Connection::kValue> : nullptr,
      kind == 2 ? Invoke<Connection::kInverse> : nullptr, destroy);
}

// The host's answer, if it is an integer.
template <typename... Args>
int AskNumber(void* held, int otherwise, Connection::Call call, Args... args) {
  auto& connection = *static_cast<Connection*>(held);
  if (connection.releasing()) return otherwise;
  const v8::HandleScope scope(connection.isolate());
  v8::Local<v8::Value> answer;
  if (!connection.Ask(call, args...).ToLocal(&answer) || !answer->IsInt32()) return otherwise;
  return answer.As<v8::Int32>()->Value();
}

int Authorize(void* held, int action, const char* first, const char* second, const char* schema,
              const char* trigger) {
  return AskNumber(held, SQLITE_DENY, Connection::kAuthorize, action, OrNothing(first),
                   OrNothing(second), OrNothing(schema), OrNothing(trigger));
}

int SetAuthorizing(Database& self, bool on) {
  return sqlite3_set_authorizer(self.db(), on ? Authorize : nullptr, self.connection.get());
}

int Trace(unsigned /*kind*/, void* held, void* statement, void* duration_ns) {
  const Owned<char, sqlite3_free> sql(sqlite3_expanded_sql(static_cast<sqlite3_stmt*>(statement)));
  return AskNumber(held, 0, Connection::kTrace, OrNothing(sql.get()),
                   *static_cast<int64_t*>(duration_ns));
}

int SetTracing(Database& self, bool on) {
  return sqlite3_trace_v2(self.db(), on ? SQLITE_TRACE_PROFILE : 0, Trace, self.connection.get());
}

using Session = Owner<sqlite3_session>;

std::variant<int, std::unique_ptr<Session>> CreateSession(Database& self, const std::string& schema,
                                                          const std::optional<std::string>& table) {
  sqlite3_session* created = nullptr;
  if (const int status = sqlite3session_create(self.db(), schema.c_str(), &created)) return status;
  auto session = std::make_unique<Session>(self.connection, created);
  if (const int status = sqlite3session_attach(created, table ? table->c_str() : nullptr)) {
    return status;
  }
  return session;
}

void CloseSession(Session& session) { session.Close(); }

bind::MaybeValue Changes(v8::Isolate* isolate, Session& session, bool as_patch) {
  if (session.get() == nullptr) return bind::ToValue(isolate, SQLITE_MISUSE);
  int size = 0;
  void* data = nullptr;
  const int status =
      (as_patch ? sqlite3session_patchset : sqlite3session_changeset)(session.get(), &size, &data);
  const Owned<void, sqlite3_free> owned(data);
  return status == SQLITE_OK ? CopyToJs(isolate, data, size) : bind::ToValue(isolate, status);
}

int ApplyChanges(Database& self, Bytes changes) {
  if (!std::in_range<int>(changes.size())) return SQLITE_TOOBIG;
  // The host may take the bytes away.
  std::vector<uint8_t> copy(changes.begin(), changes.end());
  auto filter = [](void* held, const char* table) {
    return AskNumber(held, 0, Connection::kFilter, table);
  };
  auto conflict = [](void* held, int kind, sqlite3_changeset_iter*) {
    return AskNumber(held, SQLITE_CHANGESET_ABORT, Connection::kConflict, kind);
  };
  return sqlite3changeset_apply(self.db(), static_cast<int>(copy.size()), copy.data(), filter,
                                conflict, self.connection.get());
}

// SQLite keeps the source open, though closed, until the copy is finished.
struct Copy {
  std::shared_ptr<Connection> target;
  Owned<sqlite3_backup, sqlite3_backup_finish> backup;
};

struct Backup final : Native<Backup> {
  std::shared_ptr<Copy> copy = std::make_shared<Copy>();
  std::string file;
};

// If there is none, the target has the error.
std::unique_ptr<Backup> StartBackup(Database& target, const std::string& target_schema,
                                    Database& source, const std::string& source_schema) {
  sqlite3_backup* copy =
      sqlite3_backup_init(target.db(), target_schema.c_str(), source.db(), source_schema.c_str());
  if (copy == nullptr) return nullptr;
  auto self = std::make_unique<Backup>();
  self->copy->target = target.connection;
  self->copy->backup.reset(copy);
  self->file = Location(target, target_schema).value_or("");
  return self;
}

// Gives a code, the number of pages and how many remain.
bind::MaybeValue StepBackup(Runtime& runtime, Backup& self, int pages, Callback done) {
  return Perform(runtime,
                 {.name = "sqlite.backup", .path = self.file, .writes = !self.file.empty()},
                 std::move(done), [copy = self.copy, pages](const loop::Operation&) {
                   sqlite3_backup* backup = copy->backup.get();
                   const int status = sqlite3_backup_step(backup, pages);
                   return std::tuple(status, sqlite3_backup_pagecount(backup),
                                     sqlite3_backup_remaining(backup));
                 });
}

// Between steps, and before the target closes.
void FinishBackup(Backup& self) { self.copy->backup = nullptr; }

NamedConstants Constants() {
  return {GYRE_NAMED(SQLITE_DBCONFIG_ENABLE_FKEY),
          GYRE_NAMED(SQLITE_DBCONFIG_DQS_DML),
          GYRE_NAMED(SQLITE_DBCONFIG_DQS_DDL),
          GYRE_NAMED(SQLITE_DBCONFIG_DEFENSIVE),
          GYRE_NAMED(SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION),
          GYRE_NAMED(SQLITE_DETERMINISTIC),
          GYRE_NAMED(SQLITE_DIRECTONLY),
          GYRE_NAMED(SQLITE_ERROR),
          GYRE_NAMED(SQLITE_ABORT),
          GYRE_NAMED(SQLITE_BUSY),
          GYRE_NAMED(SQLITE_LOCKED),
          GYRE_NAMED(SQLITE_DONE)};
}

constexpr Binding kFunctions[] = {Bind<&Create>("create"),
                                  Bind<&Open>("open"),
                                  Bind<&Close>("close"),
                                  Bind<&LastError>("lastError"),
                                  Bind<&DescribeCode>("describeCode"),
                                  Bind<&Exec>("exec"),
                                  Bind<&Configure>("configure"),
                                  Bind<&SetTimeout>("setTimeout"),
                                  Bind<&Limit>("limit"),
                                  Bind<&InTransaction>("inTransaction"),
                                  Bind<&Location>("location"),
                                  Bind<&LoadExtension>("loadExtension"),
                                  Bind<&Serialize>("serialize"),
                                  Bind<&Deserialize>("deserialize"),
                                  Bind<&Define>("define"),
                                  Bind<&SetAuthorizing>("setAuthorizing"),
                                  Bind<&SetTracing>("setTracing"),
                                  Bind<&CreateSession>("createSession"),
                                  Bind<&CloseSession>("closeSession"),
                                  Bind<&Changes>("changes"),
                                  Bind<&ApplyChanges>("applyChanges"),
                                  Bind<&StartBackup>("startBackup"),
                                  Bind<&StepBackup>("stepBackup"),
                                  Bind<&FinishBackup>("finishBackup"),
                                  Bind<&Constants>("constants")};
const Facility kSqlite("sqlite", kFunctions);

}  // namespace
}  // namespace gyre::sqlite
