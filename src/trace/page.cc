#include "src/trace/page.h"

#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr uint64_t kMostCallbacks = 250'000;
constexpr size_t kMegabyte = 1024 * 1024;
constexpr size_t kMostBytes = 100 * kMegabyte;
constexpr size_t kLongestOutput = 16 * 1024;

constexpr std::string_view kAssets = "file/tools/trace/page/";
constexpr std::string_view kTraceTag = "<script type=\"application/json\" class=\"trace\">\n";

class PageSink final : public Sink {
 public:
  // Loops take turns to write, so each piece says whose it is.
  PageSink(std::unique_ptr<TraceFile> file, const LoopName& loop) : file_(std::move(file)) {
    const std::string name =
        Array(Quoted(loop.program), loop.pid, loop.worker, JsonTime(loop.later_by));
    file_->Enclose(absl::StrCat(kTraceTag, "[", name), "]\n</script>\n");
    Record("begin");
    Flush();
  }

  void OnWait(const Wait& wait) override {
    if (IsCut()) return;
    Record("wait", wait.id, Quoted(KindName(wait.kind)), Quoted(Request(wait)),
           static_cast<int>(wait.delay_ms), FrameId(wait.function), Json(wait.scheduled),
           wait.repeats ? 1 : 0, wait.holds_loop ? 1 : 0);
  }

  void OnWaitEnded(const Wait& wait, const Moment& when) override {
    if (!IsCut()) Record("gone", wait.id, Json(when));
  }

  void OnRun(const Run& run) override {
    if (IsCut()) return;
    ++callbacks_;
    const bool queued_later = run.wait == nullptr || run.queued.order != run.wait->scheduled.order;
    const std::string pool =
        run.pool ? Array(run.pool->thread, JsonTime(run.pool->start), JsonTime(run.pool->end))
                 : "0";
    Record("run", run.number(), Quoted(KindName(run.kind)), Quoted(RunName(run)),
           Quoted(Request(run)), run.wait != nullptr ? run.wait->id : 0, FrameId(run.function),
           Quoted(PhaseName(run.phase)), run.iteration, run.start_order, JsonTime(run.start),
           run.end_order, JsonTime(run.end), queued_later ? Json(run.queued) : "0", pool,
           run.work != nullptr ? Quoted(*run.work) : "0",
           run.asked != nullptr ? Json(*run.asked) : "0",
           run.received != 0 ? Json(run.received) : "0");
  }

  void OnSend(const Moment& when, Mark mark) override {
    if (!IsCut()) Record("send", Json(mark), Json(when));
  }

  void OnThrow(const Run& /*run*/, const Moment& when, std::string_view error) override {
    if (!IsCut()) Record("throw", Quoted(error.substr(0, kLongestOutput)), Json(when));
  }

  void Flush() override { file_->Flush(); }

  void OnOutput(const Run& /*run*/, const Moment& when, int fd, std::string_view bytes) override {
    if (IsCut()) return;
    std::string text(bytes.substr(0, kLongestOutput));
    if (text.size() < bytes.size()) {
      absl::StrAppend(&text, "\n[", bytes.size() - text.size(), " more bytes are not shown]\n");
    }
    Record("output", fd, Quoted(text), Json(when));
  }

  void OnSleep(const PhaseSpan& sleep, uint64_t order) override {
    if (IsCut()) return;
    Record("sleep", order, JsonTime(sleep.start), JsonTime(sleep.end), sleep.iteration);
  }

  void OnEnd(const Moment& when, std::string_view how) override {
    Record("end", when.order, JsonTime(when.time), Quoted(how));
    file_->Flush();
  }

 private:
  template <typename... Fields>
  static std::string Array(const Fields&... fields) {
    return absl::StrCat("[", absl::StrJoin(std::tie(fields...), ","), "]");
  }

  template <typename... Fields>
  void Record(std::string_view type, const Fields&... fields) {
    file_->Append(",\n" + Array(Quoted(type), fields...));
  }

