// binding('heap'): V8's statistics, collections, flags and hooks, for node:v8 and perf_hooks.

#include <v8-context.h>
#include <v8-function.h>
#include <v8-initialization.h>
#include <v8-script.h>
#include <v8-statistics.h>

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/runtime/callback.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

using v8::Isolate;
using Figures = std::vector<std::pair<const char*, uint64_t>>;

Figures Statistics(Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  return {{"total_heap_size", heap.total_heap_size()},
          {"total_heap_size_executable", heap.total_heap_size_executable()},
          {"total_physical_size", heap.total_physical_size()},
          {"total_available_size", heap.total_available_size()},
          {"used_heap_size", heap.used_heap_size()},
          {"heap_size_limit", heap.heap_size_limit()},
          {"malloced_memory", heap.malloced_memory()},
          {"peak_malloced_memory", heap.peak_malloced_memory()},
          {"does_zap_garbage", heap.does_zap_garbage()},
          {"number_of_native_contexts", heap.number_of_native_contexts()},
          {"number_of_detached_contexts", heap.number_of_detached_contexts()},
          {"total_global_handles_size", heap.total_global_handles_size()},
          {"used_global_handles_size", heap.used_global_handles_size()},
          {"external_memory", heap.external_memory()},
          {"total_allocated_bytes", heap.total_allocated_bytes()}};
}

std::vector<std::pair<const char*, Figures>> SpaceStatistics(Isolate* isolate) {
  std::vector<std::pair<const char*, Figures>> spaces;
  for (size_t i = 0; i < isolate->NumberOfHeapSpaces(); ++i) {
    v8::HeapSpaceStatistics space;
    isolate->GetHeapSpaceStatistics(&space, i);
    spaces.emplace_back(space.space_name(),
                        Figures{{"space_size", space.space_size()},
                                {"space_used_size", space.space_used_size()},
                                {"space_available_size", space.space_available_size()},
                                {"physical_space_size", space.physical_space_size()}});
  }
  return spaces;
}

Figures CodeStatistics(Isolate* isolate) {
  v8::HeapCodeStatistics code;
  isolate->GetHeapCodeAndMetadataStatistics(&code);
  return {{"code_and_metadata_size", code.code_and_metadata_size()},
          {"bytecode_and_metadata_size", code.bytecode_and_metadata_size()},
          {"external_script_source_size", code.external_script_source_size()},
          {"cpu_profiler_metadata_size", code.cpu_profiler_metadata_size()}};
}

// Notes the heap's state around each collection. Pinned while it does.
class CollectionLog : public Native<CollectionLog> {
 public:
  using State = std::pair<Figures, std::vector<std::pair<const char*, Figures>>>;
  // The kind, the state before, the microseconds taken, and the state after.
  using Entry = std::tuple<v8::GCType, State, double, State>;

  explicit CollectionLog(Isolate* isolate) : isolate_(isolate) {
    Pin();
    isolate->AddGCPrologueCallback(Begin, this);
    isolate->AddGCEpilogueCallback(End, this);
  }
  ~CollectionLog() override { Unhook(); }

  std::vector<Entry> Stop() {
    if (isolate_ != nullptr) Unpin();
    Unhook();
    return std::move(entries_);
  }

 private:
  static uint64_t NowNs(Isolate* isolate) {
    return Runtime::From(isolate).loop().world().MonotonicNs();
  }

  static void Begin(Isolate* isolate, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/,
                    void* data) {
    auto& log = *static_cast<CollectionLog*>(data);
    log.before_ = {Statistics(isolate), SpaceStatistics(isolate)};
    log.start_ns_ = NowNs(isolate);
  }

  static void End(Isolate* isolate, v8::GCType type, v8::GCCallbackFlags /*flags*/, void* data) {
    auto& log = *static_cast<CollectionLog*>(data);
    const double cost = static_cast<double>(NowNs(isolate) - log.start_ns_) / 1000;
    log.entries_.emplace_back(type, log.before_, cost,
                              State(Statistics(isolate), SpaceStatistics(isolate)));
  }

