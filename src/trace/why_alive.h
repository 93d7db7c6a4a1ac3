// --why-alive: knows for whom each timer, handle and request was made, and lists those that hold
// the process. Loop thread only, but Describe() may run elsewhere while that thread is stopped.

#ifndef GYRE_SRC_TRACE_WHY_ALIVE_H_
#define GYRE_SRC_TRACE_WHY_ALIVE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "src/loop/loop.h"
#include "src/trace/behalf.h"
#include "src/trace/model.h"
#include "src/trace/reactions.h"
#include "src/trace/stacks.h"

namespace gyre::trace {

class WhyAlive final : public loop::Observer {
 public:
  // `jobs` is as for Reactions.
  WhyAlive(loop::Loop& loop, Stacks& stacks, PromiseJobs* jobs);

  // `subject` is "process 7" or "worker 1".
  std::string Describe(std::string_view subject) const;

  void OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                     v8::Local<v8::Value> parent);

  void AskForFunctions(bool* /*wanted*/) const override {}
  void PhaseStarted(loop::Phase phase) override;
  void Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) override;
  void Entered(loop::CallbackId id, std::string_view event) override;
  void Left() override;
  void Dropped(loop::CallbackId id) override;
  void Referenced(loop::CallbackId id, bool referenced) override;
  void Asking(std::string_view request) override;
  void HandleOpened(const loop::Handle& handle) override;
  void HandleClosing(const loop::Handle& handle) override;
  void ChildStarted(const loop::Handle& child, std::string_view command,
                    std::span<const loop::Handle* const> pipes) override;
  void Sending(const loop::Transfer& transfer) override;
  void JobSubmitted(const loop::Job& job) override;
  void Exiting(int status) override;

 private:
  struct Made {
    Origin origin;
    double time = 0;
    uint64_t order = 0;
  };
  struct Waiting {
    Made made;
    Kind kind = Kind::kTick;
    const Frame* function = nullptr;
    std::string operation;
    std::string path;
    double delay_ms = 0;
    bool repeats = false;
    bool holds_loop = false;
  };
  struct Child {
    std::string command;
    int pid = 0;
    bool has_exited = false;
  };
  struct OpenHandle {
    Made made;               // For a client's socket, its last use.
    bool is_client = false;  // The program opened it, as opposed to accepting it.
    bool is_used = false;
    std::shared_ptr<Child> child;  // That it is, or is a pipe of.
    int child_fd = -1;
  };
  struct Running {
    Behalf behalf;
    Kind kind = Kind::kRuntime;
    const Frame* function = nullptr;
    bool accepts = false;
  };
  struct Holder {
    std::string what;
    Made made;
    std::string_view verb = "made";
  };

  double Now() const;
  Made Here();
  static std::string Describe(const loop::Handle& handle, const OpenHandle& open);
  static std::string List(std::vector<Holder> holders, double now);
  std::string ListAwaits() const;

  loop::Loop& loop_;
  Stacks& stacks_;
  Reactions reactions_;
  absl::flat_hash_map<loop::CallbackId, Waiting> waiting_;
  // Ticks and microtasks, which hold nothing but pass their origin on.
  absl::flat_hash_map<loop::CallbackId, Origin> queued_;
  absl::flat_hash_map<const loop::Handle*, OpenHandle> handles_;
  // Its constructor may still be running.
  const loop::Handle* unfinished_ = nullptr;
  std::vector<Running> running_;  // Innermost last. The first is the phase's own code.
  double callback_start_ = 0;     // Of the loop's last callback. Its checkpoint reads no clock.
  uint64_t last_order_ = 0;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_WHY_ALIVE_H_
