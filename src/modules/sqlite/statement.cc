// binding('sqliteStatement'): prepared statements, for lib/io/sqlite/statement.js. A number among
// the results is SQLite's code. SQLite itself refuses the null of a statement that has closed.

#include <v8-context.h>
#include <v8-object.h>

#include <string>
#include <tuple>

#include "src/modules/owned.h"
#include "src/modules/sqlite/connection.h"

namespace gyre::sqlite {
namespace {

using Statement = Owner<sqlite3_stmt>;
using Text = std::optional<const char*>;

// Null if the text holds no statement.
std::variant<int, std::unique_ptr<Statement>> Prepare(Database& database, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  const int status = sqlite3_prepare_v2(database.db(), sql.c_str(), -1, &statement, nullptr);
  if (status != SQLITE_OK) return status;
  if (statement == nullptr) return nullptr;
  return std::make_unique<Statement>(database.connection, statement);
}

void Close(Statement& self) { self.Close(); }

std::vector<Text> ParameterNames(Statement& self) {
  std::vector<Text> names;
  for (int i = 1; i <= sqlite3_bind_parameter_count(self.get()); ++i) {
    names.push_back(OrNothing(sqlite3_bind_parameter_name(self.get(), i)));
  }
  return names;
}

int Reset(Statement& self, bool unbind) {
  const int status = sqlite3_reset(self.get());
  if (unbind && self.get() != nullptr) sqlite3_clear_bindings(self.get());
  return status;
}

int BindValue(Statement& self, int index, const SqlValue& value) {
  sqlite3_stmt* statement = self.get();
  if (const auto* number = std::get_if<double>(&value)) {
    return sqlite3_bind_double(statement, index, *number);
  }
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
  const auto* bytes = std::get_if<Bytes>(&value);
  if (bytes == nullptr) return sqlite3_bind_null(statement, index);
  if (bytes->empty()) return sqlite3_bind_zeroblob(statement, index, 0);
  return sqlite3_bind_blob64(statement, index, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
}

// Up to `most` rows, or a code, or as a BigInt the integer that a number could not hold.
bind::MaybeValue Rows(v8::Isolate* isolate, Statement& self, double most, bool big,
                      bool as_arrays) {
  sqlite3_stmt* statement = self.get();
  v8::LocalVector<v8::Value> rows(isolate);
  v8::LocalVector<v8::Name> names(isolate);
  v8::LocalVector<v8::Value> cells(isolate);
  while (static_cast<double>(rows.size()) < most) {
    const int status = sqlite3_step(statement);
    if (status == SQLITE_DONE) break;
    if (status != SQLITE_ROW) return bind::ToValue(isolate, status);
    // Known only now, since a step prepares the statement again if the schema has changed.
    const int count = sqlite3_column_count(statement);
    for (int i = 0; !as_arrays && rows.empty() && i < count; ++i) {
      const char* name = sqlite3_column_name(statement, i);
      if (name == nullptr) return bind::ToValue(isolate, SQLITE_NOMEM);
      names.push_back(bind::Intern(isolate, name));
    }
    v8::EscapableHandleScope scope(isolate);
    cells.resize(count);
    for (int i = 0; i < count; ++i) {
      if (!FromSql(isolate, sqlite3_column_value(statement, i), big).ToLocal(&cells[i])) return {};
      if (!big && cells[i]->IsBigInt()) return scope.Escape(cells[i]);
    }
    const v8::Local<v8::Object> row =
        as_arrays ? v8::Array::New(isolate, cells.data(), count).As<v8::Object>()
                  : v8::Object::New(isolate, v8::Null(isolate), names.data(), cells.data(), count);
    rows.push_back(scope.Escape(row));
  }
  return v8::Array::New(isolate, rows.data(), rows.size());
}

// The count of changes and the last row's id, or a code.
bind::MaybeValue Run(v8::Isolate* isolate, Statement& self) {
  if (self.get() == nullptr) return bind::ToValue(isolate, SQLITE_MISUSE);
  sqlite3_step(self.get());
  if (const int status = sqlite3_reset(self.get())) return bind::ToValue(isolate, status);
  sqlite3* db = sqlite3_db_handle(self.get());
  return bind::ToValue(isolate, std::pair(v8::BigInt::New(isolate, sqlite3_changes64(db)),
                                          v8::BigInt::New(isolate, sqlite3_last_insert_rowid(db))));
}

std::vector<std::tuple<Text, Text, Text, Text, Text>> Columns(Statement& self) {
  sqlite3_stmt* statement = self.get();
  std::vector<std::tuple<Text, Text, Text, Text, Text>> columns;
  columns.reserve(sqlite3_column_count(statement));
  for (int i = 0; i < sqlite3_column_count(statement); ++i) {
    columns.emplace_back(OrNothing(sqlite3_column_origin_name(statement, i)),
                         OrNothing(sqlite3_column_database_name(statement, i)),
                         OrNothing(sqlite3_column_name(statement, i)),
                         OrNothing(sqlite3_column_table_name(statement, i)),
                         OrNothing(sqlite3_column_decltype(statement, i)));
  }
  return columns;
}

bind::MaybeValue Sql(v8::Isolate* isolate, Statement& self, bool expanded) {
  if (!expanded) return bind::ToValue(isolate, OrNothing(sqlite3_sql(self.get())));
  const Owned<char, sqlite3_free> text(sqlite3_expanded_sql(self.get()));
  return bind::ToValue(isolate, OrNothing(text.get()));
}

int Counter(Statement& self, int counter, bool reset) {
  return self.get() == nullptr ? 0 : sqlite3_stmt_status(self.get(), counter, reset ? 1 : 0);
}

constexpr Binding kFunctions[] = {
    Bind<&Prepare>("prepare"), Bind<&Close>("close"),     Bind<&ParameterNames>("parameterNames"),
    Bind<&Reset>("reset"),     Bind<&BindValue>("bind"),  Bind<&Rows>("rows"),
    Bind<&Run>("run"),         Bind<&Columns>("columns"), Bind<&Sql>("sql"),
    Bind<&Counter>("counter")};
const Facility kStatement("sqliteStatement", kFunctions);

}  // namespace
}  // namespace gyre::sqlite
