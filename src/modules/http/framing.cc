#include "src/modules/http/framing.h"

#include <algorithm>
#include <charconv>
#include <system_error>

namespace gyre::http {
namespace {

constexpr std::string_view kBlanks = " \t";

bool Is(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  });
}

std::string_view TrimEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Calls `visit` with each item of a list, empty ones too, and the whitespace after it.
void ForEachItem(std::string_view list, auto visit) {
  for (size_t start = 0; start <= list.size();) {
    const size_t end = std::min(list.find(',', start), list.size());
    start = std::min(list.find_first_not_of(kBlanks, start), end);
    visit(list.substr(start, end - start));
    start = end + 1;
  }
}

}  // namespace

Field FieldNamed(std::string_view name) {
  if (Is(name, "host")) return Field::kHost;
  if (Is(name, "connection") || Is(name, "proxy-connection")) return Field::kConnection;
  if (Is(name, "content-length")) return Field::kLength;
  if (Is(name, "transfer-encoding")) return Field::kCoding;
  if (Is(name, "upgrade")) return Field::kUpgrade;
  return Is(name, "expect") ? Field::kExpect : Field::kOther;
}

std::optional<Fault> Framing::Add(Field field, std::string_view value) {
  if (field == Field::kLength) return AddLength(value);
  if (field == Field::kCoding) return AddCodings(value);
  if (field == Field::kConnection) AddOptions(value);
  has_host |= field == Field::kHost;
  has_expect |= field == Field::kExpect;
  names_protocol |= field == Field::kUpgrade && !value.empty();
  return std::nullopt;
}

std::optional<Fault> Framing::AddLength(std::string_view value) {
  const auto invalid = [](const char* reason) { return Fault("INVALID_CONTENT_LENGTH", reason); };
  if (has_coding && !is_lenient) {
    return invalid("Content-Length can't be present with Transfer-Encoding");
  }
  if (value.empty()) return invalid("Empty Content-Length");
  if (length) return Fault("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length");
  const std::string_view digits = TrimEnd(value);
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] =
      std::from_chars(std::to_address(digits.begin()), end, length.emplace());
  if (error == std::errc::result_out_of_range) return invalid("Content-Length overflow");
  if (stop != end) return kBadLength;
  return std::nullopt;
}

std::optional<Fault> Framing::AddCodings(std::string_view list) {
  const auto invalid = [](const char* reason) {
    return Fault("INVALID_TRANSFER_ENCODING", reason);
  };
  if (length && !is_lenient) {
    return invalid("Transfer-Encoding can't be present with Content-Length");
  }
  if (list.empty()) return invalid("Empty Transfer-Encoding");
  has_coding = true;
  bool follows_chunked = false;
  ForEachItem(list, [&](std::string_view coding) {
    follows_chunked |= is_chunked;
    // Not every reader takes a tab after it for whitespace, and Node does not.
    is_chunked = Is(coding.substr(0, coding.find_last_not_of(' ') + 1), "chunked");
  });
  // Of a response's codings only the last counts. Gateways are known to repeat "chunked".
  if (!follows_chunked || !is_request || is_lenient) return std::nullopt;
  return invalid("Invalid `Transfer-Encoding` header value");
}

void Framing::AddOptions(std::string_view list) {
  ForEachItem(list, [this](std::string_view item) {
    const std::string_view option = TrimEnd(item);
    asks_close |= Is(option, "close");
    asks_keep_alive |= Is(option, "keep-alive");
    asks_upgrade |= Is(option, "upgrade");
  });
}

}  // namespace gyre::http
