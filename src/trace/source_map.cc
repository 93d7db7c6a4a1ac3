#include "src/trace/source_map.h"

#include <v8-container.h>
#include <v8-exception.h>
#include <v8-json.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "src/bind/convert.h"

namespace gyre::trace {
namespace {

namespace fs = std::filesystem;

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    std::string byte;
    const bool escaped = text[i] == '%' && absl::HexStringToBytes(text.substr(i + 1, 2), &byte);
    decoded += escaped ? byte : text.substr(i, 1);
    if (escaped) i += 2;
  }
  return decoded;
}

std::optional<std::string> ReadText(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::string(absl::StripPrefix(content.view(), "\xEF\xBB\xBF"));
}

std::string ContentOfDataUrl(std::string_view url) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(url, absl::MaxSplits(',', 1));
  const std::string data = PercentDecoded(parts.second);
  std::string text;
  return parts.first.ends_with(";base64") && absl::Base64Unescape(data, &text) ? text : data;
}

// Reads parsed JSON without looking at prototypes, where the program may have put getters.
class Json {
 public:
  Json(v8::Isolate* isolate, v8::Local<v8::Value> value) : isolate_(isolate), value_(value) {}

  Json operator[](std::string_view key) const {
    const v8::Local<v8::Context> context = isolate_->GetCurrentContext();
    const v8::Local<v8::String> name = bind::Intern(isolate_, key);
    v8::Local<v8::Value> found = v8::Undefined(isolate_);
    if (value_->IsObject() &&
        value_.As<v8::Object>()->HasOwnProperty(context, name).FromMaybe(false)) {
      found = value_.As<v8::Object>()->Get(context, name).FromMaybe(found);
    }
    return {isolate_, found};
  }
  size_t size() const { return value_->IsArray() ? value_.As<v8::Array>()->Length() : 0; }
  std::optional<std::string> text() const {
    return bind::FromJs<std::string>::Convert(isolate_, value_);
  }

 private:
  v8::Isolate* isolate_;
  v8::Local<v8::Value> value_;
};

// One base64 VLQ number.
std::optional<int> TakeNumber(std::string_view& text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  size_t value = 0;
  for (int shift = 0; shift < 30 && !text.empty(); shift += 5) {
    const size_t digit = kDigits.find(text.front());
    if (digit == std::string_view::npos) break;
    text.remove_prefix(1);
    value |= (digit & 31) << shift;
    if (digit < 32) return static_cast<int>(value >> 1) * (value % 2 == 0 ? 1 : -1);
  }
  return std::nullopt;
}

}  // namespace

std::string PathOf(std::string_view name) {
  if (!absl::ConsumePrefix(&name, "file://")) return std::string(name);
  return PercentDecoded(name.substr(0, name.find_first_of("?#")));
}

std::optional<SourceMap> SourceMap::Read(v8::Isolate* isolate, std::string_view script,
                                         std::string_view url) {
  const bool is_inline = url.starts_with("data:");
  fs::path path = PathOf(script);
  if (!is_inline) {
    path = path.parent_path() / (url.starts_with("file:") ? PathOf(url) : PercentDecoded(url));
  }
  const std::string text = is_inline ? ContentOfDataUrl(url) : ReadText(path).value_or("");

  const v8::HandleScope scope(isolate);
  const v8::TryCatch ignored(isolate);
  v8::Local<v8::Value> value;
  if (!bind::ToValue(isolate, text).ToLocal(&value) ||
      !v8::JSON::Parse(isolate->GetCurrentContext(), value.As<v8::String>()).ToLocal(&value)) {
    return std::nullopt;
  }
  const Json json(isolate, value);
  const fs::path root = path.parent_path() / PathOf(json["sourceRoot"].text().value_or(""));
  SourceMap map;
  for (size_t i = 0; i < json["sources"].size(); ++i) {
    const std::string index = std::to_string(i);
    const std::string name = PathOf(json["sources"][index].text().value_or(""));
    Source& source = map.sources_.emplace_back();
    source.path =
        name.find("://") != std::string::npos ? name : (root / name).lexically_normal().string();
    source.content = json["sourcesContent"][index].text();
    if (!source.content) source.content = ReadText(source.path);
  }
  if (!map.Decode(json["mappings"].text().value_or(""))) return std::nullopt;
  return map;
}

bool SourceMap::Decode(std::string_view mappings) {
  // Each is given as its difference from the one before. A fifth, the name, is of no use here.
  std::array<int, 4> fields = {};
  for (const std::string_view line : absl::StrSplit(mappings, ';')) {
    std::vector<Segment>& segments = lines_.emplace_back();
    fields[0] = 0;
    for (std::string_view text : absl::StrSplit(line, ',', absl::SkipEmpty())) {
      size_t count = 0;
      for (; count < fields.size() && !text.empty(); ++count) {
        const std::optional<int> step = TakeNumber(text);
        if (!step || __builtin_add_overflow(fields[count], *step, &fields[count])) return false;
      }
      if (count < fields.size()) continue;
      if (static_cast<size_t>(fields[1]) >= sources_.size()) return false;
      segments.push_back({fields[0], fields[1], fields[2], fields[3]});
    }
    std::ranges::stable_sort(segments, {}, &Segment::column);
  }
  return true;
}

std::optional<SourceMap::Position> SourceMap::Find(int line, int column) const {
  if (line < 1 || static_cast<size_t>(line) > lines_.size()) return std::nullopt;
  const std::vector<Segment>& segments = lines_[line - 1];
  if (segments.empty()) return std::nullopt;
  const auto after = std::ranges::upper_bound(segments, column - 1, {}, &Segment::column);
  const Segment& found = after == segments.begin() ? *after : *std::prev(after);
  return Position{.source = &sources_[found.source],
                  .line = found.source_line + 1,
                  .column = found.source_column + 1};
}

}  // namespace gyre::trace
