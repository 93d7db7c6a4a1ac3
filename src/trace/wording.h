// The words that all of the tracer's reports share.

#ifndef GYRE_SRC_TRACE_WORDING_H_
#define GYRE_SRC_TRACE_WORDING_H_

#include <string>
#include <string_view>

#include "src/trace/model.h"

namespace gyre::trace {

Kind KindOf(const loop::CallbackInfo& info);
bool IsStreamRequest(std::string_view operation);
// As opposed to a request on a handle, which is answered once.
bool IsHandleEvents(const loop::CallbackInfo& info);

std::string_view KindName(Kind kind);
std::string_view PhaseName(loop::Phase phase);

// "socket" for "TCPSocketWrap", "write" for "stream.write". Any other name is returned as it is.
std::string_view PlainName(std::string_view handle_type);

// "app.js:3", or nothing for no place.
std::string_view Place(const Frame* frame);
std::string FunctionName(const Frame* frame);
// "beat", "closed on 'close'", "GET /users: listUsers"
std::string RunName(const Run& run);
// "setTimeout 10 ms", "fs.stat notes.txt"
std::string Request(std::string_view operation, double delay_ms, std::string_view path);
std::string Request(const Wait& wait);
// The same, with the event of a handle: "socket read", "reply to pg.query".
std::string Request(const Run& run);
std::string Duration(double microseconds);
// One indented line for each frame.
std::string StackLines(const Stack& stack);

// Escapes control characters, so that a name cannot command the terminal or break a line.
std::string Printable(std::string_view text);
// To stderr, at once.
void Report(std::string_view text);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_WORDING_H_
