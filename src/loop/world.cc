#include "src/loop/world.h"

#include <openssl/rand.h>
#include <uv.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <ctime>
#include <mutex>

#include "src/loop/job.h"
#include "src/loop/loop.h"
#include "src/loop/require.h"
#include "src/loop/stdio.h"
#include "src/loop/thread_world.h"

namespace gyre::loop {
namespace {

// Threads block rarely, so they all wait in one place.
struct WaitingRoom {
  std::mutex mutex;
  std::condition_variable progress;
};

WaitingRoom& TheWaitingRoom() {
  static WaitingRoom room;
  return room;
}

}  // namespace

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
  // OpenSSL's generator is several times as fast as the kernel's, but takes a millisecond to start.
  constexpr size_t kMany = 2048;
  if (bytes.size() >= kMany && RAND_bytes_ex(nullptr, bytes.data(), bytes.size(), 0) == 1) return;
  while (!bytes.empty()) {
    const size_t size = std::min<size_t>(bytes.size(), INT32_MAX);  // libuv's limit.
    Require(uv_random(nullptr, nullptr, bytes.data(), size, 0, nullptr), "get random bytes");
    bytes = bytes.subspan(size);
  }
}

int World::WriteOutput(int fd, std::string_view bytes) { return WriteFully(fd, bytes); }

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

std::unique_ptr<ThreadWorld> World::NewThreadWorld() { return std::make_unique<ThreadWorld>(); }

bool World::Block(absl::FunctionRef<bool()> is_done, double timeout_ms) {
  WaitingRoom& room = TheWaitingRoom();
  std::unique_lock lock(room.mutex);
  if (timeout_ms != INFINITY) {
    const std::chrono::duration<double, std::milli> timeout(timeout_ms);
    return room.progress.wait_for(lock, timeout, is_done);
  }
  room.progress.wait(lock, is_done);
  return true;
}

void World::WakeBlocked() {
  WaitingRoom& room = TheWaitingRoom();
  const std::scoped_lock lock(room.mutex);
  room.progress.notify_all();
}

}  // namespace gyre::loop
