// The trace as lines on stderr: a heading for each phase that ran something, and a line for each
// callback as it returns.

#ifndef GYRE_SRC_TRACE_TEXT_SINK_H_
#define GYRE_SRC_TRACE_TEXT_SINK_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "src/trace/model.h"

namespace gyre::trace {

class TextSink final : public Sink {
 public:
  explicit TextSink(const LoopName& loop);

  void OnRun(const Run& run) override;
  void OnOutput(const Run& run, const Moment& when, int fd, std::string_view bytes) override;
  void OnSleep(const PhaseSpan& sleep, uint64_t order) override;
  void OnEnd(const Moment& when, std::string_view how) override;
  void OnThrow(const Run& run, const Moment& when, std::string_view error) override;

 private:
  void PrintHeading(const Run& run);
  void Print(std::string_view line) const;

  std::string prefix_;  // Starts each line.
  std::optional<std::pair<uint64_t, loop::Phase>> heading_;
  double slept_ = 0;
  uint64_t runs_ = 0;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_TEXT_SINK_H_
