#ifndef GYRE_SRC_LOOP_REQUIRE_H_
#define GYRE_SRC_LOOP_REQUIRE_H_

#include <uv.h>

#include <cstdio>
#include <cstdlib>

namespace gyre::loop {

// Ends the process if a libuv call that the loop cannot do without has failed.
inline void Require(int status, const char* purpose) {
  if (status == 0) return;
  std::fprintf(stderr, "gyre: cannot %s: %s\n", purpose, uv_strerror(status));
  std::abort();
}

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_REQUIRE_H_
