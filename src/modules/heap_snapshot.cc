// binding('heapSnapshot'): V8's picture of the heap, on request or just before memory runs out.

#include <unistd.h>
#include <v8-profiler.h>
#include <v8-statistics.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "src/bind/bind.h"
#include "src/modules/chunk_collector.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

using v8::HeapProfiler;

void Take(v8::Isolate* isolate, const HeapProfiler::HeapSnapshotOptions& options,
          v8::OutputStream& json) {
  isolate->GetHeapProfiler()->TakeHeapSnapshot(options)->Serialize(&json);
  isolate->GetHeapProfiler()->DeleteAllHeapSnapshots();
}

std::vector<std::string> TakeText(v8::Isolate* isolate, bool internals, bool numbers) {
  HeapProfiler::HeapSnapshotOptions options;
  if (internals) options.snapshot_mode = HeapProfiler::HeapSnapshotMode::kExposeInternals;
  if (numbers) options.numerics_mode = HeapProfiler::NumericsMode::kExposeNumericValues;
  ChunkCollector json;
  Take(isolate, options, json);
  return std::move(json.chunks);
}

// Heap.DATE.TIME.PID.THREAD.SEQUENCE.heapsnapshot, in local time.
std::string NextFileName(Runtime& runtime) {
  thread_local int sequence = 0;
  const auto now = static_cast<time_t>(runtime.loop().world().WallTimeMs() / 1000);
  tm local = {};
  localtime_r(&now, &local);
  return absl::StrFormat("Heap.%04d%02d%02d.%02d%02d%02d.%d.%d.%03d.heapsnapshot",
                         local.tm_year + 1900, local.tm_mon + 1, local.tm_mday, local.tm_hour,
                         local.tm_min, local.tm_sec, getpid(), runtime.options().thread_id,
                         ++sequence);
}

// Works without JavaScript, which cannot run when the heap is full.
class NearLimitWriter final : v8::OutputStream {
 public:
  void Arm(Runtime& runtime, uint32_t count) {
    if (std::exchange(runtime_, &runtime) != nullptr) return;
    files_left_ = count;
    runtime.isolate()->AddNearHeapLimitCallback(OnNearLimit, this);
    runtime.isolate()->AutomaticallyRestoreInitialHeapLimit(kRestoreBelow);
  }

 private:
  static constexpr double kRestoreBelow = 0.95;
  static constexpr size_t kLeastRoom = size_t{1} << 20;

  // Taking a snapshot moves the young generation into the old one, and so may ask for more room
  // here meanwhile. V8 ends the process unless each answer is above the one before.
  static size_t OnNearLimit(void* data, size_t limit, size_t /*initial_limit*/) {
    auto& self = *static_cast<NearLimitWriter*>(data);
    v8::Isolate* isolate = self.runtime_->isolate();
    v8::HeapStatistics heap;
    isolate->GetHeapStatistics(&heap);
    const size_t young = heap.heap_size_limit() > limit ? heap.heap_size_limit() - limit : 0;
    self.limit_ = limit;
    if (self.file_ == nullptr) {
      self.WriteFile();
      if (--self.files_left_ == 0) isolate->RemoveNearHeapLimitCallback(OnNearLimit, 0);
    }
    return self.limit_ += std::max(young, kLeastRoom);
  }

  void WriteFile() {
    const std::string name = NextFileName(*runtime_);
    file_ = std::fopen(name.c_str(), "we");
    bool written = file_ != nullptr;
    if (written) {
      Take(runtime_->isolate(), {}, *this);
      written = std::ferror(file_) == 0;
      written &= std::fclose(std::exchange(file_, nullptr)) == 0;
    }
    if (written) {
      std::fprintf(stderr, "Wrote snapshot to %s\n", name.c_str());
    } else {
      std::fprintf(stderr, "gyre: cannot write %s: %s\n", name.c_str(), std::strerror(errno));
    }
  }

  WriteResult WriteAsciiChunk(char* data, int size) override {
    return std::fwrite(data, size, 1, file_) == 1 ? kContinue : kAbort;
  }
  void EndOfStream() override {}

  Runtime* runtime_ = nullptr;
  uint32_t files_left_ = 0;
  size_t limit_ = 0;
  std::FILE* file_ = nullptr;
};

void WriteNearLimit(Runtime& runtime, uint32_t count) {
  if (count > 0) runtime.State<NearLimitWriter>().Arm(runtime, count);
}

constexpr Binding kFunctions[] = {
    Bind<&TakeText>("take"),
    Bind<&NextFileName>("nextFileName"),
    Bind<&WriteNearLimit>("writeNearLimit"),
};
const Facility kHeapSnapshot("heapSnapshot", kFunctions);

}  // namespace
}  // namespace gyre
