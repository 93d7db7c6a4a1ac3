#include "src/trace/why_alive.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "src/loop/child.h"
#include "src/loop/handle.h"
#include "src/loop/stream.h"
#include "src/trace/signals.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr double kLongAwaitUs = 1e6;
constexpr size_t kLongestCommand = 80;

std::string Address(const UvResult<loop::Endpoint>& result, std::string_view preposition) {
  const auto* endpoint = std::get_if<loop::Endpoint>(&result);
  if (endpoint == nullptr) return "";
  return absl::StrCat(preposition, endpoint->address, " port ", endpoint->port);
}

std::string Whence(const Origin& origin) {
  return origin.stack != nullptr ? StackLines(*origin.stack) : "    made by gyre\n";
}

std::string ChildStreamName(int fd) {
  constexpr std::array kNames = {"stdin", "stdout", "stderr"};
  return std::cmp_less(fd, kNames.size()) ? kNames[fd] : absl::StrCat("descriptor ", fd);
}

}  // namespace

WhyAlive::WhyAlive(loop::Loop& loop, Stacks& stacks, PromiseJobs* jobs)
    : loop_(loop), stacks_(stacks), reactions_(stacks.isolate(), jobs), running_(1) {}

double WhyAlive::Now() const {
  return static_cast<double>(loop_.world().MonotonicNs() - loop_.start_ns()) / 1000;
}

WhyAlive::Made WhyAlive::Here() {
  return {.origin = running_.back().behalf.At(stacks_.Current()),
          .time = Now(),
          .order = ++last_order_};
}

std::string WhyAlive::Describe(const loop::Handle& handle, const OpenHandle& open) {
  const std::string_view type = handle.type();
  std::string what(PlainName(type));
  if (const Child* child = open.child.get()) {
    if (open.child_fd >= 0)
      absl::StrAppend(&what, ", the ", ChildStreamName(open.child_fd), " of process");
    absl::StrAppend(&what, " ", child->pid, " (", child->command, ")");
    if (child->has_exited)
      what += ", which has exited; something that it started still has the other end";
  } else if (type == "TCPServerWrap") {
    what += Address(static_cast<const loop::Stream&>(handle).LocalEndpoint(), " on ");
  } else if (type == "TCPSocketWrap") {
    what += Address(static_cast<const loop::Stream&>(handle).RemoteEndpoint(),
                    open.is_client ? " to " : " from ");
  }
  const Label& errand = open.made.origin.errand;
  if (open.is_used && errand != nullptr) absl::StrAppend(&what, ", for ", *errand);
  return what;
}

// Oldest first. Those that would read the same are counted instead.
std::string WhyAlive::List(std::vector<Holder> holders, double now) {
  struct Group {
    const Holder* oldest;
    int count = 0;
  };
  std::ranges::sort(holders, {}, [](const Holder& holder) { return holder.made.order; });
  absl::flat_hash_map<std::string, size_t> positions;
  std::vector<Group> groups;
  for (const Holder& holder : holders) {
    const auto [entry, added] =
        positions.try_emplace(holder.what + Whence(holder.made.origin), groups.size());
    if (added) groups.push_back({.oldest = &holder});
    ++groups[entry->second].count;
  }
  std::string text;
  for (const auto& [oldest, count] : groups) {
    absl::StrAppend(&text, "  ", count > 1 ? absl::StrCat(count, " x ") : "",
                    Printable(oldest->what), " (", count > 1 ? "the first " : "", oldest->verb, " ",
                    Duration(now - oldest->made.time), " ago)\n", Whence(oldest->made.origin));
  }
  return text;
}

std::string WhyAlive::ListAwaits() const {
  const double now = Now();
  std::vector<Holder> awaits;
  for (const Reactions::Reaction& reaction : reactions_.slots()) {
    if (!reaction.is_await || now - reaction.time < kLongAwaitUs) continue;
    awaits.push_back({.what = "await",
                      .made = {reaction.origin, reaction.time, reaction.token},
                      .verb = "began"});
  }
  if (awaits.empty()) return "";
  return "and has long been waiting at:\n" + List(std::move(awaits), now);
}

