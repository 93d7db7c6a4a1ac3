// A DNS client, on c-ares: its settings, and what it has learnt of its servers. Each question is a
// handle, made by Devices::Ask, and the client holds nothing of the loop's while none is open.
// Closing a question withdraws it. Loop thread only.

#ifndef GYRE_SRC_LOOP_NAME_CLIENT_H_
#define GYRE_SRC_LOOP_NAME_CLIENT_H_

#include <uv.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/any_invocable.h"

struct ares_channeldata;

namespace gyre::loop {

struct NameQuestion {
  // A record type's number, or 0 for the names of an address, which the hosts file may give too.
  int type;
  std::string name;
};

struct NameRecord {
  int type;
  uint32_t ttl;
  // In their order on the wire. Text is the bytes that came; an address is spelt out.
  std::vector<std::variant<uint32_t, std::string>> fields;
};

struct NameAnswer {
  int status = 0;  // An ares_status_t.
  std::vector<NameRecord> records;
};

// Called at most once, and never by the call that asked. It may close the question.
using AnswerListener = absl::AnyInvocable<void(NameAnswer answer)>;

class NameClient {
 public:
  struct Patience {
    int timeout_ms;  // -1 for the default.
    int tries;
    int max_timeout_ms;  // 0 for the default.
  };

  static constexpr const char* kQuestionType = "QueryWrap";

  explicit NameClient(Patience patience);
  NameClient(const NameClient&) = delete;
  NameClient& operator=(const NameClient&) = delete;
  ~NameClient();

  // The outcome of reading the system's settings. Unless it is 0, no other method may be called.
  int status() const { return status_; }

  // Comma-separated addresses with their ports, as c-ares writes them.
  std::string Servers() const;
  int SetServers(const std::string& servers);
  // An empty address leaves the choice to the system.
  void SetLocalAddresses(const std::string& ipv4, const std::string& ipv6);

 private:
  friend class SystemQuestion;

  void Opened(uv_loop_t* loop);
  void Closed();
  void WatchSocket(int fd, bool readable, bool writable);
  void Process(int fd, int events);
  void SetTimer();

  ares_channeldata* channel_ = nullptr;
  int status_ = 0;
  int open_questions_ = 0;
  // Each frees itself once closed.
  uv_timer_t* timer_ = nullptr;
  std::map<int, uv_poll_t*> sockets_;
  // c-ares answers from within its own calls, where no listener may run.
  std::deque<absl::AnyInvocable<void()>> deliveries_;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_NAME_CLIENT_H_
