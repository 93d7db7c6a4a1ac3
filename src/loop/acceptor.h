// Accepts connections on a listening descriptor, one in each poll phase. libuv can do so too, but
// when descriptors run out it turns clients away without a word. Loop thread only.

#ifndef GYRE_SRC_LOOP_ACCEPTOR_H_
#define GYRE_SRC_LOOP_ACCEPTOR_H_

#include <uv.h>

#include "src/base/uv_result.h"
#include "src/loop/stream.h"

namespace gyre::loop {

class Acceptor {
 public:
  // The result lasts until Close(), which must come before the descriptor is closed.
  static UvResult<Acceptor*> Start(uv_loop_t* loop, int fd, Stream::Listener& listener);

  // Gives a new stream the connection that the listener has heard of. No other is accepted first.
  int HandOver(uv_stream_t* client);

  void Close();

  uv_handle_t* handle() { return reinterpret_cast<uv_handle_t*>(&poll_); }

 private:
  Acceptor(int fd, Stream::Listener& listener) : fd_(fd), listener_(listener) {}

  void Watch();
  void OnReady();
  void TurnClientsAway();

  const int fd_;
  Stream::Listener& listener_;
  uv_poll_t poll_ = {};
  int accepted_ = -1;
  // Given up when no other descriptor is left, so that waiting clients can be told.
  int spare_ = -1;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_ACCEPTOR_H_