std::string WhyAlive::Describe(std::string_view subject) const {
  std::vector<Holder> holders;
  for (const auto& [id, wait] : waiting_) {
    if (!wait.holds_loop) continue;
    std::string what = Request(wait.operation, wait.delay_ms, wait.path);
    if (wait.function->in_program() && !wait.function->function.empty()) {
      absl::StrAppend(&what, ", for ", wait.function->function);
    }
    holders.push_back({.what = std::move(what), .made = wait.made});
  }
  for (const auto& [handle, open] : handles_) {
    if (handle == unfinished_ || !handle->HasRef() || !handle->IsActive()) continue;
    holders.push_back({Describe(*handle, open), open.made, open.is_used ? "last used" : "made"});
  }
  const size_t count = holders.size();
  std::string text = absl::StrCat("gyre: ", subject, " is kept alive by ");
  if (count == 0) {
    text += "no timer, handle or request\n";
  } else {
    absl::StrAppend(&text, count, count == 1 ? " thing:\n" : " things:\n",
                    List(std::move(holders), Now()));
  }
  if (const Running& run = running_.back(); run.kind != Kind::kRuntime) {
    const bool is_named = run.function != nullptr && run.function->in_program();
    const std::string name =
        is_named ? absl::StrCat(" ", FunctionName(run.function), " ", Place(run.function)) : "";
    absl::StrAppend(&text, "  running now, for ", Duration(Now() - callback_start_), ": ",
                    KindName(run.kind), Printable(name), "\n");
  }
  return text + ListAwaits();
}

void WhyAlive::OnPromiseHook(v8::PromiseHookType type, v8::Local<v8::Promise> promise,
                             v8::Local<v8::Value> parent) {
  reactions_.Classify();
  if (type == v8::PromiseHookType::kInit && parent->IsPromise()) {
    const std::shared_ptr<const Stack> stack = stacks_.Current();
    const bool may_be_await = stack->top != nullptr && stack->top->owner == Script::Owner::kUser &&
                              parent.As<v8::Promise>()->State() == v8::Promise::kPending;
    reactions_.Add(promise, running_.back().behalf.At(stack), callback_start_, may_be_await);
  } else if (type == v8::PromiseHookType::kResolve) {
    // This may be the promise in which `await` wraps a value of another kind, which has no job.
    reactions_.Take(promise);
  } else if (type == v8::PromiseHookType::kBefore) {
    Origin origin = reactions_.Take(promise);
    const Frame* site = origin.site;
    running_.push_back(
        {.behalf = Behalf(std::move(origin)), .kind = Kind::kPromise, .function = site});
  } else if (type == v8::PromiseHookType::kAfter && running_.size() > 1) {
    running_.pop_back();
  }
}

void WhyAlive::PhaseStarted(loop::Phase phase) {
  const HoldSignals hold;
  reactions_.Classify();
  unfinished_ = nullptr;
  running_.resize(1);
  running_[0].kind = phase == loop::Phase::kEntry ? Kind::kScript : Kind::kRuntime;
}

void WhyAlive::Scheduled(loop::CallbackId id, const loop::CallbackInfo& info) {
  const HoldSignals hold;
  unfinished_ = nullptr;
  const Kind kind = KindOf(info);
  if (kind == Kind::kTick || kind == Kind::kMicrotask) {
    queued_[id] = running_.back().behalf.At(stacks_.Current());
    return;
  }
  Made made = Here();
  waiting_[id] = {.made = std::move(made),
                  .kind = kind,
                  .function = stacks_.Definition(info),
                  .operation = std::string(info.operation),
                  .delay_ms = info.delay_ms,
                  .repeats = IsHandleEvents(info) || info.operation == "setInterval",
                  .holds_loop = !IsHandleEvents(info)};
}

