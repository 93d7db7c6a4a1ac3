#include "src/loop/world.h"

#include <uv.h>

#include <algorithm>
#include <ctime>

#include "src/loop/job.h"
#include "src/loop/loop.h"
#include "src/loop/require.h"

namespace gyre::loop {

uint64_t World::MonotonicNs() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (static_cast<uint64_t>(now.tv_sec) * 1'000'000'000) + now.tv_nsec;
}

double World::WallTimeMs() {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (static_cast<double>(now.tv_sec) * 1e3) + (static_cast<double>(now.tv_nsec) / 1e6);
}

void World::FillRandom(std::span<uint8_t> bytes) {
  while (!bytes.empty()) {
    const size_t size = std::min<size_t>(bytes.size(), INT32_MAX);  // libuv's limit.
    Require(uv_random(nullptr, nullptr, bytes.data(), size, 0, nullptr), "get random bytes");
    bytes = bytes.subspan(size);
  }
}

void World::Submit(Loop& loop, std::unique_ptr<Job> job) {
  auto work = [](uv_work_t* request) {
    Job& job = *static_cast<Job*>(request->data);
    const Loop& loop = Loop::From(request->loop);
    loop.Notify(&Observer::JobStarted, job);
    while (job.Step()) {
    }
    loop.Notify(&Observer::JobFinished, job);
  };
  auto complete = [](uv_work_t* request, int /*status*/) {
    Loop::From(request->loop).Complete(std::unique_ptr<Job>(static_cast<Job*>(request->data)));
  };
  uv_work_t* request = &job->request_;
  request->data = job.release();
  Require(uv_queue_work(loop.uv(), request, work, complete), "use the thread pool");
}

void World::RunNow(Loop& /*loop*/, Job& job) {
  while (job.Step()) {
  }
}

}  // namespace gyre::loop
