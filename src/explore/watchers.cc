#include "src/explore/watchers.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "src/explore/file_times.h"
#include "src/explore/simulated_handle.h"

namespace gyre::explore {
namespace {

// Keeps reports until a poll phase.
class Watcher : public SimulatedHandle<loop::Handle>, private Source {
 protected:
  Watcher(loop::Loop& loop, const char* type, Director& director)
      : SimulatedHandle(loop, type), director_(director), task_(director.newest_task()) {
    SetActive(true);
  }

  Stage& stage() { return director_.stage(); }

  void Post(absl::AnyInvocable<void()> report) {
    reports_.push_back(std::move(report));
    stage().Wake(*this);
  }

 private:
  bool IsReady() const override { return !closing() && !reports_.empty(); }
  Key key() const override { return task_; }
  void OnClosed() override { stage().Forget(*this); }

  void Deliver() override {
    for (auto& report : std::exchange(reports_, {})) {
      if (!closing()) report();
      director_.EndCallback();
    }
  }

  Director& director_;
  const Key task_;
  std::vector<absl::AnyInvocable<void()>> reports_;
};

class EventWatcher final : public Watcher {
 public:
  EventWatcher(loop::Loop& loop, Outside& outside, loop::FileEventListener listener)
      : Watcher(loop, "FSEventWrap", outside.director()),
        outside_(outside),
        listener_(std::move(listener)) {}

  UvResult<loop::Handle*> Start(const std::string& path) {
    auto hear = [this](int status, bool renamed, std::string_view name) {
      outside_.NoteNews();
      Post([this, status, renamed, name = std::string(name)] { listener_(status, renamed, name); });
    };
    const UvResult<loop::Handle*> real =
        outside_.devices().WatchEvents(outside_.loop(), path, hear);
    if (const auto* error = std::get_if<UvError>(&real)) {
      Close();
      return *error;
    }
    real_ = std::get<loop::Handle*>(real);
    return this;
  }

 private:
  void OnClosing() override {
    if (real_ != nullptr) real_->Close();
  }

  Outside& outside_;
  loop::FileEventListener listener_;
  loop::Handle* real_ = nullptr;
};

class StatPoller final : public Watcher {
 public:
  StatPoller(loop::Loop& loop, Director& director, std::string path, Micros interval,
             loop::StatListener listener)
      : Watcher(loop, "StatWatcher", director),
        file_times_(director),
        path_(std::move(path)),
        interval_(interval),
        listener_(std::move(listener)) {
    stage().At(stage().now(), this, [this] { Look(/*is_first=*/true); });
  }

 private:
  static auto Summary(const uv_stat_t& stat) {
    return std::tuple(stat.st_ctim.tv_sec, stat.st_ctim.tv_nsec, stat.st_mtim.tv_sec,
                      stat.st_mtim.tv_nsec, stat.st_size, stat.st_mode, stat.st_ino);
  }

  void Look(bool is_first) {
    uv_fs_t request = {};
    const int status = uv_fs_stat(nullptr, &request, path_.c_str(), nullptr);
    const uv_stat_t now = status == 0 ? file_times_.Translate(request.statbuf) : uv_stat_t{};
    uv_fs_req_cleanup(&request);
    if (status != status_ || (status == 0 && !is_first && Summary(now) != Summary(before_))) {
      Post([this, status, now, before = before_] { listener_(status, now, before); });
    }
    status_ = status;
    if (status == 0) before_ = now;
    stage().At(stage().now() + interval_, this, [this] { Look(/*is_first=*/false); });
  }

  void OnClosing() override { stage().CancelActions(this); }

  FileTimes file_times_;
  const std::string path_;
  const Micros interval_;
  loop::StatListener listener_;
  int status_ = 0;
  uv_stat_t before_ = {};
};

}  // namespace

UvResult<loop::Handle*> WatchEvents(Outside& outside, loop::Loop& loop, const std::string& path,
                                    loop::FileEventListener listener) {
  outside.director().Note("what other processes do to a watched file");
  return (new EventWatcher(loop, outside, std::move(listener)))->Start(path);
}

loop::Handle* PollStat(Director& director, loop::Loop& loop, const std::string& path,
                       uint32_t interval_ms, loop::StatListener listener) {
  director.Note("the times of a watched file");
  const Micros interval = std::max<Micros>(interval_ms, 1) * kMillisecond;
  return new StatPoller(loop, director, path, interval, std::move(listener));
}

}  // namespace gyre::explore
