// A libuv request with its completion. libuv owns it from Start() to Finish(). Loop thread
// only.

#ifndef GYRE_SRC_LOOP_REQUEST_H_
#define GYRE_SRC_LOOP_REQUEST_H_

#include <memory>
#include <tuple>
#include <utility>

#include "src/loop/stream.h"

namespace gyre::loop {

template <typename UvRequest>
struct Request {
  // `begin(request, callback)` makes the libuv call.
  template <typename Begin>
  static int Start(Stream::Done done, Begin begin) {
    auto request = std::make_unique<Request>();
    request->done = std::move(done);
    request->uv.data = request.get();
    const int status = begin(&request->uv, &Finish);
    if (status == 0) std::ignore = request.release();
    return status;
  }

  static void Finish(UvRequest* uv, int status) {
    const std::unique_ptr<Request> request(static_cast<Request*>(uv->data));
    request->done(status);
  }

  UvRequest uv;
  Stream::Done done;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_REQUEST_H_
