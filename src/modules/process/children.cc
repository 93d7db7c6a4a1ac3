// binding('children') starts child processes. binding('signals') catches and sends signals.

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/native.h"
#include "src/loop/devices.h"
#include "src/modules/stream/js_stream.h"
#include "src/runtime/callback.h"

namespace gyre {

// [file, arguments, environment, directory, uid, gid, detached]
template <>
struct bind::FromJs<loop::Command> {
  static std::optional<loop::Command> Convert(v8::Isolate* isolate, v8::Local<v8::Value> value) {
    const auto fields = FromJs<std::vector<v8::Local<v8::Value>>>::Convert(isolate, value);
    if (!fields) return std::nullopt;
    auto next = fields->begin();
    auto read = [&]<typename T>(T& field) {
      std::optional<T> converted;
      if (next != fields->end()) converted = FromJs<T>::Convert(isolate, *next++);
      if (converted) field = std::move(*converted);
      return converted.has_value();
    };
    loop::Command command;
    if (read(command.file) && read(command.arguments) && read(command.environment) &&
        read(command.directory) && read(command.uid) && read(command.gid) &&
        read(command.detached)) {
      return command;
    }
    return std::nullopt;
  }
};

// null, a descriptor, or a pipe: the stream to connect, or for a run the bytes to feed it.
template <typename Pipe>
struct bind::FromJs<loop::ChildDescriptor<Pipe>> {
  static std::optional<loop::ChildDescriptor<Pipe>> Convert(v8::Isolate* isolate,
                                                            v8::Local<v8::Value> value) {
    if (value->IsNull()) return std::monostate();
    if (const std::optional<int> fd = FromJs<int>::Convert(isolate, value)) return *fd;
    if constexpr (std::same_as<Pipe, loop::Stream*>) {
      const std::optional<JsStream*> pipe = FromJs<JsStream*>::Convert(isolate, value);
      if (pipe && (*pipe)->stream() != nullptr) return (*pipe)->stream();
    } else if (const std::optional<Bytes> input = FromJs<Bytes>::Convert(isolate, value)) {
      return Pipe(*input);
    }
    return std::nullopt;
  }
};

namespace {

// Ties a handle with one callback to its JavaScript value. It is pinned until the handle closes.
template <typename Self, typename Handle>
class Watcher : public Native<Self>, public Handle::Listener {
 public:
  explicit Watcher(Callback callback) : callback_(std::move(callback)) {}

  // `open(listener)` makes the handle.
  template <typename Open>
  static UvResult<std::unique_ptr<Self>> Start(Callback callback, Open open) {
    auto self = std::make_unique<Self>(std::move(callback));
    const UvResult<Handle*> opened = open(*self);
    if (const auto* error = std::get_if<UvError>(&opened)) return *error;
    self->handle_ = std::get<Handle*>(opened);
    self->callback_->Announce(loop::Queue::kHandle, self->handle_->type());
    self->Pin();
    return self;
  }

  void Close() {
    if (handle_ == nullptr) return;
    std::exchange(handle_, nullptr)->Close([this] {
      callback_.reset();
      this->Unpin();
    });
  }

  // Null once closing has begun.
  Handle* handle() const { return handle_; }

 protected:
  const Callback& callback() const { return *callback_; }

 private:
  Handle* handle_ = nullptr;
  std::optional<Callback> callback_;
};

class JsChild final : public Watcher<JsChild, loop::Child> {
 public:
  using Watcher::Watcher;
  void OnExit(loop::ExitStatus status) override {
    callback().Call("exit", status.code, status.signal);
  }
};

class JsSignal final : public Watcher<JsSignal, loop::Signal> {
 public:
  using Watcher::Watcher;
  void OnSignal() override { callback().Call("signal"); }
};

loop::Devices& DevicesOf(Runtime& runtime) { return runtime.loop().world().devices(); }

UvResult<std::unique_ptr<JsChild>> Spawn(Runtime& runtime, const loop::Command& command,
                                         const std::vector<loop::Child::Descriptor>& descriptors,
                                         Callback on_exit) {
  return JsChild::Start(std::move(on_exit), [&](JsChild& listener) {
    return DevicesOf(runtime).Spawn(runtime.loop(), command, descriptors, listener);
  });
}

int Pid(JsChild& child) { return child.handle() == nullptr ? UV_ESRCH : child.handle()->pid(); }

int Kill(JsChild& child, int signal) {
  return child.handle() == nullptr ? UV_ESRCH : child.handle()->Kill(signal);
}

void SetReferenced(JsChild& child, bool referenced) {
  if (child.handle() != nullptr) child.handle()->SetRef(referenced);
}

bool IsReferenced(JsChild& child) { return child.handle() != nullptr && child.handle()->HasRef(); }

void CloseChild(JsChild& child) { child.Close(); }

// [error, pid, code, signal, output]
std::tuple<int, int, int, int, std::vector<std::optional<OwnedBytes>>> Run(
    Runtime& runtime, loop::Command command, std::vector<loop::ChildRun::Descriptor> descriptors,
    uint64_t timeout_ms, double max_output, int kill_signal) {
  loop::ChildRun::Result result =
      DevicesOf(runtime).RunChild({.command = std::move(command),
                                   .descriptors = std::move(descriptors),
                                   .timeout_ms = timeout_ms,
                                   .max_output = max_output,
                                   .kill_signal = kill_signal});
  std::vector<std::optional<OwnedBytes>> output(result.output.size());
  for (size_t fd = 0; fd < output.size(); ++fd) {
    const std::optional<std::string>& text = result.output[fd];
    if (!text) continue;
    OwnedBytes& bytes = output[fd].emplace();
    if (bytes.Resize(text->size())) {
      std::memcpy(bytes.data(), text->data(), text->size());
    } else {
      result.error = UV_ENOMEM;
    }
  }
  return {result.error, result.pid, result.exit.code, result.exit.signal, std::move(output)};
}

UvResult<std::unique_ptr<JsSignal>> Watch(Runtime& runtime, int signal, Callback on_signal) {
  return JsSignal::Start(std::move(on_signal), [&](JsSignal& listener) {
    return DevicesOf(runtime).WatchSignal(runtime.loop(), signal, listener);
  });
}

void Unwatch(JsSignal& watcher) { watcher.Close(); }

int Send(Runtime& runtime, int pid, int signal) {
  return DevicesOf(runtime).SendSignal(pid, signal);
}

constexpr Binding kChildFunctions[] = {
    Bind<&Spawn>("spawn"),
    Bind<&Pid>("pid"),
    Bind<&Kill>("kill"),
    Bind<&SetReferenced>("setReferenced"),
    Bind<&IsReferenced>("isReferenced"),
    Bind<&CloseChild>("close"),
    Bind<&Run>("run"),
};
const Facility kChildren("children", kChildFunctions);

constexpr Binding kSignalFunctions[] = {Bind<&Watch>("watch"), Bind<&Unwatch>("unwatch"),
                                        Bind<&Send>("send")};
const Facility kSignals("signals", kSignalFunctions);

}  // namespace
}  // namespace gyre
