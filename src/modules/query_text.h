// Makes a binding of a libuv function that writes a path or a name: Bind<&QueryText<uv_cwd>>.

#ifndef GYRE_SRC_MODULES_QUERY_TEXT_H_
#define GYRE_SRC_MODULES_QUERY_TEXT_H_

#include <array>
#include <climits>
#include <string>

#include "src/base/uv_result.h"

namespace gyre {

template <int (*Query)(char*, size_t*)>
UvResult<std::string> QueryText() {
  std::array<char, PATH_MAX + 1> text;
  size_t size = text.size();
  if (const int status = Query(text.data(), &size); status < 0) return UvError{status};
  return std::string(text.data(), size);
}

}  // namespace gyre

#endif  // GYRE_SRC_MODULES_QUERY_TEXT_H_
