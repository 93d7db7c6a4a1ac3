#include <array>
#include <cmath>
#include <csignal>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "src/loop/system_devices.h"

namespace gyre::loop {
namespace {

std::vector<char*> NullTerminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// `pipe` stands for the descriptor if that is a pipe.
template <typename Pipe>
uv_stdio_container_t ToContainer(const ChildDescriptor<Pipe>& descriptor, uv_stream_t* pipe) {
  if (const int* fd = std::get_if<int>(&descriptor)) {
    return {.flags = UV_INHERIT_FD, .data = {.fd = *fd}};
  }
  if (pipe == nullptr) return {.flags = UV_IGNORE, .data = {}};
  constexpr int kDuplexPipe = UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE;
  return {.flags = static_cast<uv_stdio_flags>(kDuplexPipe), .data = {.stream = pipe}};
}

// The handle must be closed whether or not this succeeds.
int Launch(uv_loop_t* loop, uv_process_t* process, const Command& command,
           std::span<uv_stdio_container_t> stdio, uv_exit_cb on_exit) {
  std::vector<char*> arguments = NullTerminated(command.arguments);
  std::vector<char*> environment = NullTerminated(command.environment);
  const uv_process_options_t options = {
      .exit_cb = on_exit,
      .file = command.file.c_str(),
      .args = arguments.data(),
      .env = environment.data(),
      .cwd = command.directory.empty() ? nullptr : command.directory.c_str(),
      .flags = (command.uid ? unsigned{UV_PROCESS_SETUID} : 0U) |
               (command.gid ? unsigned{UV_PROCESS_SETGID} : 0U) |
               (command.detached ? unsigned{UV_PROCESS_DETACHED} : 0U),
      .stdio_count = static_cast<int>(stdio.size()),
      .stdio = stdio.data(),
      .uid = command.uid.value_or(0),
      .gid = command.gid.value_or(0),
  };
  return uv_spawn(loop, process, &options);
}

class UvChild final : public UvHandle<UvChild, uv_process_t, Child> {
 public:
  UvChild(Loop& loop, Listener& listener) : UvHandle(loop, "ProcessWrap"), listener_(listener) {}

  int Start(const Command& command, std::span<uv_stdio_container_t> stdio) {
    return Launch(
        uv_loop(), uv(), command, stdio, [](uv_process_t* process, int64_t code, int signal) {
          From(process).listener_.OnExit({.code = static_cast<int>(code), .signal = signal});
        });
  }

  int pid() const override { return uv()->pid; }
  // Once the child has been reaped, its pid may be another's.
  int Kill(int signal) override { return IsActive() ? uv_process_kill(uv(), signal) : UV_ESRCH; }

 private:
  Listener& listener_;
};

// Sees one child through on a loop of its own, so that nothing of the program's runs meanwhile.
class Waiter {
 public:
  explicit Waiter(const ChildRun& run) : run_(run) {}

