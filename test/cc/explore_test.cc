#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "src/explore/fence.h"
#include "src/explore/stage.h"

namespace gyre::explore {
namespace {

using testing::ElementsAre;

TEST(FenceTest, TellsLoopbackFromOtherAddresses) {
  for (const char* address : {"127.0.0.1", "127.8.9.1", "::1", "::ffff:127.0.0.1", "0.0.0.0"}) {
    EXPECT_TRUE(IsLoopback(address)) << address;
  }
  for (const char* address : {"192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", "127.example.org"}) {
    EXPECT_FALSE(IsLoopback(address)) << address;
  }
}

TEST(StageTest, ActionsThatFellDueDuringAStallSeeTheirOwnTimes) {
  Stage stage;
  std::vector<Micros> times;
  auto note = [&] { times.push_back(stage.now()); };
  stage.At(30, nullptr, note);
  stage.At(10, nullptr, [&] { stage.At(stage.now() + 5, nullptr, note); });
  stage.At(200, nullptr, note);
  stage.Spend(100);
  stage.CatchUp();
  EXPECT_THAT(times, ElementsAre(15, 30));
  EXPECT_EQ(stage.now(), 100);
}

TEST(StageTest, SleepsUntilWokenAndNotForEver) {
  Stage stage;
  bool woken = false;
  stage.At(40, nullptr, [&] { woken = true; });
  EXPECT_TRUE(stage.Sleep(kNever, [&] { return woken; }));
  EXPECT_EQ(stage.now(), 40);
  EXPECT_FALSE(stage.Sleep(kNever, [] { return false; }));
}

}  // namespace
}  // namespace gyre::explore
