// Brings the --why-alive reports of a tree's other processes to its first, whose stderr is the one
// that the user sees. Each has a connection to the first, which it is not asked about until then.

#ifndef GYRE_SRC_TRACE_ROLL_CALL_H_
#define GYRE_SRC_TRACE_ROLL_CALL_H_

#include <csignal>
#include <string>
#include <string_view>
#include <vector>

namespace gyre::trace {

class RollCall {
 public:
  // Asks a process for its report. Programs cannot listen for it.
  static int Signal() { return SIGRTMIN + 3; }

  // In the first process. Collect() gives a silent process a second.
  void Open();
  std::string Collect();

  // In the others. What is sent unasked, by a process that is being killed, counts for a moment.
  void Join(int first_pid);
  void Send(std::string_view report) const;

 private:
  int socket_ = -1;
  std::vector<int> members_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_ROLL_CALL_H_
