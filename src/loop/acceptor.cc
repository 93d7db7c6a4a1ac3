#include "src/loop/acceptor.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <utility>

namespace gyre::loop {
namespace {

int Accept(int fd) { return accept4(fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC); }

int OpenSpare() { return open("/", O_RDONLY | O_CLOEXEC); }

void CloseIfOpen(int& fd) {
  if (fd >= 0) close(std::exchange(fd, -1));
}

}  // namespace

UvResult<Acceptor*> Acceptor::Start(uv_loop_t* loop, int fd, Stream::Listener& listener) {
  std::unique_ptr<Acceptor> acceptor(new Acceptor(fd, listener));
  if (const int status = uv_poll_init(loop, &acceptor->poll_, fd); status < 0) {
    return UvError{status};
  }
  acceptor->poll_.data = acceptor.get();
  acceptor->spare_ = OpenSpare();
  acceptor->Watch();
  return acceptor.release();
}

void Acceptor::Watch() {
  uv_poll_start(&poll_, UV_READABLE, [](uv_poll_t* poll, int /*status*/, int /*events*/) {
    static_cast<Acceptor*>(poll->data)->OnReady();
  });
}

void Acceptor::OnReady() {
  accepted_ = Accept(fd_);
  if (accepted_ >= 0) {
    listener_.OnConnection(0);
    if (accepted_ >= 0) uv_poll_stop(&poll_);
  } else if (const int error = errno; error == EMFILE || error == ENFILE) {
    TurnClientsAway();
    listener_.OnConnection(uv_translate_sys_error(error));
  }
  // Any other failure is a client that has gone, or that another process took first.
}

// Left waiting, they would wake every poll phase.
void Acceptor::TurnClientsAway() {
  CloseIfOpen(spare_);
  for (int client = Accept(fd_); client >= 0; client = Accept(fd_)) close(client);
  spare_ = OpenSpare();
}

int Acceptor::HandOver(uv_stream_t* client) {
  if (accepted_ < 0) return UV_EAGAIN;
  const int status = client->type == UV_TCP
                         ? uv_tcp_open(reinterpret_cast<uv_tcp_t*>(client), accepted_)
                         : uv_pipe_open(reinterpret_cast<uv_pipe_t*>(client), accepted_);
  if (status < 0) close(accepted_);
  accepted_ = -1;
  if (uv_is_active(handle()) == 0) Watch();
  return status;
}

void Acceptor::Close() {
  CloseIfOpen(accepted_);
  CloseIfOpen(spare_);
  uv_close(handle(), [](uv_handle_t* poll) { delete static_cast<Acceptor*>(poll->data); });
}

}  // namespace gyre::loop
