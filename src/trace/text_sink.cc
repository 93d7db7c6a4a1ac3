#include "src/trace/text_sink.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

using loop::Phase;

std::string Heading(const Run& run) {
  const std::string_view phase = PhaseName(run.phase);
  if (run.phase == Phase::kEntry || run.phase == Phase::kBeforeExit || run.phase == Phase::kExit) {
    return std::string(phase);
  }
  if (run.iteration == 0) return absl::StrCat("before the first iteration: ", phase);
  return absl::StrCat("iteration ", run.iteration, ": ", phase);
}

// The function's own place is given only where it is news.
std::string Subject(const Run& run) {
  const std::string_view place = Place(run.function);
  if (run.kind == Kind::kScript || place.empty() || place == Place(run.site())) return RunName(run);
  return absl::StrCat(RunName(run), " ", place);
}

std::string Provenance(const Run& run) {
  if (run.wait == nullptr) return "";
  std::string origin = "<- " + Request(run);
  if (run.site() != nullptr) absl::StrAppend(&origin, " at ", Place(run.site()));
  const uint64_t scheduler = run.scheduled()->cause_number();
  if (scheduler != 0) absl::StrAppend(&origin, " in #", scheduler);
  if (run.queued.cause_number() != scheduler) {
    absl::StrAppend(&origin, run.kind == Kind::kIo ? ", sent by #" : ", settled by #",
                    run.queued.cause_number());
  }
  if (run.work != nullptr && !run.begins_work) absl::StrAppend(&origin, ", for ", *run.work);
  return origin;
}

}  // namespace

TextSink::TextSink(const LoopName& loop) {
  if (!loop.is_first_process) prefix_ = absl::StrCat("[process ", loop.pid, "] ");
  if (loop.worker != 0) absl::StrAppend(&prefix_, "[worker ", loop.worker, "] ");
}

void TextSink::Print(std::string_view line) const { Report(absl::StrCat(prefix_, line)); }

void TextSink::PrintHeading(const Run& run) {
  const std::pair heading(run.iteration, run.phase);
  if (std::exchange(heading_, heading) == heading) return;
  if (slept_ > 0) Print(absl::StrCat("-- asleep in poll for ", Duration(slept_), "\n"));
  slept_ = 0;
  Print(absl::StrCat("-- ", Heading(run), "\n"));
}

void TextSink::OnRun(const Run& run) {
  ++runs_;
  PrintHeading(run);
  const std::string waited = run.wait != nullptr ? "waited " + Duration(run.waited) + ", " : "";
  const std::string origin = Provenance(run);
  Print(absl::StrFormat("%5s %-9s %-14s %s%s[%sran %s]\n", absl::StrCat("#", run.number()),
                        KindName(run.kind), Printable(Subject(run)), Printable(origin),
                        origin.empty() ? "" : " ", waited, Duration(run.end - run.start)));
}

void TextSink::OnOutput(const Run& run, const Moment& /*when*/, int /*fd*/,
                        std::string_view /*bytes*/) {
  PrintHeading(run);
}

void TextSink::OnSleep(const PhaseSpan& sleep, uint64_t /*order*/) {
  slept_ += sleep.end - sleep.start;
}

void TextSink::OnEnd(const Moment& when, std::string_view how) {
  Print(absl::StrCat("-- ", how, " after ", runs_, runs_ == 1 ? " callback" : " callbacks", " and ",
                     Duration(when.time), "\n"));
}

void TextSink::OnThrow(const Run& run, const Moment& when, std::string_view error) {
  PrintHeading(run);
  const std::string_view place = Place(when.origin.site);
  Print(absl::StrCat("-- #", run.number(), " throws", place.empty() ? "" : " at ", Printable(place),
                     ": ", Printable(error), "\n"));
}

}  // namespace gyre::trace
