// binding('children'): starts child processes.

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "src/loop/devices.h"
#include "src/modules/process/js_handle.h"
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

class JsChild final : public JsHandle<JsChild, loop::Child> {
 public:
  using JsHandle::JsHandle;
  void OnExit(loop::ExitStatus status) override {
    callback().Call("exit", status.code, status.signal);
  }
};

void NoteStart(const loop::Child& child, const loop::Command& command,
               const std::vector<loop::Child::Descriptor>& descriptors) {
  std::vector<const loop::Handle*> pipes;
  pipes.reserve(descriptors.size());
  for (const loop::Child::Descriptor& descriptor : descriptors) {
    const auto* pipe = std::get_if<loop::Stream*>(&descriptor);
    pipes.push_back(pipe != nullptr ? *pipe : nullptr);
  }
  child.loop().Notify(&loop::Observer::ChildStarted, child, absl::StrJoin(command.arguments, " "),
                      pipes);
}

UvResult<std::unique_ptr<JsChild>> Spawn(Runtime& runtime, const loop::Command& command,
                                         const std::vector<loop::Child::Descriptor>& descriptors,
                                         Callback on_exit) {
  return JsChild::Start(std::move(on_exit), [&](JsChild& listener) {
    loop::Loop& loop = runtime.loop();
    const UvResult<loop::Child*> spawned =
        loop.world().devices().Spawn(loop, command, descriptors, listener);
    const auto* child = std::get_if<loop::Child*>(&spawned);
    if (child != nullptr && loop.observed()) NoteStart(**child, command, descriptors);
    return spawned;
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
      runtime.loop().world().devices().RunChild({.command = std::move(command),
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

constexpr Binding kFunctions[] = {
    Bind<&Spawn>("spawn"),
    Bind<&Pid>("pid"),
    Bind<&Kill>("kill"),
    Bind<&SetReferenced>("setReferenced"),
    Bind<&IsReferenced>("isReferenced"),
    Bind<&CloseChild>("close"),
    Bind<&Run>("run"),
};
const Facility kChildren("children", kFunctions);

}  // namespace
}  // namespace gyre
