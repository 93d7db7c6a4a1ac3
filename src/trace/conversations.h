// Works out what comes in on a socket, a pipe or a port: which write at the other end it is, and
// which of our own it answers. Loop thread only.

#ifndef GYRE_SRC_TRACE_CONVERSATIONS_H_
#define GYRE_SRC_TRACE_CONVERSATIONS_H_

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "src/trace/model.h"

namespace gyre::trace {

class Conversations {
 public:
  struct Arrival {
    Mark mark = 0;
    std::shared_ptr<const Moment> sent;  // If this loop sent it.
    std::shared_ptr<const Moment> asked;
    bool is_request = false;  // It came to a server, and owes nothing to what came before.
  };

  void NoteAccepted(loop::CallbackId reader) { conversations_[reader].is_accepted = true; }
  void NoteChild(int pid, std::span<const loop::Handle* const> pipes);
  void Forget(loop::CallbackId reader) { conversations_.erase(reader); }
  void Forget(const loop::Handle& handle) { child_pipes_.erase(&handle); }

  Mark Send(const loop::Transfer& transfer, Moment when);
  Arrival Receive(const loop::Transfer& transfer);

 private:
  // Numbers that both ends give to the two directions. 0 if the other end cannot be in the trace.
  struct Ways {
    uint64_t out = 0;
    uint64_t in = 0;
  };
  struct Conversation {
    std::optional<Ways> ways;
    bool is_accepted = false;
    bool is_client = false;
    bool has_reply = false;
    // The first write of each callback since the last reply, oldest first.
    std::deque<std::shared_ptr<const Moment>> questions;
  };

  Ways WaysOf(const loop::Handle& handle) const;
  Conversation& ConversationOf(const loop::Transfer& transfer);

  absl::flat_hash_map<loop::CallbackId, Conversation> conversations_;
  absl::flat_hash_map<const loop::Handle*, std::pair<int, int>> child_pipes_;  // pid, descriptor
  // The latest writes, since most are never read in this loop.
  absl::flat_hash_map<Mark, std::shared_ptr<const Moment>> sent_;
  std::deque<Mark> sent_order_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_CONVERSATIONS_H_
