#include "src/trace/conversations.h"

#include <unistd.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "src/loop/stream.h"

namespace gyre::trace {
namespace {

constexpr size_t kMostQuestions = 64;
constexpr size_t kMostSent = 4096;

// Abseil's hash differs from process to process.
template <typename... Parts>
uint64_t Number(const Parts&... parts) {
  return std::hash<std::string>()(absl::StrCat(absl::StrCat(parts, " ")...));
}

Mark MarkOf(uint64_t way, uint64_t position) { return way == 0 ? 0 : Number(way, position); }

bool IsPort(const loop::Handle& handle) {
  const std::string_view type = handle.type();
  return type != "TCPSocketWrap" && type != "PipeWrap" && type != "TTYWrap";
}

}  // namespace

void Conversations::NoteChild(int pid, std::span<const loop::Handle* const> pipes) {
  for (size_t fd = 0; fd < pipes.size(); ++fd) {
    if (pipes[fd] != nullptr) child_pipes_[pipes[fd]] = {pid, fd};
  }
}

Conversations::Ways Conversations::WaysOf(const loop::Handle& handle) const {
  if (IsPort(handle)) return {.out = Number("port", getpid()), .in = Number("port", getpid())};
  if (const auto pipe = child_pipes_.find(&handle); pipe != child_pipes_.end()) {
    const auto [pid, fd] = pipe->second;
    return {.out = Number("down", pid, fd), .in = Number("up", pid, fd)};
  }
  const auto& stream = static_cast<const loop::Stream&>(handle);
  if (std::string_view(handle.type()) == "PipeWrap") {
    return {.out = Number("up", getpid(), stream.Descriptor()),
            .in = Number("down", getpid(), stream.Descriptor())};
  }
  const UvResult<loop::Endpoint> local = stream.LocalEndpoint();
  const UvResult<loop::Endpoint> remote = stream.RemoteEndpoint();
  const auto* ours = std::get_if<loop::Endpoint>(&local);
  const auto* theirs = std::get_if<loop::Endpoint>(&remote);
  if (ours == nullptr || theirs == nullptr || ours->address != theirs->address) return {};
  return {.out = Number(ours->port, theirs->port), .in = Number(theirs->port, ours->port)};
}

Conversations::Conversation& Conversations::ConversationOf(const loop::Transfer& transfer) {
  Conversation& conversation = conversations_[transfer.reader];
  if (conversation.ways) return conversation;
  conversation.ways = WaysOf(*transfer.handle);
  // On a port or a child's channel either end may speak first, so nothing is known to be a reply.
  if (conversation.is_accepted || IsPort(*transfer.handle)) return conversation;
  const auto peer = static_cast<const loop::Stream&>(*transfer.handle).RemoteEndpoint();
  const auto* server = std::get_if<loop::Endpoint>(&peer);
  conversation.is_client = server != nullptr && !server->address.empty();
  return conversation;
}

Mark Conversations::Send(const loop::Transfer& transfer, Moment when) {
  Conversation& conversation = ConversationOf(transfer);
  const auto moment = std::make_shared<const Moment>(std::move(when));
  auto& questions = conversation.questions;
  if (std::exchange(conversation.has_reply, false)) questions.clear();
  const bool goes_on = !questions.empty() && questions.back()->origin.site == moment->origin.site &&
                       questions.back()->cause_number() == moment->cause_number();
  if (conversation.is_client && !goes_on && questions.size() < kMostQuestions) {
    questions.push_back(moment);
  }

  const Mark mark = MarkOf(conversation.ways->out, transfer.position);
  if (mark == 0) return 0;
  sent_[mark] = moment;
  sent_order_.push_back(mark);
  if (sent_order_.size() > kMostSent) {
    sent_.erase(sent_order_.front());
    sent_order_.pop_front();
  }
  return mark;
}

Conversations::Arrival Conversations::Receive(const loop::Transfer& transfer) {
  Conversation& conversation = ConversationOf(transfer);
  Arrival arrival = {.mark = MarkOf(conversation.ways->in, transfer.position),
                     .is_request = conversation.is_accepted};
  if (auto sent = sent_.extract(arrival.mark)) arrival.sent = std::move(sent.mapped());
  auto& questions = conversation.questions;
  if (std::exchange(conversation.has_reply, true) && questions.size() > 1) questions.pop_front();
  if (!questions.empty()) arrival.asked = questions.front();
  return arrival;
}

}  // namespace gyre::trace
