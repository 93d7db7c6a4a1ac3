// The thread pool, with no threads. Jobs start first in, first out, as many at once as libuv would
// run. Each step does its real system calls on the loop's thread, at its virtual time. When a job
// takes effect and when its completion is delivered are separate choices (O3). Loop thread only.

#ifndef GYRE_SRC_EXPLORE_POOL_H_
#define GYRE_SRC_EXPLORE_POOL_H_

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "src/explore/company.h"
#include "src/explore/director.h"
#include "src/explore/fence.h"
#include "src/explore/file_times.h"
#include "src/explore/outside.h"
#include "src/loop/loop.h"

namespace gyre::explore {

class Pool {
 public:
  Pool(Outside& outside, Company& company, absl::AnyInvocable<void()> on_completion);

  void Submit(loop::Loop& loop, std::unique_ptr<loop::Job> job);
  void RunNow(loop::Job& job);
  void RaiseFence(Fence::Bounds bounds) { fence_.emplace(std::move(bounds)); }

  FileTimes& file_times() { return file_times_; }

  bool HasCompletions() const { return !completed_.empty(); }
  // One batch: a job that finishes meanwhile waits for another poll (S37).
  void DeliverCompletions();

 private:
  struct Work {
    loop::Loop* loop;
    std::unique_ptr<loop::Job> job;
    Key task;
    Footprint footprint;
    uint64_t number;  // In the order of submission.
    int steps_taken = 0;
  };
  class BlockingJob;

  Footprint Admit(const loop::Operation& operation);
  void RunAmongActors(loop::Job& job);
  void Guard(const loop::Operation& operation, Footprint& footprint);
  bool Step(loop::Job& job, const Footprint& footprint, int steps_taken, Key task);
  bool FirstStep(loop::Job& job, const Footprint& admitted);
  void StartWaitingJobs();
  void Continue(Work work);
  void TakeStep(Work work);
  void Finish(Work work);
  void After(Micros delay, void (Pool::*next)(Work), Work work);
  bool MayReport(const Work& work) const;
  void Report(Work work, std::vector<Work>& batch);
  void RecordEffect(const loop::Operation& operation, Key task, const Footprint& footprint);

  Outside& outside_;
  Company& company_;
  Director& director_;
  Stage& stage_;
  absl::AnyInvocable<void()> on_completion_;
  std::optional<Fence> fence_;
  std::optional<int> free_threads_;  // Like libuv, it reads the pool's size on first use.
  int threads_ = 0;
  std::deque<Work> waiting_;
  std::vector<Work> completed_;
  uint64_t submitted_ = 0;
  // The numbers of the jobs that may still have a thread, as far as the program can tell.
  std::set<uint64_t> unreported_;
  std::set<uint64_t> unreported_lookups_;
  // Finished, but too early for any real pool.
  std::deque<Work> premature_;
  FileTimes file_times_{director_};
  int unfinished_file_jobs_ = 0;
  // Synchronous calls since the clock last moved.
  int calls_at_once_ = 0;
  Micros last_call_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_POOL_H_