  ChildRun::Result Run() {
    if (const int status = uv_loop_init(&loop_); status < 0) {
      Fail(status);
      return std::move(result_);
    }
    loop_.data = this;
    Fail(Start());
    if (result_.error == 0) Wait();
    uv_walk(&loop_, [](uv_handle_t* handle, void* /*unused*/) { Close(handle); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
    return std::move(result_);
  }

 private:
  static constexpr size_t kReadSize = size_t{64} * 1024;

  template <typename AnyUvHandle>
  static Waiter& From(AnyUvHandle* handle) {
    return *static_cast<Waiter*>(handle->loop->data);
  }

  static void Close(uv_handle_t* handle) {
    if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
  }

  int Start() {
    std::vector<uv_stdio_container_t> stdio;
    for (const ChildRun::Descriptor& descriptor : run_.descriptors) {
      uv_stream_t* pipe = nullptr;
      if (std::holds_alternative<std::span<const uint8_t>>(descriptor)) {
        uv_pipe_init(&loop_, &pipes_.emplace_back().pipe, 0);
        pipe = &pipes_.back().stream;
      }
      stdio.push_back(ToContainer(descriptor, pipe));
    }
    if (const int status = Launch(&loop_, &process_, run_.command, stdio, &Exited); status < 0) {
      return status;
    }
    result_.pid = process_.pid;
    result_.output.resize(stdio.size());
    for (size_t fd = 0; fd < stdio.size(); ++fd) {
      const auto* input = std::get_if<std::span<const uint8_t>>(&run_.descriptors[fd]);
      if (input == nullptr) continue;
      if (fd == 0) {
        Feed(stdio[fd].data.stream, *input);
      } else {
        Collect(stdio[fd].data.stream, result_.output[fd].emplace());
      }
    }
    return 0;
  }

  void Wait() {
    if (run_.waiting == nullptr) {
      if (run_.timeout_ms > 0) StartTimer();
      uv_run(&loop_, UV_RUN_DEFAULT);
      return;
    }
    auto is_over = [this] { return TakeReadyEvents(); };
    const double timeout_ms = run_.timeout_ms > 0 ? static_cast<double>(run_.timeout_ms) : INFINITY;
    if (run_.waiting->Until(is_over, timeout_ms)) return;
    Abandon(UV_ETIMEDOUT);
    run_.waiting->Until(is_over, INFINITY);
  }

  // Returns whether the child has ended, and its pipes too.
  bool TakeReadyEvents() {
    auto progress = [this] {
      return std::pair(output_size_, pipes_.empty() ? 0 : pipes_[0].stream.write_queue_size);
    };
    while (true) {
      const auto before = progress();
      const bool is_over = uv_run(&loop_, UV_RUN_NOWAIT) == 0;
      if (is_over || progress() == before) return is_over;
      run_.waiting->NoteProgress();
    }
  }

  void Feed(uv_stream_t* pipe, std::span<const uint8_t> input) {
    if (!input.empty()) {
      const uv_buf_t bytes = {
          .base = const_cast<char*>(reinterpret_cast<const char*>(input.data())),
          .len = input.size()};
      uv_write(&write_, pipe, &bytes, 1,
               [](uv_write_t* request, int status) { From(request->handle).Fail(status); });
    }
    uv_shutdown(&shutdown_, pipe, [](uv_shutdown_t* /*request*/, int /*status*/) {});
  }

  static void Collect(uv_stream_t* pipe, std::string& output) {
    pipe->data = &output;
    auto allocate = [](uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
      *buffer = uv_buf_init(From(handle).read_space_.data(), kReadSize);
    };
    uv_read_start(pipe, allocate, &Received);
  }

  static void Received(uv_stream_t* pipe, ssize_t count, const uv_buf_t* buffer) {
    Waiter& waiter = From(pipe);
    if (count < 0) {
      uv_read_stop(pipe);
      if (count != UV_EOF) waiter.Fail(static_cast<int>(count));
      return;
    }
    static_cast<std::string*>(pipe->data)->append(buffer->base, static_cast<size_t>(count));
    waiter.output_size_ += static_cast<double>(count);
    if (waiter.output_size_ > waiter.run_.max_output) waiter.Abandon(UV_ENOBUFS);
  }

  static void Exited(uv_process_t* process, int64_t code, int signal) {
    From(process).result_.exit = {.code = static_cast<int>(code), .signal = signal};
  }

  void StartTimer() {
    uv_timer_init(&loop_, &timer_.timer);
    uv_unref(&timer_.handle);
    uv_update_time(&loop_);
    uv_timer_start(
        &timer_.timer, [](uv_timer_t* timer) { From(timer).Abandon(UV_ETIMEDOUT); },
        run_.timeout_ms, 0);
  }

  // Signals the child and waits only for its exit: its own children may hold the pipes open.
  void Abandon(int reason) {
    Fail(reason);
    if (uv_is_active(reinterpret_cast<uv_handle_t*>(&process_)) != 0 &&
        uv_process_kill(&process_, run_.kill_signal) == UV_EINVAL) {
      uv_process_kill(&process_, SIGKILL);
    }
    for (uv_any_handle& pipe : pipes_) Close(&pipe.handle);
  }

  // The first failure is the one reported.
  void Fail(int status) {
    if (result_.error == 0) result_.error = status;
  }

  const ChildRun& run_;
  ChildRun::Result result_;
  double output_size_ = 0;

  uv_loop_t loop_ = {};
  uv_process_t process_ = {};
  uv_any_handle timer_ = {};
  uv_write_t write_ = {};
  uv_shutdown_t shutdown_ = {};
  std::deque<uv_any_handle> pipes_;
  std::array<char, kReadSize> read_space_ = {};
};

}  // namespace

UvResult<Child*> SystemDevices::Spawn(Loop& loop, const Command& command,
                                      std::span<const Child::Descriptor> descriptors,
                                      Child::Listener& listener) {
  std::vector<uv_stdio_container_t> stdio;
  for (const Child::Descriptor& descriptor : descriptors) {
    Stream* const* pipe = std::get_if<Stream*>(&descriptor);
    stdio.push_back(ToContainer(descriptor, pipe == nullptr ? nullptr : (*pipe)->SystemStream()));
  }
  auto* child = new UvChild(loop, listener);
  const int status = child->Start(command, stdio);
  if (status == 0) return child;
  child->Close();
  return UvError{status};
}

ChildRun::Result SystemDevices::RunChild(const ChildRun& run) {
  return std::make_unique<Waiter>(run)->Run();
}

}  // namespace gyre::loop
