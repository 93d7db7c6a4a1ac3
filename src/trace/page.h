// The trace as one self-contained page: the viewer in lib/tools/trace/page, then the records
// that its records.js describes.

#ifndef GYRE_SRC_TRACE_PAGE_H_
#define GYRE_SRC_TRACE_PAGE_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "src/base/status.h"
#include "src/runtime/image.h"
#include "src/trace/model.h"

namespace gyre::trace {

StatusOr<std::unique_ptr<Sink>> OpenPageSink(const Image& image, const std::string& path,
                                             std::string_view program);

struct ComparedRun {
  std::string label;      // "Passing run"
  std::string page_path;  // As written by --trace-loop.
};

// Writes a page that shows the runs side by side, opened where they part.
Status WriteComparison(const Image& image, const std::string& path,
                       std::span<const ComparedRun> runs, std::string_view explanation);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_PAGE_H_
