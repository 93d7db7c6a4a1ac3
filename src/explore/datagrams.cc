#include "src/explore/datagrams.h"

#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/explore/fence.h"
#include "src/explore/simulated_handle.h"

namespace gyre::explore {
namespace {

using loop::Endpoint;
using loop::Stream;

// A handle whose real twin hears whole events. Each stands in its party's channel as one byte.
template <typename Interface>
class Relay : public SimulatedHandle<Interface>, protected Source {
 protected:
  using Event = absl::AnyInvocable<void()>;

  template <typename... Args>
  Relay(Outside& outside, std::string_view identity, Args&&... args)
      : SimulatedHandle<Interface>(std::forward<Args>(args)...),
        outside_(outside),
        task_(outside.director().NextKey(this->type())),
        party_(outside.NewParty(identity)),
        channel_(party_->AddChannel(task_)) {
    channel_.release = [this](std::string_view marks) {
      released_ += marks.size();
      stage().Wake(*this);
    };
  }

  void Hold(Event event) {
    events_.push_back(std::move(event));
    party_->Hold(channel_, "e");
  }

  bool IsReady() const override { return !this->closing() && released_ > 0; }

  void Deliver() override {
    for (int turn = 0; turn < kEventsPerTurn && Relay::IsReady(); ++turn) {
      Event event = std::move(events_.front());
      events_.pop_front();
      --released_;
      event();
      outside_.director().EndCallback();
    }
  }

  void OnClosing() override {
    channel_.release = nullptr;
    channel_.listening = false;
  }

  void OnClosed() override { stage().Forget(*this); }

  Outside& outside() const { return outside_; }
  Stage& stage() const { return outside_.director().stage(); }
  Party& party() const { return *party_; }
  Channel& channel() const { return channel_; }
  size_t unheard() const { return events_.size(); }

 private:
  // libuv's limit for one turn of one socket.
  static constexpr int kEventsPerTurn = 32;

  Key key() const final { return task_; }

  Outside& outside_;
  const Key task_;
  const std::shared_ptr<Party> party_;
  Channel& channel_;
  std::deque<Event> events_;
  size_t released_ = 0;
};

class SimulatedDatagram final : public Relay<loop::Datagram>, private loop::Datagram::Listener {
 public:
  SimulatedDatagram(Network& network, loop::Loop& loop, loop::Datagram::Listener& listener)
      : Relay(network.outside(), "datagram peers", loop),
        network_(network),
        listener_(listener),
        real_(outside().devices().NewDatagram(outside().loop(), *this)) {
    // Like a server's clients, its peers owe it nothing until it has spoken to them.
    channel().shows_life = false;
  }

  int Bind(const Endpoint& local, unsigned flags) override {
    // Runs in parallel would contend for the port.
    if (local.port != 0) {
      outside().director().journal().Write("shares", stage().now(),
                                           absl::StrCat("UDP port ", local.port));
    }
    return real_.Bind(local, flags);
  }

  int Connect(const Target& remote) override { return real_.Connect(remote); }
  UvResult<Endpoint> LocalEndpoint() const override { return real_.LocalEndpoint(); }
  UvResult<Endpoint> RemoteEndpoint() const override { return real_.RemoteEndpoint(); }
  uv_udp_t* SystemSocket() const override { return real_.SystemSocket(); }

  int StartReading() override {
    if (const int status = real_.StartReading(); status < 0) return status;
    const UvResult<Endpoint> local = LocalEndpoint();
    if (const auto* endpoint = std::get_if<Endpoint>(&local)) port_ = endpoint->port;
    ++ActorsOn(port_);
    channel().listening = true;
    SetActive(true);
    return 0;
  }

  int TrySend(Stream::Pieces pieces, const Target& target) override {
    if (!NoteOutput(target)) return UV_ENETUNREACH;
    return real_.TrySend(pieces, target);
  }

  int Send(Stream::Pieces pieces, const Target& target, Stream::Done done) override {
    auto sent = [this, done = std::move(done)](int outcome) mutable {
      outside().AddLiveWork(-1);
      outside().NoteNews();
      completions_.emplace_back([done = std::move(done), outcome]() mutable { done(outcome); });
      stage().Wake(*this);
    };
    if (const int status = real_.Send(pieces, target, std::move(sent)); status < 0) return status;
    outside().AddLiveWork(1);
    stage().AddRequests(1);
    return 0;
  }

