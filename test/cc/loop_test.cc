#include "src/loop/loop.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "src/loop/quick_clock_world.h"

namespace gyre::loop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Action = std::function<void()>;

// Time passes only when the loop would sleep for a timer.
class StillWorld : public World {
 public:
  uint64_t MonotonicNs() override { return now_ns_; }
  double BeforePoll(Loop& /*loop*/, double timeout_ms) override {
    if (timeout_ms == INFINITY) return timeout_ms;
    Advance(timeout_ms);
    return 0;
  }
  void Advance(double ms) { now_ns_ += static_cast<uint64_t>(ms * 1e6); }

 private:
  uint64_t now_ns_ = 0;
};

class CountedJob : public Job {
 public:
  CountedJob(int steps, std::function<void(int)> done)
      : Job({.name = "test"}), steps_(steps), done_(std::move(done)) {}
  bool Step() override { return ++taken_ < steps_; }
  void Complete() override { done_(taken_); }

 private:
  int steps_;
  int taken_ = 0;
  std::function<void(int)> done_;
};

// Active until it is closed, with no events.
class IdleHandle : public UvHandle<IdleHandle, uv_async_t> {
 public:
  explicit IdleHandle(Loop& loop) : UvHandle(loop, "Idle") {
    uv_async_init(uv_loop(), uv(), nullptr);
  }
};

// Stands in for the prelude, with one timer and a queue of immediates.
class LoopTest : public testing::Test, public Loop::Client {
 protected:
  void SetTimer(double delay_ms, Action action, bool ref = true) {
    loop_.agenda().timer_wake_ms = loop_.NowMs() + delay_ms;
    loop_.agenda().ref_timers = ref ? 1 : 0;
    timer_ = std::move(action);
  }
  void SetImmediate(Action action) {
    loop_.agenda().has_immediates = 1;
    ++loop_.agenda().ref_immediates;
    immediates_.push_back(std::move(action));
  }
  void RunTimers(double /*now_ms*/) override {
    loop_.agenda().timer_wake_ms = INFINITY;
    loop_.agenda().ref_timers = 0;
    std::exchange(timer_, nullptr)();
  }
  void RunImmediates() override {
    loop_.agenda().has_immediates = loop_.agenda().ref_immediates = 0;
    for (const Action& action : std::exchange(immediates_, {})) action();
  }
  // Queues an immediate in every iteration until something is logged.
  void Spin(const Action& each) {
    if (!log_.empty()) return;
    each();
    SetImmediate([this, each] { Spin(each); });
  }
  Action Log(const std::string& text) {
    return [this, text] { log_.push_back(text); };
  }
  Handle* NewHandle() { return new IdleHandle(loop_); }

  std::vector<std::string> log_;
  Action timer_;
  std::vector<Action> immediates_;
  StillWorld world_;
  Loop loop_{world_};
};

TEST_F(LoopTest, RunsPollThenCheckThenCloseThenTimers) {
  auto in_poll = [this](int /*steps*/) {
    EXPECT_EQ(loop_.phase(), Phase::kPoll);
    SetTimer(1, Log("timer"));
    world_.Advance(5);
    NewHandle()->Close(Log("close"));
    SetImmediate(Log("immediate"));
  };
  loop_.Submit(std::make_unique<CountedJob>(1, in_poll));
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("immediate", "close", "timer"));
}

TEST_F(LoopTest, RunsADueTimerBeforeTheFirstIteration) {
  SetImmediate(Log("immediate"));
  SetTimer(1, Log("timer"));
  world_.Advance(1);
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("timer", "immediate"));
}

TEST_F(LoopTest, SleepsExactlyUntilTheTimer) {
  SetTimer(3'600'000, Log("timer"));
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("timer"));
  EXPECT_EQ(loop_.NowMs(), 3'600'000);
}

TEST_F(LoopTest, DoesNotStartForUnreferencedWork) {
  SetTimer(1, Log("timer"), /*ref=*/false);
  world_.Advance(1);
  NewHandle()->SetRef(false);
  loop_.inbox().Post(Log("task"));
  loop_.Run(*this);
  EXPECT_THAT(log_, IsEmpty());
}

TEST_F(LoopTest, ClosesTheLastHandleFirstAndEachOnce) {
  Handle* first = NewHandle();
  first->Close(Log("first"));
  first->Close();
  NewHandle()->Close(Log("second"));
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("second", "first"));
  EXPECT_THAT(loop_.handles(), IsEmpty());
}

TEST_F(LoopTest, ClosesAHandleBetweenTwoBatchesOfImmediates) {
  SetImmediate([this] {
    SetImmediate(Log("next batch"));
    NewHandle()->Close(Log("close"));
  });
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("close", "next batch"));
}

TEST_F(LoopTest, AChainOfImmediatesDoesNotDelayATimer) {
  SetTimer(10, Log("timer"));
  Spin([this] { world_.Advance(1); });
  loop_.Run(*this);
  EXPECT_EQ(loop_.NowMs(), 10);
}

TEST_F(LoopTest, AChainOfImmediatesDoesNotDelayATask) {
  int turns = 0;
  Spin([&] {
    if (++turns == 5) loop_.inbox().Post(Log("task"));
  });
  loop_.Run(*this);
  EXPECT_EQ(turns, 5);
}

TEST_F(LoopTest, TakesEveryStepOfAJobBeforeCompletingIt) {
  int taken = 0;
  loop_.Submit(std::make_unique<CountedJob>(3, [&taken](int steps) { taken = steps; }));
  EXPECT_EQ(loop_.jobs().size(), 1);
  loop_.Run(*this);
  EXPECT_EQ(taken, 3);
  EXPECT_THAT(loop_.jobs(), IsEmpty());
}

TEST_F(LoopTest, WakesForATaskFromAnotherThread) {
  Handle* keep_alive = NewHandle();
  const std::jthread poster([&] { loop_.inbox().Post([&] { keep_alive->Close(Log("woken")); }); });
  loop_.Run(*this);
  EXPECT_THAT(log_, ElementsAre("woken"));
}

TEST_F(LoopTest, RunsADelayedTaskOnTheWorldsClock) {
  Handle* keep_alive = NewHandle();
  loop_.inbox().Post([keep_alive] { keep_alive->Close(); }, 250);
  loop_.Run(*this);
  EXPECT_EQ(loop_.NowMs(), 250);
}

TEST_F(LoopTest, ShutdownFreesHandlesAndJobsWithoutCompletingThem) {
  NewHandle();
  loop_.Submit(std::make_unique<CountedJob>(1, [this](int /*steps*/) { Log("job")(); }));
  loop_.Shutdown();
  EXPECT_THAT(loop_.handles(), IsEmpty());
  EXPECT_THAT(loop_.jobs(), IsEmpty());
  EXPECT_THAT(log_, IsEmpty());
}

TEST(QuickClockTest, NeverDisagreesWithTheSystemClock) {
  QuickClockWorld world;
  const uint64_t end_ms = world.MonotonicMs() + 50;
  for (uint64_t ms = 0; ms < end_ms;) {
    const uint64_t before_ns = world.MonotonicNs();
    ms = world.MonotonicMs();
    ASSERT_GE(ms, before_ns / kNsPerMs);
    ASSERT_LE(ms, world.MonotonicNs() / kNsPerMs);
  }
}

}  // namespace
}  // namespace gyre::loop
