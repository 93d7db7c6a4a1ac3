#include "src/modules/inspector/protocol.h"

#include <unicode/unistr.h>
#include <v8-exception.h>
#include <v8-json.h>

#include "absl/strings/str_format.h"

namespace gyre::inspector {

std::unique_ptr<v8_inspector::StringBuffer> FromUtf8(std::string_view text) {
  const auto wide = icu::UnicodeString::fromUTF8(text);
  return v8_inspector::StringBuffer::create({.is_8_bit = false,
                                             .length = static_cast<size_t>(wide.length()),
                                             .characters = wide.getBuffer()});
}

std::string ToUtf8(v8_inspector::StringView view) {
  if (view.is_8_bit) return {static_cast<const char*>(view.characters), view.length};
  std::string text;
  return icu::UnicodeString(static_cast<const char16_t*>(view.characters),
                            static_cast<int32_t>(view.length))
      .toUTF8String(text);
}

std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == '"' || byte == '\\') {
      absl::StrAppendFormat(&quoted, "\\u%04x", byte);
    } else {
      quoted += static_cast<char>(byte);
    }
  }
  return quoted + '"';
}

std::string FileUrl(std::string_view path) {
  constexpr std::string_view kReserved = "\"#%<>?\\^`{}";
  std::string url = "file://";
  for (const unsigned char byte : path) {
    if (byte <= ' ' || byte > '~' || kReserved.find(static_cast<char>(byte)) != kReserved.npos) {
      absl::StrAppendFormat(&url, "%%%02X", byte);
    } else {
      url += static_cast<char>(byte);
    }
  }
  return url;
}

Command::Command(v8::Isolate* isolate, std::string_view text)
    : isolate_(isolate), message_(v8::Undefined(isolate)) {
  const v8::TryCatch try_catch(isolate);
  v8::Local<v8::Value> json;
  if (!bind::ToValue(isolate, text).ToLocal(&json)) return;
  message_ =
      v8::JSON::Parse(isolate->GetCurrentContext(), json.As<v8::String>()).FromMaybe(message_);
}

v8::Local<v8::Value> Command::Member(v8::Local<v8::Value> object, std::string_view name) const {
  const v8::Local<v8::Context> context = isolate_->GetCurrentContext();
  const v8::Local<v8::String> key = bind::Intern(isolate_, name);
  const v8::Local<v8::Value> absent = v8::Undefined(isolate_);
  if (!object->IsObject()) return absent;
  if (!object.As<v8::Object>()->HasOwnProperty(context, key).FromMaybe(false)) return absent;
  return object.As<v8::Object>()->Get(context, key).FromMaybe(absent);
}

std::string Notification(std::string_view method, std::string_view parameters) {
  return absl::StrFormat(R"({"method":"%s","params":%s})", method, parameters);
}

std::string Success(const Command& command) {
  return absl::StrFormat(R"({"id":%d,"result":{}})", command.id());
}

std::string Failure(const Command& command, std::string_view reason) {
  return absl::StrFormat(R"({"id":%d,"error":{"code":-32602,"message":%s}})", command.id(),
                         Quote(reason));
}

}  // namespace gyre::inspector
