#include "src/explore/pool.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace gyre::explore {
namespace {

// Longer than an iteration, as on a real machine: an immediate usually beats a file operation.
constexpr Micros kJobTime = 100;
// So many synchronous calls at one instant may be a wait for another actor, and then take time.
constexpr int kMostCallsAtOnce = 20'000;
constexpr Micros kSpinTime = 10 * kMillisecond;

int ThreadCount() {
  constexpr int kDefault = 4;
  const char* text = std::getenv("UV_THREADPOOL_SIZE");
  int count = 0;
  return text != nullptr && absl::SimpleAtoi(text, &count) ? std::max(count, 1) : kDefault;
}

}  // namespace

// A job that may wait for another process, or for this one, needs a real thread.
class Pool::BlockingJob final : public loop::Job {
 public:
  BlockingJob(Pool& pool, Work work) : Job({}), pool_(pool), work_(std::move(work)) {
    pool_.outside_.AddLiveWork(1);
    if (Board* board = pool_.director_.tree().board()) {
      blocked_threads_ = &board->blocked_threads;
      ++*blocked_threads_;
      pool_.director_.turns().Unsettle();
    }
  }

  bool Step() override { return work_.job->Step(); }
  void Complete() override {
    if (blocked_threads_ != nullptr) --*blocked_threads_;
    pool_.outside_.AddLiveWork(-1);
    pool_.outside_.NoteNews();
    pool_.After(0, &Pool::Finish, std::move(work_));
  }

 private:
  Pool& pool_;
  Work work_;
  std::atomic<int>* blocked_threads_ = nullptr;
};

Pool::Pool(Outside& outside, Company& company, absl::AnyInvocable<void()> on_completion)
    : outside_(outside),
      company_(company),
      director_(outside.director()),
      stage_(director_.stage()),
      on_completion_(std::move(on_completion)) {}

Footprint Pool::Admit(const loop::Operation& operation) {
  const std::string_view name = operation.name;
  if (name.starts_with("dns.") && operation.host != "localhost" && !IsLoopback(operation.host)) {
    director_.Note(absl::StrCat("the lookup of ", operation.host));
  }
  Footprint footprint = Footprint::Of(operation);
  if (operation.writes && fence_) Guard(operation, footprint);
  return footprint;
}

void Pool::Guard(const loop::Operation& operation, Footprint& footprint) {
  const std::string_view name = operation.name;
  auto check = [&](const std::string& path) {
    const Fence::Reach reach = fence_->ReachOf(path, name);
    footprint.is_beyond |= reach == Fence::Reach::kBeyond;
    // A runner's logs and caches are not the test's doing.
    if (reach == Fence::Reach::kBeyond && director_.Locate().owner == Owner::kRunner) return;
    if (reach == Fence::Reach::kBeyond && director_.plan().confines_writes) {
      director_.Stop(
          Director::Halt::kRefusal,
          absl::StrCat("every run would repeat ", name, " on ", path,
                       ", which is outside TMPDIR and the working directory, or linked to "
                       "there. Allow it with --explore-allow-writes"));
    }
    if (reach != Fence::Reach::kPrivate) director_.journal().Write("shares", stage_.now(), path);
  };
  check(footprint.path);
  if (name == "fs.rename") check(footprint.source);
}

// Links may have changed since the job was admitted.
bool Pool::FirstStep(loop::Job& job, const Footprint& admitted) {
  const loop::Operation& operation = job.operation();
  if (!operation.writes || !fence_) return job.Step();
  Footprint footprint = Footprint::Of(operation);
  if (!admitted.is_beyond) Guard(operation, footprint);
  if (const Status saved = fence_->Preserve(operation, footprint); !saved.ok()) {
    director_.Stop(Director::Halt::kRefusal, saved.message());
  }
  return fence_->Step(job);
}

bool Pool::Step(loop::Job& job, const Footprint& footprint, int steps_taken, Key task) {
  return file_times_.Watch(job.operation(), steps_taken, task, [&] {
    return steps_taken == 0 ? FirstStep(job, footprint) : job.Step();
  });
}

void Pool::Submit(loop::Loop& loop, std::unique_ptr<loop::Job> job) {
  stage_.CatchUp();
  stage_.AddRequests(1);
  if (!free_threads_) free_threads_ = threads_ = ThreadCount();
  Work work = {.loop = &loop,
               .job = nullptr,
               .task = director_.KeyOf(job->callback_id()),
               .footprint = Admit(job->operation()),
               .number = submitted_++};
  work.job = std::move(job);
  unreported_.insert(work.number);
  if (std::string_view(work.job->operation().name).starts_with("dns.")) {
    unreported_lookups_.insert(work.number);
  }
  if (work.footprint.may_block) director_.Note("reads and writes of a pipe or a terminal");
  if (!work.footprint.path.empty()) ++unfinished_file_jobs_;
  waiting_.push_back(std::move(work));
  StartWaitingJobs();
}

void Pool::RunNow(loop::Job& job) {
  if (director_.turns().is_seated()) {
    RunAmongActors(job);
    return;
  }
  // Until the pool has been used, nothing can race with a read, and most reads load modules.
  const loop::Operation& operation = job.operation();
  Footprint footprint;
  Key task = 0;
  if (free_threads_ || operation.writes) {
    footprint = Admit(operation);
    stage_.CatchUp();
    if (free_threads_ && !footprint.path.empty()) {
      task = director_.NewTask(absl::StrCat(operation.name, "Sync")).key;
      if (unfinished_file_jobs_ > 0) director_.Stall(kCallPoint, task);
      RecordEffect(operation, task, footprint);
    }
  }
  for (int steps_taken = 0; Step(job, footprint, steps_taken, task); ++steps_taken) {
  }
}

