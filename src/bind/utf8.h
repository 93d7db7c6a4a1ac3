// Strings to and from UTF-8, with vector instructions where the text is long enough to gain. What
// is malformed becomes U+FFFD, as in V8. Isolate thread only.

#ifndef GYRE_SRC_BIND_UTF8_H_
#define GYRE_SRC_BIND_UTF8_H_

#include <v8-primitive.h>

#include <span>
#include <string_view>

namespace gyre::bind {

// Writes as many whole characters as fit, and returns their size.
size_t WriteUtf8(v8::Isolate* isolate, v8::Local<v8::String> text, std::span<char> space,
                 size_t* units_read = nullptr);

// Empty, with nothing thrown, if the string would be too long.
v8::MaybeLocal<v8::String> ReadUtf8(v8::Isolate* isolate, std::string_view utf8);

}  // namespace gyre::bind

#endif  // GYRE_SRC_BIND_UTF8_H_
