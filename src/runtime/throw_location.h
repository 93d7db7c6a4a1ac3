// The text printed around an uncaught error.

#ifndef GYRE_SRC_RUNTIME_THROW_LOCATION_H_
#define GYRE_SRC_RUNTIME_THROW_LOCATION_H_

#include <v8-message.h>

#include <string>

#include "src/loop/loop.h"

namespace gyre {

// "file:line\nsource line\n    ^\n". Empty if the message has no position.
std::string DescribeThrowLocation(v8::Isolate* isolate, v8::Local<v8::Message> message);

// Tells the loop's observers, if it has any, of an exception that nothing caught.
void NoteThrow(const loop::Loop& loop, v8::Isolate* isolate, v8::Local<v8::Message> message);

// The callers of a `throw`, one to a line. V8 keeps them only under --trace-uncaught.
struct ThrowStack {
  static ThrowStack Of(v8::Isolate* isolate, v8::Local<v8::Message> message);
  std::string text;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_THROW_LOCATION_H_
