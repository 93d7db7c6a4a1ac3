// What a message's fields say about where its body ends, and about the connection after it
// (RFC 9112, sections 6 and 9). Whatever two parties might read differently is a fault.

#ifndef GYRE_SRC_MODULES_HTTP_FRAMING_H_
#define GYRE_SRC_MODULES_HTTP_FRAMING_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace gyre::http {

// Node's code, without its "HPE_", and its reason.
struct Fault {
  const char* code;
  const char* reason;
};

constexpr Fault kBadLength("INVALID_CONTENT_LENGTH", "Invalid character in Content-Length");

// The fields that are read here. Those from kUpgrade on bear on framing.
enum class Field : uint8_t { kOther, kHost, kExpect, kUpgrade, kConnection, kLength, kCoding };

Field FieldNamed(std::string_view name);

struct Framing {
  // `value` has no whitespace at its start.
  std::optional<Fault> Add(Field field, std::string_view value);

  bool is_request = false;
  bool is_lenient = false;

  std::optional<uint64_t> length;
  bool has_coding = false;
  bool is_chunked = false;
  bool has_host = false;
  bool has_expect = false;
  bool names_protocol = false;

  // The options in Connection.
  bool asks_close = false;
  bool asks_keep_alive = false;
  bool asks_upgrade = false;

 private:
  std::optional<Fault> AddLength(std::string_view value);
  std::optional<Fault> AddCodings(std::string_view list);
  void AddOptions(std::string_view list);
};

}  // namespace gyre::http

#endif  // GYRE_SRC_MODULES_HTTP_FRAMING_H_
