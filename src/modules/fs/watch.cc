// binding('fsWatch'): what fs.watch and fs.watchFile stand on.

#include <memory>
#include <string_view>
#include <utility>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/loop/devices.h"
#include "src/modules/fs/values.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre::fs {
namespace {

// Collecting this does not stop the watching: the handle holds the callback until it is closed.
struct Watcher : Native<Watcher> {
  loop::Handle* handle = nullptr;  // Null once closed.
};

using Started = UvResult<std::unique_ptr<Watcher>>;

Started Wrap(UvResult<loop::Handle*> result) {
  if (const auto* error = std::get_if<UvError>(&result)) return *error;
  auto watcher = std::make_unique<Watcher>();
  watcher->handle = std::get<loop::Handle*>(result);
  return watcher;
}

Started Watch(Runtime& runtime, const Path& path, bool raw, Callback on_event) {
  on_event.Announce(loop::Queue::kHandle, "fs.watch");
  auto report = [on_event = std::move(on_event), raw](int status, bool renamed,
                                                      std::string_view name) {
    on_event.Call("change", status, renamed, Name{.bytes = std::string(name), .raw = raw});
  };
  loop::Loop& loop = runtime.loop();
  return Wrap(loop.world().devices().WatchEvents(loop, path.text, std::move(report)));
}

Started Poll(Runtime& runtime, const Path& path, uint32_t interval_ms, bool bigint,
             Callback on_change) {
  on_change.Announce(loop::Queue::kHandle, "fs.watchFile");
  auto report = [on_change = std::move(on_change), bigint](int status, const uv_stat_t& now,
                                                           const uv_stat_t& before) {
    on_change.Call("change", status, FieldsOf(now, bigint), FieldsOf(before, bigint));
  };
  loop::Loop& loop = runtime.loop();
  return Wrap(loop.world().devices().PollStat(loop, path.text, interval_ms, std::move(report)));
}

void SetRef(Watcher& watcher, bool ref) {
  if (watcher.handle != nullptr) watcher.handle->SetRef(ref);
}

void Close(Watcher& watcher) {
  if (watcher.handle != nullptr) std::exchange(watcher.handle, nullptr)->Close();
}

constexpr Binding kFunctions[] = {Bind<&Watch>("watch"), Bind<&Poll>("poll"),
                                  Bind<&SetRef>("setRef"), Bind<&Close>("close")};
const Facility kFsWatch("fsWatch", kFunctions);

}  // namespace
}  // namespace gyre::fs
