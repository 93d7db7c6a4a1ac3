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
#include "src/trace/trace_file.h"

namespace gyre::trace {

// Everything but the data. HTML needs no closing tags after it.
std::string PageOpening(const Image& image);
std::unique_ptr<Sink> MakePageSink(std::unique_ptr<TraceFile> file, const LoopName& loop);

// Writes a page that shows the runs side by side, opened where they part. `pages` are as written by
// --trace-loop, and `commentary` is the JSON of a Commentary in lib/tools/trace/page/types.d.ts.
Status WriteComparison(const Image& image, const std::string& path,
                       std::span<const std::string> pages, std::string_view commentary);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_PAGE_H_
