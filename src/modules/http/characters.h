// The classes of bytes in HTTP's grammar, as bits.

#ifndef GYRE_SRC_MODULES_HTTP_CHARACTERS_H_
#define GYRE_SRC_MODULES_HTTP_CHARACTERS_H_

#include <array>
#include <cstdint>
#include <string_view>

namespace gyre::http {

enum Kind : uint8_t {
  kLetter = 1 << 0,
  kToken = 1 << 1,
  kBlank = 1 << 2,
  kAuthority = 1 << 3,
  kPath = 1 << 4,    // Visible ASCII, but for what starts a query or a fragment.
  kText = 1 << 5,    // A field's value: no control character but the tab.
  kQuoted = 1 << 6,  // Text, but for the quote and the backslash.
  kInLine = 1 << 7,  // All but CR, LF and NUL.
};

inline constexpr std::array<uint8_t, 256> kKinds = [] {
  std::array<uint8_t, 256> kinds = {};
  for (int byte = 1; byte < 256; ++byte) {
    const auto in = [byte](std::string_view set) {
      return set.find(static_cast<char>(byte)) != std::string_view::npos;
    };
    const bool is_letter = (byte >= 'A' && byte <= 'Z') || (byte >= 'a' && byte <= 'z');
    const bool is_plain = is_letter || in("0123456789");
    const bool is_text = byte == '\t' || (byte >= ' ' && byte != 0x7f);
    if (is_letter) kinds[byte] |= kLetter;
    if (is_plain || in("!#$%&'*+-.^_`|~")) kinds[byte] |= kToken;
    if (in(" \t")) kinds[byte] |= kBlank;
    if (is_plain || in("!$%&'()*+,-.:;=[]_~")) kinds[byte] |= kAuthority;
    if (byte > ' ' && byte < 0x7f && !in("?#")) kinds[byte] |= kPath;
    if (is_text) kinds[byte] |= kText;
    if (is_text && !in("\"\\")) kinds[byte] |= kQuoted;
    if (!in("\r\n")) kinds[byte] |= kInLine;
  }
  return kinds;
}();

inline bool IsOf(uint8_t kinds, char byte) {
  return (kKinds[static_cast<uint8_t>(byte)] & kinds) != 0;
}

inline bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

}  // namespace gyre::http

#endif  // GYRE_SRC_MODULES_HTTP_CHARACTERS_H_
