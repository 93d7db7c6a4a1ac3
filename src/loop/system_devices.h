// The operating system's devices, through libuv. It has no state.

#ifndef GYRE_SRC_LOOP_SYSTEM_DEVICES_H_
#define GYRE_SRC_LOOP_SYSTEM_DEVICES_H_

#include "src/loop/devices.h"

namespace gyre::loop {

class SystemDevices : public Devices {
 public:
  // In system_streams.cc.
  Stream& NewStream(Loop& loop, StreamKind kind, Stream::Listener& listener) override;
  UvResult<Stream*> OpenTerminal(Loop& loop, int fd, Stream::Listener& listener) override;

  // In system_datagrams.cc.
  Datagram& NewDatagram(Loop& loop, Datagram::Listener& listener) override;

  // In name_client.cc.
  Handle& Ask(Loop& loop, std::shared_ptr<NameClient> client, const NameQuestion& question,
              AnswerListener listener) override;

  // In system_children.cc.
  UvResult<Child*> Spawn(Loop& loop, const Command& command,
                         std::span<const Child::Descriptor> descriptors,
                         Child::Listener& listener) override;
  ChildRun::Result RunChild(const ChildRun& run) override;

  // In system_devices.cc.
  UvResult<Signal*> WatchSignal(Loop& loop, int signal, Signal::Listener& listener) override;
  int SendSignal(int pid, int signal) override;
  Mailbox& NewMailbox(Loop& loop, Mailbox::Deliver deliver) override;

  // In system_watchers.cc.
  UvResult<Handle*> WatchEvents(Loop& loop, const std::string& path,
                                FileEventListener listener) override;
  UvResult<Handle*> PollStat(Loop& loop, const std::string& path, uint32_t interval_ms,
                             StatListener listener) override;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_SYSTEM_DEVICES_H_
