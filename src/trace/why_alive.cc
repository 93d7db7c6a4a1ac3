#include "src/trace/why_alive.h"

#include <algorithm>
#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "src/loop/handle.h"
#include "src/loop/stream.h"
#include "src/trace/signals.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

struct Holder {
  std::string what;
  const Moment* made;
};

std::string Address(const UvResult<loop::Endpoint>& result, std::string_view preposition) {
  const auto* endpoint = std::get_if<loop::Endpoint>(&result);
  if (endpoint == nullptr) return "";
  return absl::StrCat(preposition, endpoint->address, " port ", endpoint->port);
}

std::string Describe(const loop::Handle& handle) {
  const std::string_view type = handle.type();
  std::string what(PlainName(type));
  if (type == "TCPServerWrap") {
    what += Address(static_cast<const loop::Stream&>(handle).LocalEndpoint(), " on ");
  } else if (type == "TCPSocketWrap") {
    what += Address(static_cast<const loop::Stream&>(handle).RemoteEndpoint(), " to ");
  }
  return what;
}

std::string Describe(const Wait& wait) {
  const bool named = wait.function->in_program() && !wait.function->function.empty();
  return named ? absl::StrCat(Request(wait), ", for ", wait.function->function) : Request(wait);
}

std::string Origin(const Moment& made) {
  if (!made.stack->frames.empty()) return StackLines(*made.stack);
  if (made.site == nullptr) return "    made by gyre\n";
  return absl::StrCat("    made by gyre for ", Printable(Place(made.site)), "\n");
}

// Oldest first. Those that would read the same are counted instead.
std::string List(std::vector<Holder> holders, double now) {
  struct Group {
    const Holder* oldest;
    int count = 0;
  };
  std::ranges::sort(holders, {}, [](const Holder& holder) { return holder.made->order; });
  absl::flat_hash_map<std::string, size_t> positions;
  std::vector<Group> groups;
  for (const Holder& holder : holders) {
    const auto [entry, added] =
        positions.try_emplace(holder.what + Origin(*holder.made), groups.size());
    if (added) groups.push_back({.oldest = &holder});
    ++groups[entry->second].count;
  }
  std::string text;
  for (const auto& [oldest, count] : groups) {
    absl::StrAppend(&text, "  ", count > 1 ? absl::StrCat(count, " x ") : "",
                    Printable(oldest->what), " (", count > 1 ? "the first " : "", "made ",
                    Duration(now - oldest->made->time), " ago)\n", Origin(*oldest->made));
  }
  return text;
}

}  // namespace

bool WhyAlive::Answers(int signal) { return signal == SIGINT || signal == SIGUSR2; }

void WhyAlive::Print(std::string_view subject) const {
  std::vector<Holder> holders;
  for (const auto& [id, wait] : recorder_.waits()) {
    if (!wait->holds_loop || (wait->has_run && !wait->repeats)) continue;
    holders.push_back({.what = Describe(*wait), .made = &wait->scheduled});
  }
  for (const auto& [handle, made] : handles_) {
    if (handle == unfinished_ || !handle->HasRef() || !handle->IsActive()) continue;
    holders.push_back({.what = Describe(*handle), .made = &made});
  }
  const size_t count = holders.size();
  std::string text = absl::StrCat("gyre: ", subject, " is kept alive by ");
  if (count == 0) {
    text += "no timer, handle or request\n";
  } else {
    absl::StrAppend(&text, count, count == 1 ? " thing:\n" : " things:\n",
                    List(std::move(holders), recorder_.Now()));
  }
  if (const Run* run = recorder_.running(); run != nullptr && run->shown) {
    const std::string place = run->kind == Kind::kScript ? "" : Place(run->function);
    absl::StrAppend(&text, "  running now, for ", Duration(recorder_.Now() - run->start.time), ": ",
                    KindName(run->kind), " ", Printable(RunName(*run)), place.empty() ? "" : " ",
                    Printable(place), "\n");
  }
  Report(text);
}

void WhyAlive::HandleOpened(const loop::Handle& handle) {
  const HoldSignals hold;
  Moment made = recorder_.Here();
  handles_[&handle] = std::move(made);
  unfinished_ = &handle;
}

void WhyAlive::HandleClosing(const loop::Handle& handle) {
  const HoldSignals hold;
  handles_.erase(&handle);
}

}  // namespace gyre::trace
