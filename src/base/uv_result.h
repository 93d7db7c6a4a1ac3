// System failure as a value. JavaScript sees either the value or a negative libuv code.

#ifndef GYRE_SRC_BASE_UV_RESULT_H_
#define GYRE_SRC_BASE_UV_RESULT_H_

#include <utility>
#include <variant>

namespace gyre {

struct UvError {
  int code;  // Negative.
};

// Converts implicitly from both alternatives: `return UvError{status};` or `return value;`.
template <typename T>
using UvResult = std::variant<UvError, T>;

}  // namespace gyre

#endif  // GYRE_SRC_BASE_UV_RESULT_H_
