// libuv's file functions, called so that they block. Any thread.

#ifndef GYRE_SRC_MODULES_FS_REQUEST_H_
#define GYRE_SRC_MODULES_FS_REQUEST_H_

#include <uv.h>

#include <cstdint>

namespace gyre::fs {

// For a call that leaves more than a number behind.
class Request {
 public:
  Request() = default;
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() { uv_fs_req_cleanup(&request_); }

  // Once only. Returns a count, a descriptor, 0, or a negative code.
  template <typename Function, typename... Args>
  int64_t Run(Function function, Args... args) {
    const int status = function(nullptr, &request_, args..., nullptr);
    // The status is cut to an int, and the result is not set when libuv refuses the arguments.
    return request_.result != 0 ? request_.result : status;
  }

  const uv_stat_t& stat() const { return request_.statbuf; }
  template <typename T>
  const T* output() const {
    return static_cast<const T*>(request_.ptr);
  }

 private:
  uv_fs_t request_{};
};

template <typename Function, typename... Args>
int64_t Run(Function function, Args... args) {
  return Request().Run(function, args...);
}

// For a call that gives no count.
template <typename Function, typename... Args>
int Status(Function function, Args... args) {
  return static_cast<int>(Run(function, args...));
}

}  // namespace gyre::fs

#endif  // GYRE_SRC_MODULES_FS_REQUEST_H_
