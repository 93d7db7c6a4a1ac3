// The text printed above an uncaught error: "file:line\nsource line\n    ^\n".

#ifndef GYRE_SRC_RUNTIME_THROW_LOCATION_H_
#define GYRE_SRC_RUNTIME_THROW_LOCATION_H_

#include <v8-message.h>

#include <string>

namespace gyre {

// Empty if the message has no position.
std::string DescribeThrowLocation(v8::Isolate* isolate, v8::Local<v8::Message> message);

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_THROW_LOCATION_H_
