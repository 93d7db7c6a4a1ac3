// binding('interruptKey'): lets Ctrl-C stop a callback that never returns while the terminal is
// raw. The key is then only a byte that the stuck loop does not read, so a thread watches for input
// that stays unread while the main thread works, and has the main thread read it between two
// statements.

#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <uv.h>

#include <atomic>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

constexpr char kCtrlC = '\x03';
constexpr int kSampleMs = 20;
constexpr int kIdleSampleMs = 500;
// In CPU time, so that a busy machine is not taken for a stuck script.
constexpr double kPatienceMs = 100;

// Bytes waiting at a raw terminal. One that is not raw makes a signal of the key by itself.
int UnreadBytes() {
  termios modes{};
  int count = 0;
  if (tcgetattr(STDIN_FILENO, &modes) != 0 || (modes.c_lflag & ISIG) != 0) return 0;
  return ioctl(STDIN_FILENO, FIONREAD, &count) == 0 ? count : 0;
}

class InterruptKey {
 public:
  InterruptKey() = default;
  InterruptKey(const InterruptKey&) = delete;
  InterruptKey& operator=(const InterruptKey&) = delete;
  ~InterruptKey() {
    if (watching_.exchange(false)) uv_thread_join(&thread_);
  }

  bool Watch(Callback listener) {
    if (watching_ || pthread_getcpuclockid(pthread_self(), &main_clock_) != 0) return false;
    listener_.emplace(std::move(listener));
    watching_ = true;
    auto run = [](void* self) { static_cast<InterruptKey*>(self)->Run(); };
    if (uv_thread_create(&thread_, run, this) != 0) watching_ = false;
    return watching_;
  }

  std::string TakeInput() { return std::exchange(input_, {}); }

 private:
  double MainThreadMs() const {
    timespec time{};
    clock_gettime(main_clock_, &time);
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_nsec) / 1e6);
  }

  void Run() {
    while (watching_) {
      pollfd request = {.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
      if (poll(&request, 1, kIdleSampleMs) <= 0) continue;
      if (request.revents != POLLIN) return;
      const double since = MainThreadMs();
      do {
        uv_sleep(kSampleMs);
      } while (watching_ && UnreadBytes() > 0 && MainThreadMs() - since < kPatienceMs);
      if (MainThreadMs() - since < kPatienceMs) continue;
      auto read = [](v8::Isolate*, void* self) { static_cast<InterruptKey*>(self)->ReadInput(); };
      listener_->runtime().isolate()->RequestInterrupt(read, this);
    }
  }

  // On the main thread, within the script.
  void ReadInput() {
    std::string bytes(UnreadBytes(), '\0');
    const ssize_t count = bytes.empty() ? 0 : read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count <= 0) return;
    input_.append(bytes, 0, count);
    Runtime& runtime = listener_->runtime();
    const size_t key = input_.rfind(kCtrlC);
    const bool stops = key != std::string::npos;
    if (stops) {
      // As a terminal does, the key discards what was typed before it.
      input_.erase(0, key + 1);
      runtime.isolate()->TerminateExecution();
    }
    runtime.loop().inbox().Post([this, stops] { listener_->Call("input", stops); });
  }

  std::optional<Callback> listener_;
  std::string input_;
  std::atomic<bool> watching_ = false;
  clockid_t main_clock_{};
  uv_thread_t thread_{};
};

bool Watch(Runtime& runtime, Callback listener) {
  return runtime.State<InterruptKey>().Watch(std::move(listener));
}

// As numbers, since a character may be cut in two.
std::vector<int> TakeInput(Runtime& runtime) {
  const std::string input = runtime.State<InterruptKey>().TakeInput();
  return {input.begin(), input.end()};
}

constexpr Binding kFunctions[] = {Bind<&Watch>("watch"), Bind<&TakeInput>("takeInput")};
const Facility kInterruptKey("interruptKey", kFunctions);

}  // namespace
}  // namespace gyre
