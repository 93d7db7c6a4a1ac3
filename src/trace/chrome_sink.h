// The trace as Chrome trace events, for Perfetto. docs/tracing.md describes the format.

#ifndef GYRE_SRC_TRACE_CHROME_SINK_H_
#define GYRE_SRC_TRACE_CHROME_SINK_H_

#include <memory>
#include <string>
#include <string_view>

#include "src/trace/model.h"
#include "src/trace/trace_file.h"

namespace gyre::trace {

std::string ChromeOpening(const LoopName& first);
constexpr std::string_view kChromeClosing = "\n]}\n";

std::unique_ptr<Sink> MakeChromeSink(std::unique_ptr<TraceFile> file, const LoopName& loop);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_CHROME_SINK_H_