  bool IsCut() {
    if (cut_ || (callbacks_ < kMostCallbacks && file_->size() < kMostBytes)) return cut_;
    const std::string limit = callbacks_ < kMostCallbacks
                                  ? absl::StrCat(kMostBytes / kMegabyte, " MB")
                                  : absl::StrCat(kMostCallbacks / 1000, ",000 callbacks");
    Record("cut", Quoted(limit));
    file_->Flush();
    Report(absl::StrCat("gyre: the trace page was cut at its limit of ", limit,
                        "; a .json trace has no limit\n"));
    cut_ = true;
    return true;
  }

  // The id of a key, and whether it is new. 0 stands for none.
  template <typename Map, typename Key>
  static std::pair<size_t, bool> Number(Map& ids, const Key& key) {
    const auto [entry, added] = ids.try_emplace(key, ids.size() + 1);
    return {entry->second, added};
  }

  size_t ScriptId(const Script* script) {
    if (script == nullptr) return 0;
    const auto [id, added] = Number(scripts_, script);
    if (added)
      Record("script", id, Quoted(script->name), script->owner == Script::Owner::kUser ? 1 : 0);
    if (script->source && sources_.insert(script).second) {
      Record("source", id, Quoted(*script->source));
    }
    return id;
  }

  size_t FrameId(const Frame* frame) {
    if (frame == nullptr) return 0;
    const size_t script = ScriptId(frame->script);
    const auto [id, added] = Number(frames_, frame);
    if (added) Record("frame", id, script, Quoted(frame->function), frame->line, frame->column);
    return id;
  }

  size_t StackId(const Stack* stack) {
    if (stack == nullptr || stack->frames.empty()) return 0;
    const auto [id, added] = Number(stacks_, stack->frames);
    if (added) {
      std::vector<size_t> frames;
      frames.reserve(stack->frames.size());
      for (const Frame* frame : stack->frames) frames.push_back(FrameId(frame));
      Record("stack", id, Array(absl::StrJoin(frames, ",")));
    }
    return id;
  }

  std::string Json(const Moment& moment) {
    return Array(moment.order, JsonTime(moment.time), moment.cause_number(),
                 StackId(moment.stack.get()), FrameId(moment.origin.site));
  }

  static std::string Json(Mark mark) { return absl::StrCat("\"", absl::Hex(mark), "\""); }

  const std::unique_ptr<TraceFile> file_;
  absl::flat_hash_map<const Script*, size_t> scripts_;
  absl::flat_hash_set<const Script*> sources_;
  absl::flat_hash_map<const Frame*, size_t> frames_;
  absl::flat_hash_map<std::vector<const Frame*>, size_t> stacks_;
  uint64_t callbacks_ = 0;
  bool cut_ = false;
};

}  // namespace

std::string PageOpening(const Image& image) {
  const auto asset = [&image](std::string_view name) {
    return image.Find(absl::StrCat(kAssets, name)).value_or("");
  };
  std::string styles;
  std::string modules;
  for (const std::string_view name : image.List(kAssets)) {
    if (name.ends_with(".css")) styles += asset(name);
    if (name.ends_with(".js")) {
      absl::StrAppend(&modules, "'./", name, "'(module, require) {\n", asset(name), "},\n");
    }
  }
  return absl::StrReplaceAll(asset("index.html"),
                             {{"/* styles */", styles}, {"/* modules */", modules}});
}

std::unique_ptr<Sink> MakePageSink(std::unique_ptr<TraceFile> file, const LoopName& loop) {
  return std::make_unique<PageSink>(std::move(file), loop);
}

Status WriteComparison(const Image& image, const std::string& path,
                       std::span<const std::string> pages, std::string_view commentary) {
  std::string page = PageOpening(image);
  for (const std::string& run : pages) {
    std::ostringstream content;
    content << std::ifstream(run, std::ios::binary).rdbuf();
    const size_t start = content.view().find(kTraceTag);
    if (start == std::string_view::npos) return Status::Error(absl::StrCat(run, " holds no trace"));
    absl::StrAppend(&page, "<div hidden>", content.view().substr(start), "</div>\n");
  }
  absl::StrAppend(&page, R"(<script type="application/json" id="commentary">)",
                  absl::StrReplaceAll(commentary, {{"<", "\\u003c"}}), "</script>\n");
  return TraceFile::Create(path, page, "").status();
}

}  // namespace gyre::trace
