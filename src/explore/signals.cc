#include "src/explore/signals.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "src/explore/simulated_handle.h"
#include "src/explore/simulated_stream.h"

namespace gyre::explore {
namespace {

// The main thread waits for the child's exec, and pool threads go on meanwhile.
constexpr Micros kSpawnTime = 300;
// The least that a program takes to start. The parent's first writes to its stdin come before that.
constexpr Micros kProgramStartTime = kMillisecond;

thread_local bool stops_at_exec = false;

// In a child, after the fork. The exec closes both ends of this pipe, and the first to close sends
// the other's signal. One from the parent could come after a short program has ended.
void ArrangeToStop() {
  constexpr int kAboveStdio = 512;
  std::array<int, 2> ends = {};
  if (!stops_at_exec || pipe(ends.data()) != 0) return;
  for (const int end : ends) {
    const int moved = fcntl(end, F_DUPFD_CLOEXEC, kAboveStdio);
    fcntl(moved, F_SETOWN, getpid());
    fcntl(moved, F_SETSIG, SIGSTOP);
    fcntl(moved, F_SETFL, O_ASYNC);
    close(end);
  }
}

// Lets the rest of the tree go on while this actor waits for a child.
class TurnTaker final : public loop::ChildRun::Waiting {
 public:
  TurnTaker(Company& company, Turns& turns) : company_(company), turns_(turns) {}

  bool Until(absl::FunctionRef<bool()> is_over, double timeout_ms) override {
    NoteProgress();
    return company_.Block(is_over, timeout_ms);
  }
  void NoteProgress() override { turns_.Unsettle(); }

 private:
  Company& company_;
  Turns& turns_;
};

}  // namespace

class Signals::Child final : public SimulatedHandle<loop::Child>, public loop::Child::Listener {
 public:
  Child(loop::Loop& loop, Signals& signals, loop::Child::Listener& listener)
      : SimulatedHandle(loop, "ProcessWrap"), signals_(signals), listener_(listener) {}

  void Adopt(loop::Child& real, std::shared_ptr<Party> party) {
    real_ = &real;
    party_ = std::move(party);
    exit_ = &party_->AddChannel(signals_.director_.NextKey(type()));
    exit_->listening = true;
    exit_->release = [this](std::string_view /*end*/) { has_exited_ = true; };
    signals_.children_.push_back(this);
    SetActive(true);
  }

  int pid() const override { return real_->pid(); }

  // A child that is dead but not yet reported can be signalled, to no effect.
  int Kill(int signal) override {
    if (!IsActive()) return UV_ESRCH;
    party_->NoteInput();
    signals_.director_.turns().Unsettle();
    return exit_->ended ? 0 : real_->Kill(signal);
  }

  bool has_exited() const { return has_exited_; }
  Key task() const { return exit_->task; }

  void Report() {
    if (closing()) return;
    SetActive(false);
    listener_.OnExit(status_);
  }

 private:
  void OnExit(loop::ExitStatus status) override {
    status_ = status;
    party_->HoldEnd(*exit_);
  }

  void OnClosing() override {
    if (real_ == nullptr) return;
    real_->Close();
    exit_->release = nullptr;
    exit_->listening = false;
    std::erase(signals_.children_, this);
  }

  Signals& signals_;
  loop::Child::Listener& listener_;
  loop::Child* real_ = nullptr;
  std::shared_ptr<Party> party_;
  Channel* exit_ = nullptr;
  loop::ExitStatus status_;
  bool has_exited_ = false;
};

class Signals::Watcher final : public SimulatedHandle<loop::Signal>, public loop::Signal::Listener {
 public:
  Watcher(loop::Loop& loop, Signals& signals, int signal, loop::Signal::Listener& listener)
      : SimulatedHandle(loop, "SignalWrap"),
        signals_(signals),
        signal_(signal),
        listener_(listener) {
    SetRef(false);
    SetActive(true);
  }

  void Adopt(loop::Signal& real) { real_ = &real; }

  void Report() {
    if (closing()) return;
    loop().Notify(&loop::Observer::SignalCaught, signal_);
    listener_.OnSignal();
  }

 private:
  void OnSignal() override {
    if (!signals_.signalled_itself_ && !signals_.director_.turns().is_seated()) {
      signals_.director_.Note("a signal from another process");
    }
    signals_.caught_.push_back(this);
    signals_.outside_.NoteNews();
  }

  void OnClosing() override {
    if (real_ != nullptr) real_->Close();
    std::erase(signals_.caught_, this);
  }