// Another actor may see the file before any step, as it may a pool thread's.
void Pool::RunAmongActors(loop::Job& job) {
  const loop::Operation& operation = job.operation();
  if (std::exchange(last_call_, stage_.now()) != stage_.now()) calls_at_once_ = 0;
  if (++calls_at_once_ > kMostCallsAtOnce) stage_.Spend(kSpinTime);
  stage_.CatchUp();
  const CallSite site = director_.Locate();
  const bool is_loading = site.is_machinery && !operation.writes && operation.fd < 0;
  const Footprint footprint = is_loading ? Footprint() : Admit(operation);
  std::optional<Key> task;
  if (!footprint.path.empty() && site.owner != Owner::kRunner && !site.is_machinery) {
    task = director_.NewTask(absl::StrCat(operation.name, "Sync"), site).key;
    if (unfinished_file_jobs_ > 0) director_.Stall(kCallPoint, *task);
  }
  bool has_more = true;
  for (int steps_taken = 0; has_more; ++steps_taken) {
    if (task && steps_taken < 2) {
      director_.Stall(kPreemptPoint, *task);
      RecordEffect(operation, *task, footprint);
    }
    if (footprint.may_block) {
      company_.RunAside([&] { has_more = job.Step(); });
    } else {
      has_more = Step(job, footprint, steps_taken, task.value_or(0));
    }
    if (operation.writes) director_.turns().Speak(director_.current());
  }
}

void Pool::StartWaitingJobs() {
  for (; *free_threads_ > 0 && !waiting_.empty(); waiting_.pop_front()) {
    --*free_threads_;
    Work& work = waiting_.front();
    work.loop->Notify(&loop::Observer::JobStarted, *work.job);
    if (work.footprint.may_block) {
      outside_.loop().Submit(std::make_unique<BlockingJob>(*this, std::move(work)));
    } else {
      After(kJobTime, &Pool::Continue, std::move(work));
    }
  }
}

// Only the first two steps can be seen by others: the third closes the file.
void Pool::Continue(Work work) {
  const bool visible = !work.footprint.path.empty() && work.steps_taken < 2;
  const Point& point = work.steps_taken == 0 ? kEffectPoint : kHalfDonePoint;
  const Micros delay = visible ? director_.Choose(point, work.task) : 0;
  if (delay > 0) {
    After(delay, &Pool::TakeStep, std::move(work));
  } else {
    TakeStep(std::move(work));
  }
}

void Pool::TakeStep(Work work) {
  if (!work.footprint.path.empty() && work.steps_taken < 2) {
    RecordEffect(work.job->operation(), work.task, work.footprint);
  }
  const bool has_more = Step(*work.job, work.footprint, work.steps_taken++, work.task);
  if (work.job->operation().writes) director_.turns().Prod();
  if (has_more) {
    Continue(std::move(work));
  } else if (const Micros delay = director_.Choose(kCompletionPoint, work.task); delay > 0) {
    After(delay, &Pool::Finish, std::move(work));
  } else {
    Finish(std::move(work));
  }
}

void Pool::Finish(Work work) {
  work.loop->Notify(&loop::Observer::JobFinished, *work.job);
  if (!work.footprint.path.empty()) --unfinished_file_jobs_;
  // What the job did to a watched file is ready to be reported before its completion is.
  if (work.job->operation().writes) outside_.Pump();
  completed_.push_back(std::move(work));
  on_completion_();
  ++*free_threads_;
  StartWaitingJobs();
}

// A job starts only when all but a few of the earlier ones are done. Lookups get half the threads.
bool Pool::MayReport(const Work& work) const {
  auto is_among_first = [&work](const std::set<uint64_t>& numbers, int threads) {
    return !numbers.contains(work.number) || std::cmp_less_equal(numbers.size(), threads) ||
           work.number < *std::next(numbers.begin(), threads);
  };
  return is_among_first(unreported_, threads_) &&
         is_among_first(unreported_lookups_, (threads_ + 1) / 2);
}

// Adds the job to the batch, or keeps it until enough of the earlier ones are there.
void Pool::Report(Work work, std::vector<Work>& batch) {
  premature_.push_back(std::move(work));
  if (!MayReport(premature_.back())) return;
  for (auto next = std::prev(premature_.end()); next != premature_.end();
       next = std::ranges::find_if(premature_, [this](Work& each) { return MayReport(each); })) {
    unreported_.erase(next->number);
    unreported_lookups_.erase(next->number);
    batch.push_back(std::move(*next));
    premature_.erase(next);
  }
}

void Pool::DeliverCompletions() {
  std::vector<Work> finished = std::exchange(completed_, {});
  // With one thread, jobs can only finish in the order of their submission.
  if (threads_ > 1) director_.Reorder(finished, [](const Work& work) { return work.task; });
  std::vector<Work> batch;
  for (Work& work : finished) Report(std::move(work), batch);
  for (Work& work : batch) {
    stage_.AddRequests(-1);
    work.loop->Complete(std::move(work.job));
    director_.EndCallback();
  }
}

void Pool::After(Micros delay, void (Pool::*next)(Work), Work work) {
  stage_.At(stage_.now() + delay, this,
            [this, next, work = std::move(work)]() mutable { (this->*next)(std::move(work)); });
}

void Pool::RecordEffect(const loop::Operation& operation, Key task, const Footprint& footprint) {
  director_.journal().Write("effect", stage_.now(), task, static_cast<int>(operation.writes),
                            footprint.path, footprint.source);
}

}  // namespace gyre::explore
