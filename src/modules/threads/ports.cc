// binding('ports'): channels, and the handle through which a loop receives from one.

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include "src/bind/bind.h"
#include "src/loop/devices.h"
#include "src/modules/threads/endpoint.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre::threads {
namespace {

// Pinned until it has closed.
struct Port : Native<Port> {
  std::unique_ptr<Endpoint> endpoint;  // Null once it is closed or handed on.
  loop::Mailbox* mailbox = nullptr;    // Null once it is freed.
  loop::CallbackId reader = 0;
};

std::pair<std::unique_ptr<Parcel>, std::unique_ptr<Parcel>> NewPair() {
  auto [first, second] = Endpoint::NewPair();
  return {std::make_unique<Parcel>(std::move(first)), std::make_unique<Parcel>(std::move(second))};
}

std::unique_ptr<Parcel> Join(const std::string& name) {
  return std::make_unique<Parcel>(Endpoint::Join(name));
}

std::unique_ptr<Port> Open(Runtime& runtime, Parcel& parcel, Callback deliver) {
  deliver.Announce(loop::Queue::kHandle, "MessagePort");
  auto port = std::make_unique<Port>();
  port->Pin();
  port->endpoint = parcel.Open<Endpoint>();
  port->reader = deliver.id();
  port->mailbox = &runtime.loop().world().devices().NewMailbox(
      runtime.loop(), [&port = *port, deliver = std::move(deliver)] {
        if (port.endpoint == nullptr) return;
        auto [message, ended] = port.endpoint->TakeDelivery();
        if (message) {
          const loop::Transfer transfer = {port.reader, port.mailbox, message->serial};
          deliver.runtime().loop().Notify(&loop::Observer::Receiving, transfer);
        }
        if (message || ended) deliver.Call("message", std::move(message), ended);
      });
  if (port->endpoint != nullptr) port->endpoint->Watch(port->mailbox->bell());
  return port;
}

// Without a port, what the message moves is still taken, and then dropped.
bool Post(v8::Isolate* isolate, std::optional<Port*> port, v8::Local<v8::Value> value) {
  std::optional<Cargo> message = Cargo::Load(isolate, value);
  if (!message || !port || (*port)->endpoint == nullptr) return false;
  if (const loop::Loop& loop = Runtime::From(isolate).loop(); loop.observed()) {
    static std::atomic<uint64_t> last_serial = 0;
    message->serial = ++last_serial;
    loop.Notify(&loop::Observer::Sending,
                loop::Transfer{(*port)->reader, (*port)->mailbox, message->serial});
  }
  return (*port)->endpoint->Post(std::move(*message), isolate);
}

// Sends from an end that no loop listens to, and closes it.
bool PostLast(v8::Isolate* isolate, Parcel& parcel, v8::Local<v8::Value> value) {
  std::optional<Cargo> message = Cargo::Load(isolate, value);
  const std::unique_ptr<Endpoint> endpoint = parcel.Open<Endpoint>();
  return message && endpoint != nullptr && endpoint->Post(std::move(*message), isolate);
}

// The next message in an array, or whether the channel has ended.
std::variant<bool, std::tuple<Cargo>> Take(Port& port) {
  if (port.endpoint == nullptr) return false;
  auto [message, ended] = port.endpoint->TakeNow();
  if (!message) return ended;
  return std::tuple(std::move(*message));
}

void WaitForNews(Runtime& runtime, Port& port) {
  if (port.endpoint == nullptr) return;
  port.endpoint->WaitForNews(runtime.loop().world(), [&runtime] { return !runtime.can_call_js(); });
}

void SetStarted(Port& port, bool started) {
  if (port.endpoint != nullptr) port.endpoint->SetStarted(started);
}

void SetRef(Port& port, bool ref) {
  if (port.mailbox != nullptr) port.mailbox->SetRef(ref);
}

bool ArePeers(const Port& port, const Port& other) {
  return port.endpoint != nullptr && other.endpoint != nullptr &&
         port.endpoint->SharesChannelWith(*other.endpoint);
}

std::unique_ptr<Parcel> Detach(Port& port) {
  if (port.endpoint != nullptr) port.endpoint->Watch(nullptr);
  return std::make_unique<Parcel>(std::move(port.endpoint));
}

// The peer hears of it only once the close phase has served this end.
void Close(Port& port, Callback on_closed) {
  if (port.mailbox == nullptr || port.mailbox->closing()) return;
  on_closed.Announce(loop::Queue::kHandle, "MessagePort.close");
  port.mailbox->Close([&port, on_closed = std::move(on_closed)] {
    port.mailbox = nullptr;
    port.endpoint.reset();
    port.Unpin();
    on_closed.Call("close");
  });
}

constexpr Binding kFunctions[] = {
    Bind<&NewPair>("newPair"),
    Bind<&Join>("join"),
    Bind<&Open>("open"),
    Bind<&Post>("post"),
    Bind<&PostLast>("postLast"),
    Bind<&Take>("take"),
    Bind<&WaitForNews>("waitForNews"),
    Bind<&SetStarted>("setStarted"),
    Bind<&SetRef>("setRef"),
    Bind<&ArePeers>("arePeers"),
    Bind<&Detach>("detach"),
    Bind<&Close>("close"),
};
const Facility kPorts("ports", kFunctions);

}  // namespace
}  // namespace gyre::threads
