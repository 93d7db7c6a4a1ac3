// binding('ports'): what wakes a MessagePort.

#include <memory>
#include <utility>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/loop/devices.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

// Collecting this does not close the mailbox, which holds the callback until it is closed.
struct Port : Native<Port> {
  loop::Mailbox* mailbox = nullptr;  // Null once it is freed.
};

std::unique_ptr<Port> Open(Runtime& runtime, Callback deliver) {
  deliver.Announce(loop::Queue::kHandle, "MessagePort");
  auto port = std::make_unique<Port>();
  port->mailbox = &runtime.loop().world().devices().NewMailbox(
      runtime.loop(), [deliver = std::move(deliver)] { deliver.Call("message"); });
  return port;
}

void SetBacklog(Port& port, size_t count) {
  if (port.mailbox != nullptr) port.mailbox->SetBacklog(count);
}

void SetRef(Port& port, bool ref) {
  if (port.mailbox != nullptr) port.mailbox->SetRef(ref);
}

void Close(Port& port, Callback on_closed) {
  if (port.mailbox == nullptr || port.mailbox->closing()) return;
  on_closed.Announce(loop::Queue::kHandle, "MessagePort.close");
  port.Pin();
  port.mailbox->Close([&port, on_closed = std::move(on_closed)] {
    port.mailbox = nullptr;
    port.Unpin();
    on_closed.Call("close");
  });
}

constexpr Binding kFunctions[] = {Bind<&Open>("open"), Bind<&SetBacklog>("setBacklog"),
                                  Bind<&SetRef>("setRef"), Bind<&Close>("close")};
const Facility kPorts("ports", kFunctions);

}  // namespace
}  // namespace gyre
