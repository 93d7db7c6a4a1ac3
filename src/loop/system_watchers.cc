#include <utility>

#include "src/loop/system_devices.h"

namespace gyre::loop {
namespace {

class EventWatcher final : public UvHandle<EventWatcher, uv_fs_event_t> {
 public:
  EventWatcher(Loop& loop, FileEventListener listener)
      : UvHandle(loop, "FSEventWrap"), listener_(std::move(listener)) {
    uv_fs_event_init(uv_loop(), uv());
  }

  int Start(const std::string& path) {
    auto report = [](uv_fs_event_t* handle, const char* name, int events, int status) {
      From(handle).listener_(status, (events & UV_RENAME) != 0, name != nullptr ? name : "");
    };
    return uv_fs_event_start(uv(), report, path.c_str(), 0);
  }

 private:
  FileEventListener listener_;
};

class StatPoller final : public UvHandle<StatPoller, uv_fs_poll_t> {
 public:
  StatPoller(Loop& loop, StatListener listener)
      : UvHandle(loop, "StatWatcher"), listener_(std::move(listener)) {
    uv_fs_poll_init(uv_loop(), uv());
  }

  int Start(const std::string& path, uint32_t interval_ms) {
    auto report = [](uv_fs_poll_t* handle, int status, const uv_stat_t* before,
                     const uv_stat_t* now) { From(handle).listener_(status, *now, *before); };
    return uv_fs_poll_start(uv(), report, path.c_str(), interval_ms);
  }

 private:
  StatListener listener_;
};

UvResult<Handle*> KeepIfStarted(Handle* handle, int status) {
  if (status == 0) return handle;
  handle->Close();
  return UvError{status};
}

}  // namespace

UvResult<Handle*> SystemDevices::WatchEvents(Loop& loop, const std::string& path,
                                             FileEventListener listener) {
  auto* watcher = new EventWatcher(loop, std::move(listener));
  return KeepIfStarted(watcher, watcher->Start(path));
}

UvResult<Handle*> SystemDevices::PollStat(Loop& loop, const std::string& path, uint32_t interval_ms,
                                          StatListener listener) {
  auto* poller = new StatPoller(loop, std::move(listener));
  return KeepIfStarted(poller, poller->Start(path, interval_ms));
}

}  // namespace gyre::loop
