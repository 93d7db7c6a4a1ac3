// The trace as Chrome trace events, for Perfetto. docs/tracing.md describes the format.

#ifndef GYRE_SRC_TRACE_CHROME_SINK_H_
#define GYRE_SRC_TRACE_CHROME_SINK_H_

#include <memory>
#include <string>
#include <string_view>

#include "src/base/status.h"
#include "src/trace/model.h"

namespace gyre::trace {

StatusOr<std::unique_ptr<Sink>> OpenChromeSink(const std::string& path, std::string_view program);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_CHROME_SINK_H_
