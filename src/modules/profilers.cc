// binding('profilers'): V8's samplers of time and of allocation, and its search of the heap.

#include <v8-cppgc.h>
#include <v8-profiler.h>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/chunk_collector.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

using v8::Isolate;
using v8::Local;

// A runtime's State. Its profiles may overlap.
class CpuSampler {
 public:
  // V8's sampling thread would outlive a profiler that still has a profile.
  ~CpuSampler() {
    for (const v8::ProfilerId id : running_) profiler_->Stop(id);
    if (profiler_ != nullptr) profiler_->Dispose();
  }

  std::optional<v8::ProfilerId> Start(Isolate* isolate, v8::CpuProfilingOptions options) {
    if (profiler_ == nullptr) profiler_ = v8::CpuProfiler::New(isolate);
    const v8::CpuProfilingResult result = profiler_->Start(std::move(options));
    if (result.status != v8::CpuProfilingStatus::kStarted) return std::nullopt;
    running_.insert(result.id);
    return result.id;
  }

  v8::CpuProfile* Stop(v8::ProfilerId id) {
    return running_.erase(id) == 1 ? profiler_->Stop(id) : nullptr;
  }

 private:
  v8::CpuProfiler* profiler_ = nullptr;
  std::set<v8::ProfilerId> running_;
};

std::optional<v8::ProfilerId> StartCpu(Runtime& runtime, int interval_us, uint32_t most_samples) {
  return runtime.State<CpuSampler>().Start(runtime.isolate(),
                                           {v8::kLeafNodeLineNumbers, most_samples, interval_us});
}

std::vector<std::string> StopCpu(Runtime& runtime, v8::ProfilerId id) {
  v8::CpuProfile* profile = runtime.State<CpuSampler>().Stop(id);
  if (profile == nullptr) return {};
  ChunkCollector json;
  profile->Serialize(&json);
  profile->Delete();
  return std::move(json.chunks);
}

bool StartHeap(Isolate* isolate, uint64_t interval, uint16_t depth, uint8_t flags) {
  if (interval == 0) return false;
  return isolate->GetHeapProfiler()->StartSamplingHeapProfiler(
      interval, depth, static_cast<v8::HeapProfiler::SamplingFlags>(flags));
}

// Its id, its parent's, its own bytes, and its function, script, script id, line and column.
using AllocationNode =
    std::tuple<uint32_t, uint32_t, size_t, Local<v8::String>, Local<v8::String>, int, int, int>;
// Bytes, node id and ordinal.
using AllocationSample = std::tuple<size_t, uint32_t, uint64_t>;

// A parent comes before its children.
std::pair<std::vector<AllocationNode>, std::vector<AllocationSample>> StopHeap(Isolate* isolate) {
  v8::HeapProfiler& profiler = *isolate->GetHeapProfiler();
  const std::unique_ptr<v8::AllocationProfile> profile(profiler.GetAllocationProfile());
  profiler.StopSamplingHeapProfiler();
  if (profile == nullptr) return {};
  std::vector<AllocationNode> nodes;
  std::vector<std::pair<const v8::AllocationProfile::Node*, uint32_t>> queue = {
      {profile->GetRootNode(), 0}};
  for (size_t i = 0; i < queue.size(); ++i) {
    const auto [node, parent] = queue[i];
    size_t bytes = 0;
    for (const auto& [size, count] : node->allocations) bytes += size * count;
    nodes.emplace_back(node->node_id, parent, bytes, node->name, node->script_name, node->script_id,
                       node->line_number, node->column_number);
    for (const auto* child : node->children) queue.emplace_back(child, node->node_id);
  }
  std::vector<AllocationSample> samples;
  for (const auto& sample : profile->GetSamples()) {
    samples.emplace_back(sample.size * sample.count, sample.node_id, sample.sample_id);
  }
  return {std::move(nodes), std::move(samples)};
}

// What survives a full collection and inherits from `prototype`.
std::vector<Local<v8::Object>> FindHeirs(Runtime& runtime, Local<v8::Value> prototype) {
  struct Inherits final : v8::QueryObjectPredicate {
    bool Filter(Local<v8::Object> object) override {
      for (Local<v8::Value> link = object; link->IsObject() && !link->IsProxy();) {
        link = link.As<v8::Object>()->GetPrototypeV2();
        if (link == prototype) return true;
      }
      return false;
    }
    Local<v8::Value> prototype;
  } inherits;
  inherits.prototype = prototype;
  std::vector<v8::Global<v8::Object>> found;
  runtime.isolate()->GetHeapProfiler()->QueryObjects(runtime.context(), &inherits, &found);
  std::vector<Local<v8::Object>> heirs;
  heirs.reserve(found.size());
  for (const auto& object : found) heirs.push_back(object.Get(runtime.isolate()));
  return heirs;
}

// Committed, resident and used.
using Sizes = std::tuple<size_t, size_t, size_t>;
using Counts = std::vector<size_t>;
using CppSpace =
    std::tuple<std::string, Sizes, std::vector<Sizes>, std::tuple<Counts, Counts, Counts>>;

Sizes SizesOf(const auto& part) {
  return {part.committed_size_bytes, part.resident_size_bytes, part.used_size_bytes};
}

std::tuple<Sizes, std::vector<CppSpace>, std::vector<std::string>> CppHeap(Isolate* isolate,
                                                                           bool detailed) {
  using cppgc::HeapStatistics;
  const HeapStatistics heap = isolate->GetCppHeap()->CollectStatistics(
      detailed ? HeapStatistics::kDetailed : HeapStatistics::kBrief);
  std::vector<CppSpace> spaces;
  for (const auto& space : heap.space_stats) {
    std::vector<Sizes> pages;
    pages.reserve(space.page_stats.size());
    for (const auto& page : space.page_stats) pages.push_back(SizesOf(page));
    const auto& [bucket_size, free_count, free_size] = space.free_list_stats;
    spaces.emplace_back(space.name, SizesOf(space), std::move(pages),
                        std::tuple(bucket_size, free_count, free_size));
  }
  return {SizesOf(heap), std::move(spaces), heap.type_names};
}

constexpr Binding kFunctions[] = {
    Bind<&StartCpu>("startCpu"), Bind<&StopCpu>("stopCpu"),     Bind<&StartHeap>("startHeap"),
    Bind<&StopHeap>("stopHeap"), Bind<&FindHeirs>("findHeirs"), Bind<&CppHeap>("cppHeap"),
};
const Facility kProfilers("profilers", kFunctions);

}  // namespace
}  // namespace gyre
