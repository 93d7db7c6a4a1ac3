// Children and signals under simulation. Both are real, and both are reported last in a poll phase
// (S42), because libuv hears of them through its signal pipe. Each child is invited to join the
// simulation, which it does if it is gyre, as does any gyre that it starts. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_SIGNALS_H_
#define GYRE_SRC_EXPLORE_SIGNALS_H_

#include <set>
#include <span>
#include <vector>

#include "src/explore/company.h"
#include "src/explore/network.h"
#include "src/explore/outside.h"
#include "src/loop/devices.h"

namespace gyre::explore {

class Signals {
 public:
  Signals(Network& network, Company& company);

  // As in loop::Devices.
  UvResult<loop::Child*> Spawn(loop::Loop& loop, const loop::Command& command,
                               std::span<const loop::Child::Descriptor> descriptors,
                               loop::Child::Listener& listener);
  loop::ChildRun::Result RunChild(const loop::ChildRun& run);
  UvResult<loop::Signal*> Watch(loop::Loop& loop, int signal, loop::Signal::Listener& listener);
  int Send(int pid, int signal);

  // Before this actor ends: lets the children that have been held at their start run.
  void ReleaseChildren();

  bool IsReady() const;
  void Deliver();

 private:
  class Child;
  class Watcher;

  std::string PrepareForChild(const loop::Command& command);
  Birth Invite(loop::Command& command);
  void HoldAtStart(int pid);
  void ReapChildren();

  Network& network_;
  Company& company_;
  Outside& outside_;
  Director& director_;
  std::vector<Child*> children_;  // Those not yet reported, oldest first.
  std::vector<Watcher*> caught_;
  std::set<int> held_;
  bool signalled_itself_ = false;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_SIGNALS_H_
