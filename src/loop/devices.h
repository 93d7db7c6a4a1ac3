// Makes every handle. The world hands one out, so another world can put its own in their place, or
// wrap the real ones and hold back what their listeners hear. Handles belong to the loop; a
// listener must last until its handle is closed. Loop thread only.

#ifndef GYRE_SRC_LOOP_DEVICES_H_
#define GYRE_SRC_LOOP_DEVICES_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "src/base/uv_result.h"
#include "src/loop/child.h"
#include "src/loop/datagram.h"
#include "src/loop/mailbox.h"
#include "src/loop/name_client.h"
#include "src/loop/signal.h"
#include "src/loop/stream.h"
#include "src/loop/watcher.h"

namespace gyre::loop {

class Devices {
 public:
  enum class StreamKind : uint8_t { kTcpSocket, kTcpServer, kPipe, kHandlePassingPipe };

  virtual ~Devices() = default;

  virtual Stream& NewStream(Loop& loop, StreamKind kind, Stream::Listener& listener) = 0;
  virtual UvResult<Stream*> OpenTerminal(Loop& loop, int fd, Stream::Listener& listener) = 0;
  virtual Datagram& NewDatagram(Loop& loop, Datagram::Listener& listener) = 0;
  virtual Handle& Ask(Loop& loop, std::shared_ptr<NameClient> client, const NameQuestion& question,
                      AnswerListener listener) = 0;

  // If the program cannot be run, its pipes are still connected, and are at their end.
  virtual UvResult<Child*> Spawn(Loop& loop, const Command& command,
                                 std::span<const Child::Descriptor> descriptors,
                                 Child::Listener& listener) = 0;
  virtual ChildRun::Result RunChild(const ChildRun& run) = 0;

  virtual UvResult<Signal*> WatchSignal(Loop& loop, int signal, Signal::Listener& listener) = 0;
  virtual int SendSignal(int pid, int signal) = 0;

  virtual Mailbox& NewMailbox(Loop& loop, Mailbox::Deliver deliver) = 0;

  // Has the kernel report on `path` and, for a directory, on its own entries.
  virtual UvResult<Handle*> WatchEvents(Loop& loop, const std::string& path,
                                        FileEventListener listener) = 0;
  // Looks at `path` every `interval_ms` and reports when it differs.
  virtual UvResult<Handle*> PollStat(Loop& loop, const std::string& path, uint32_t interval_ms,
                                     StatListener listener) = 0;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_DEVICES_H_