void WhyAlive::Entered(loop::CallbackId id, std::string_view event) {
  const HoldSignals hold;
  reactions_.Classify();
  Running& run =
      running_.emplace_back(Running{.kind = Kind::kTick, .accepts = event == "connection"});
  if (const auto queued = queued_.find(id); queued != queued_.end()) {
    run.behalf = Behalf(std::move(queued->second));
    return;
  }
  callback_start_ = Now();
  const auto found = waiting_.find(id);
  if (found == waiting_.end()) return;
  Waiting& wait = found->second;
  if (!wait.repeats) wait.holds_loop = false;
  run.behalf = Behalf(wait.made.origin);
  run.kind = wait.kind;
  run.function = wait.function;
}

void WhyAlive::Left() {
  const HoldSignals hold;
  reactions_.Classify();
  if (running_.size() > 1) running_.pop_back();
}

void WhyAlive::Dropped(loop::CallbackId id) {
  const HoldSignals hold;
  if (queued_.erase(id) == 0) waiting_.erase(id);
}

void WhyAlive::Referenced(loop::CallbackId id, bool referenced) {
  const HoldSignals hold;
  if (const auto found = waiting_.find(id); found != waiting_.end()) {
    found->second.holds_loop = referenced;
  }
}

void WhyAlive::Asking(std::string_view request) {
  const HoldSignals hold;
  running_.back().behalf.Ask(stacks_.Current(), request);
}

void WhyAlive::HandleOpened(const loop::Handle& handle) {
  const HoldSignals hold;
  Made made = Here();
  handles_[&handle] = {.made = std::move(made), .is_client = !running_.back().accepts};
  unfinished_ = &handle;
}

void WhyAlive::HandleClosing(const loop::Handle& handle) {
  const HoldSignals hold;
  const auto node = handles_.extract(&handle);
  if (node && node.mapped().child != nullptr && node.mapped().child_fd < 0) {
    node.mapped().child->has_exited = true;
  }
}

void WhyAlive::ChildStarted(const loop::Handle& child, std::string_view command,
                            std::span<const loop::Handle* const> pipes) {
  const HoldSignals hold;
  const auto record = std::make_shared<Child>(
      Child{.command = absl::StrCat(command.substr(0, kLongestCommand),
                                    command.size() > kLongestCommand ? "..." : ""),
            .pid = static_cast<const loop::Child&>(child).pid()});
  handles_[&child].child = record;
  for (size_t fd = 0; fd < pipes.size(); ++fd) {
    if (pipes[fd] == nullptr) continue;
    handles_[pipes[fd]].child = record;
    handles_[pipes[fd]].child_fd = static_cast<int>(fd);
  }
}

// A socket that is kept alive is held by whoever used it last.
void WhyAlive::Sending(const loop::Transfer& transfer) {
  const auto found = handles_.find(transfer.handle);
  if (found == handles_.end() || !found->second.is_client ||
      std::string_view(transfer.handle->type()) != "TCPSocketWrap") {
    return;
  }
  const HoldSignals hold;
  Made made = Here();
  if (made.origin.site == nullptr) return;
  if (const auto reader = waiting_.find(transfer.reader); reader != waiting_.end()) {
    reader->second.made = made;
  }
  OpenHandle& open = handles_[transfer.handle];
  open.made = std::move(made);
  open.is_used = true;
}

void WhyAlive::JobSubmitted(const loop::Job& job) {
  const HoldSignals hold;
  if (const auto found = waiting_.find(job.callback_id()); found != waiting_.end()) {
    found->second.path = stacks_.DisplayName(job.operation().path);
  }
}

// A worker's isolate goes before this object does.
void WhyAlive::Exiting(int /*status*/) { reactions_.Classify(); }

}  // namespace gyre::trace