 private:
  // Past this, messages are lost, as they are when the system's buffer is full.
  static constexpr size_t kMostHeld = 4096;

  void OnMessage(int status, std::string_view bytes, const Endpoint& sender) override {
    if (unheard() >= kMostHeld) return;
    Hold([this, status, message = std::string(bytes), sender] {
      listener_.OnMessage(status, message, sender);
    });
  }

  int64_t& ActorsOn(uint16_t port) const {
    return outside().director().tree().Counter(Derive(port, "datagram sockets"));
  }

  SimulatedDatagram* SocketOfThisProcess(uint16_t port) const {
    for (loop::Handle* handle : loop().handles()) {
      if (std::string_view(handle->type()) != kType || handle->closing()) continue;
      auto* socket = static_cast<SimulatedDatagram*>(handle);
      if (socket->port_ == port) return socket;
    }
    return nullptr;
  }

  // Returns whether the run may send there.
  bool NoteOutput(const Target& target) {
    const UvResult<Endpoint> peer = target ? UvResult<Endpoint>(*target) : RemoteEndpoint();
    const auto* endpoint = std::get_if<Endpoint>(&peer);
    if (endpoint == nullptr) return true;
    const auto& [address, port] = *endpoint;
    if (!IsLoopback(address) && address != "0.0.0.0" && address != "::") {
      if (!network_.Permits(*endpoint, /*is_tcp=*/true)) return false;
    } else if (SimulatedDatagram* socket = SocketOfThisProcess(port)) {
      socket->party().NoteInput();
      return true;
    } else if (ActorsOn(port) > 0) {
      party().NoteInput();
      return true;
    }
    outside().director().Note("datagrams exchanged with another process");
    outside().AddLiveWork(0);  // Levels the clocks.
    outside().NoteInputToChildren();
    party().NoteInput();
    channel().shows_life = true;
    return true;
  }

  bool IsReady() const override {
    return Relay::IsReady() || (!closing() && !completions_.empty());
  }

  void Deliver() override {
    Relay::Deliver();
    RunCompletions();
  }

  void RunCompletions() {
    for (Event& complete : std::exchange(completions_, {})) {
      stage().AddRequests(-1);
      complete();
      outside().director().EndCallback();
    }
  }

  void OnClosing() override {
    Relay::OnClosing();
    real_.Close();
    // Cancelled sends must report while this socket is still there to hear them.
    outside().Pump();
  }

  void OnClosed() override {
    Relay::OnClosed();
    RunCompletions();
  }

  Network& network_;
  loop::Datagram::Listener& listener_;
  loop::Datagram& real_;
  uint16_t port_ = 0;
  std::deque<Event> completions_;
};

class SimulatedQuestion final : public Relay<loop::Handle> {
 public:
  SimulatedQuestion(Outside& outside, loop::Loop& loop, std::shared_ptr<loop::NameClient> client,
                    const loop::NameQuestion& question, loop::AnswerListener listener)
      : Relay(outside, absl::StrCat("name server for ", question.type, " ", question.name), loop,
              loop::NameClient::kQuestionType),
        listener_(std::move(listener)),
        real_(outside.devices().Ask(
            outside.loop(), std::move(client), question, [this](loop::NameAnswer answer) {
              Hold([this, answer = std::move(answer)]() mutable { listener_(std::move(answer)); });
            })) {
    channel().listening = true;
    SetActive(true);
  }

 private:
  void OnClosing() override {
    Relay::OnClosing();
    real_.Close();
  }

  loop::AnswerListener listener_;
  loop::Handle& real_;
};

}  // namespace

loop::Datagram& NewDatagram(Network& network, loop::Loop& loop,
                            loop::Datagram::Listener& listener) {
  return *new SimulatedDatagram(network, loop, listener);
}

loop::Handle& Ask(Outside& outside, loop::Loop& loop, std::shared_ptr<loop::NameClient> client,
                  const loop::NameQuestion& question, loop::AnswerListener listener) {
  outside.director().Note(absl::StrCat("a name server's answer for ", question.name));
  return *new SimulatedQuestion(outside, loop, std::move(client), question, std::move(listener));
}

}  // namespace gyre::explore
