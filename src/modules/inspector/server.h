// The thread that debuggers connect to. It runs lib/tools/inspector/server.js in a runtime of its
// own, in the real world, so it answers while the inspected thread is paused, and no trace or
// schedule knows of it.

#ifndef GYRE_SRC_MODULES_INSPECTOR_SERVER_H_
#define GYRE_SRC_MODULES_INSPECTOR_SERVER_H_

#include <future>
#include <memory>
#include <string>
#include <thread>

#include "src/modules/inspector/mailroom.h"

namespace gyre::inspector {

// What the server's runtime keeps, as its State.
struct ServerBrief {
  std::shared_ptr<Mailroom> target;
  std::promise<std::string> url;  // Empty if it could not listen.
  bool is_listening = false;
};

class Server {
 public:
  // Returns once the server listens, or has failed to. `settings` is for server.js.
  Server(Runtime& target, const std::string& settings);
  // Closes every connection and ends the thread.
  ~Server();

  const std::string& url() const { return url_; }

 private:
  std::shared_ptr<Mailroom> mailroom_;
  std::string url_;
  std::thread thread_;
};

// From now on SIGUSR1 has this runtime start its server, unless a listener takes the signal.
void ListenOnSignal(Runtime& runtime);

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_SERVER_H_
