// The descriptors that a worker has opened and not closed, which are closed when it ends. Any
// thread.

#ifndef GYRE_SRC_MODULES_THREADS_OWNED_FILES_H_
#define GYRE_SRC_MODULES_THREADS_OWNED_FILES_H_

#include <sys/types.h>

#include <map>
#include <mutex>
#include <utility>

namespace gyre {
class Runtime;
}  // namespace gyre

namespace gyre::threads {

class OwnedFiles {
 public:
  // Null on the main thread, whose descriptors the system closes. It outlives the runtime's jobs.
  static OwnedFiles* Of(Runtime& runtime);
  ~OwnedFiles();

  // Ignores a negative `fd`, and returns it either way.
  int Add(int fd);
  void Remove(int fd);

 private:
  // A stream may close a descriptor unseen, and another thread then get its number.
  using Identity = std::pair<dev_t, ino_t>;
  static Identity Identify(int fd);

  std::mutex mutex_;
  std::map<int, Identity> files_;
};

}  // namespace gyre::threads

#endif  // GYRE_SRC_MODULES_THREADS_OWNED_FILES_H_