  void Unhook() {
    if (isolate_ == nullptr) return;
    isolate_->RemoveGCPrologueCallback(Begin, this);
    std::exchange(isolate_, nullptr)->RemoveGCEpilogueCallback(End, this);
  }

  Isolate* isolate_;
  State before_;
  uint64_t start_ns_ = 0;
  std::vector<Entry> entries_;
};

std::unique_ptr<CollectionLog> StartCollectionLog(Isolate* isolate) {
  return std::make_unique<CollectionLog>(isolate);
}

std::vector<CollectionLog::Entry> StopCollectionLog(CollectionLog& log) { return log.Stop(); }

// Times each collection. JavaScript cannot run in one, so it hears of it from an engine task.
class CollectionWatch {
 public:
  ~CollectionWatch() { Stop(); }

  void Start(Callback report) {
    Stop();
    report_ = std::make_shared<Callback>(std::move(report));
    report_->runtime().isolate()->AddGCPrologueCallback(Begin, this);
    report_->runtime().isolate()->AddGCEpilogueCallback(End, this);
  }

  void Stop() {
    if (report_ == nullptr) return;
    report_->runtime().isolate()->RemoveGCPrologueCallback(Begin, this);
    report_->runtime().isolate()->RemoveGCEpilogueCallback(End, this);
    report_.reset();
  }

 private:
  static void Begin(Isolate* /*isolate*/, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/,
                    void* data) {
    auto& watch = *static_cast<CollectionWatch*>(data);
    watch.start_ms_ = watch.ElapsedMs();
  }

  static void End(Isolate* /*isolate*/, v8::GCType type, v8::GCCallbackFlags flags, void* data) {
    const auto& watch = *static_cast<CollectionWatch*>(data);
    const double start_ms = watch.start_ms_;
    const double duration_ms = watch.ElapsedMs() - start_ms;
    watch.report_->runtime().loop().inbox().Post([=, weak = std::weak_ptr(watch.report_)] {
      if (const auto report = weak.lock()) report->Call("gc", start_ms, duration_ms, type, flags);
    });
  }

  double ElapsedMs() const {
    constexpr double kNsPerMs = 1e6;
    loop::Loop& loop = report_->runtime().loop();
    return static_cast<double>(loop.world().MonotonicNs() - loop.start_ns()) / kNsPerMs;
  }

  std::shared_ptr<Callback> report_;
  double start_ms_ = 0;
};

void WatchCollections(Runtime& runtime, std::optional<Callback> report) {
  auto& watch = runtime.State<CollectionWatch>();
  report ? watch.Start(std::move(*report)) : watch.Stop();
}

using Hook = std::optional<v8::Local<v8::Function>>;

void SetPromiseHooks(Runtime& runtime, Hook init, Hook before, Hook after, Hook settled) {
  const v8::Local<v8::Function> none;
  runtime.context()->SetPromiseHooks(init.value_or(none), before.value_or(none),
                                     after.value_or(none), settled.value_or(none));
}

void PostTask(Runtime& runtime, Callback task) {
  runtime.loop().inbox().Post([task = std::move(task)] { task.Call("task"); });
}

void SetFlags(const std::string& flags) { v8::V8::SetFlagsFromString(flags.c_str()); }
bool IsOneByte(v8::Local<v8::String> text) { return text->IsOneByte(); }

constexpr Binding kFunctions[] = {
    Bind<&Statistics>("statistics"),
    Bind<&SpaceStatistics>("spaceStatistics"),
    Bind<&CodeStatistics>("codeStatistics"),
    Bind<&StartCollectionLog>("startCollectionLog"),
    Bind<&StopCollectionLog>("stopCollectionLog"),
    Bind<&WatchCollections>("watchCollections"),
    Bind<&SetPromiseHooks>("setPromiseHooks"),
    Bind<&PostTask>("postTask"),
    Bind<&SetFlags>("setFlags"),
    Bind<&IsOneByte>("isOneByte"),
};
const Facility kHeap("heap", kFunctions);

}  // namespace
}  // namespace gyre
