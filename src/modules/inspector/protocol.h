// The text of the DevTools protocol, read and written without running any script.

#ifndef GYRE_SRC_MODULES_INSPECTOR_PROTOCOL_H_
#define GYRE_SRC_MODULES_INSPECTOR_PROTOCOL_H_

#include <v8-value.h>

#include <optional>
#include <string>
#include <string_view>

#include "src/bind/convert.h"
#include "src/modules/inspector/v8_inspector.h"

namespace gyre::inspector {

// V8 reads such a view as UTF-8 if it is a message, and as Latin-1 otherwise.
inline v8_inspector::StringView ViewOf(std::string_view bytes) {
  return {.length = bytes.size(), .characters = bytes.data()};
}
std::unique_ptr<v8_inspector::StringBuffer> FromUtf8(std::string_view text);
std::string ToUtf8(v8_inspector::StringView view);

// The text as a JSON string.
std::string Quote(std::string_view text);
// As debuggers spell the URL of a script that is named by its path.
std::string FileUrl(std::string_view path);

// A client's message. It needs a HandleScope. What is malformed reads as absent.
class Command {
 public:
  Command(v8::Isolate* isolate, std::string_view text);

  int id() const { return Read<int>(message_, "id").value_or(0); }
  std::string method() const { return Read<std::string>(message_, "method").value_or(""); }
  // Names the worker that the message is for.
  std::optional<std::string> session_id() const { return Read<std::string>(message_, "sessionId"); }
  template <typename T>
  std::optional<T> Parameter(std::string_view name) const {
    return Read<T>(Member(message_, "params"), name);
  }

 private:
  v8::Local<v8::Value> Member(v8::Local<v8::Value> object, std::string_view name) const;
  template <typename T>
  std::optional<T> Read(v8::Local<v8::Value> object, std::string_view name) const {
    return bind::FromJs<T>::Convert(isolate_, Member(object, name));
  }

  v8::Isolate* isolate_;
  v8::Local<v8::Value> message_;
};

std::string Notification(std::string_view method, std::string_view parameters = "{}");
std::string Success(const Command& command);
std::string Failure(const Command& command, std::string_view reason);

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_PROTOCOL_H_