  Signals& signals_;
  const int signal_;
  loop::Signal::Listener& listener_;
  loop::Signal* real_ = nullptr;
};

Signals::Signals(Network& network, Company& company)
    : network_(network),
      company_(company),
      outside_(network.outside()),
      director_(outside_.director()) {}

// Returns what tells this child from others, in words that do not differ from run to run.
std::string Signals::PrepareForChild(const loop::Command& command) {
  director_.stage().Spend(kSpawnTime);
  director_.stage().CatchUp();
  network_.Publish();
  const char* folder = std::getenv("TMPDIR");
  return absl::StrReplaceAll(absl::StrJoin(command.arguments, " "),
                             {{folder != nullptr ? folder : "", ""}});
}

Birth Signals::Invite(loop::Command& command) {
  const Birth birth = director_.NameChild();
  if (director_.plan().keeps_to_one_process) return birth;
  company_.Found();
  command.environment.push_back(director_.tree().Invitation(birth));
  director_.turns().Unsettle();
  return birth;
}

// Otherwise the machine would decide whether a short program is gone before it is written to.
void Signals::HoldAtStart(int pid) {
  kill(pid, SIGSTOP);  // In case it could not arrange that itself.
  // Until it has stopped, it could not be continued.
  siginfo_t change = {};
  waitid(P_PID, pid, &change, WSTOPPED | WEXITED | WNOWAIT);
  held_.insert(pid);
  director_.stage().At(director_.stage().now() + kProgramStartTime, this, [this, pid] {
    if (held_.erase(pid) > 0) kill(pid, SIGCONT);
    director_.turns().Unsettle();
  });
}

void Signals::ReleaseChildren() {
  for (const int pid : std::exchange(held_, {})) kill(pid, SIGCONT);
}

UvResult<loop::Child*> Signals::Spawn(loop::Loop& loop, const loop::Command& given,
                                      std::span<const loop::Child::Descriptor> descriptors,
                                      loop::Child::Listener& listener) {
  const std::string identity = PrepareForChild(given);
  loop::Command command = given;
  const Birth birth = Invite(command);
  const std::shared_ptr<Party> party = outside_.NewParty(identity);
  std::vector<loop::Child::Descriptor> real_descriptors(descriptors.begin(), descriptors.end());
  for (loop::Child::Descriptor& descriptor : real_descriptors) {
    loop::Stream** pipe = std::get_if<loop::Stream*>(&descriptor);
    if (pipe == nullptr) continue;
    SystemWire& wire = static_cast<SimulatedStream*>(*pipe)->AsSystem();
    wire.Join(party);
    *pipe = wire.system();
  }
  auto* child = new Child(loop, *this, listener);
  const bool has_input =
      !descriptors.empty() && std::holds_alternative<loop::Stream*>(descriptors[0]);
  const bool is_held = has_input && birth.is_own && director_.turns().is_seated();
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, ArrangeToStop);
  stops_at_exec = is_held;
  const auto real = outside_.devices().Spawn(outside_.loop(), command, real_descriptors, *child);
  stops_at_exec = false;
  if (const auto* error = std::get_if<UvError>(&real)) {
    child->Close();
    return *error;
  }
  party->MarkChild(birth, command.file);
  child->Adopt(*std::get<loop::Child*>(real), party);
  if (is_held) HoldAtStart(child->pid());
  return child;
}

// A child that is not gyre takes as long as it did in the recorded run, if there is one.
loop::ChildRun::Result Signals::RunChild(const loop::ChildRun& given) {
  const Key party = outside_.NameParty(PrepareForChild(given.command));
  loop::ChildRun run = given;
  const Birth birth = Invite(run.command);
  const auto recorded = director_.plan().arrivals.extract(party);
  TurnTaker turn_taker(company_, director_.turns());
  if (director_.turns().is_seated() && !recorded) run.waiting = &turn_taker;

  Stage& stage = director_.stage();
  const Micros start = stage.now();
  const Micros real_start = outside_.RealNow();
  loop::ChildRun::Result result = outside_.devices().RunChild(run);
  if (run.waiting == nullptr) {
    stage.Spend(recorded ? recorded.mapped().front().gap : outside_.RealNow() - real_start);
  }
  if (director_.tree().Counter(JoinersOf(birth.key)) > 0) return result;
  director_.NoteAt("the child process " + run.command.file, birth.site);
  if (stage.now() > start) {
    director_.journal().Write("arrival", stage.now(), party, 0, 0, 0, stage.now() - start);
  }
  return result;
}

UvResult<loop::Signal*> Signals::Watch(loop::Loop& loop, int signal,
                                       loop::Signal::Listener& listener) {
  director_.Preempt("process.on");
  auto* watcher = new Watcher(loop, *this, signal, listener);
  const auto real = outside_.devices().WatchSignal(outside_.loop(), signal, *watcher);
  if (const auto* error = std::get_if<UvError>(&real)) {
    watcher->Close();
    return *error;
  }
  watcher->Adopt(*std::get<loop::Signal*>(real));
  return watcher;
}

int Signals::Send(int pid, int signal) {
  if (pid == getpid()) {
    signalled_itself_ = true;
  } else if (signal != 0) {
    outside_.NoteInputToChildren();
  }
  if (signal != 0) director_.turns().Unsettle();
  return outside_.devices().SendSignal(pid, signal);
}

bool Signals::IsReady() const {
  return !caught_.empty() || std::ranges::any_of(children_, &Child::has_exited);
}

void Signals::Deliver() {
  const bool child_exited = std::ranges::any_of(children_, &Child::has_exited);
  for (Watcher* watcher : std::exchange(caught_, {})) {
    watcher->Report();
    director_.EndCallback();
  }
  if (child_exited) ReapChildren();
}

// One SIGCHLD reaps every child that has exited by then, even one whose output poll did not see.
void Signals::ReapChildren() {
  const auto first = std::ranges::find_if(children_, &Child::has_exited);
  if (first != children_.end() && !std::ranges::all_of(children_, &Child::has_exited)) {
    director_.Stall(kReapPoint, (*first)->task());
  }
  const auto exited = std::ranges::stable_partition(
      children_, [](const Child* child) { return !child->has_exited(); });
  const std::vector<Child*> reaped(exited.begin(), exited.end());
  children_.erase(exited.begin(), exited.end());
  for (Child* child : reaped) {
    child->Report();
    director_.EndCallback();
  }
}

}  // namespace gyre::explore
