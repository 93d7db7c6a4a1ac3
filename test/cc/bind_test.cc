#include <gmock/gmock.h>

#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "src/bind/native.h"
#include "test/cc/runtime_fixture.h"

namespace gyre {
namespace {

using testing::StartsWith;

int Add(int left, uint8_t right) { return left + right; }
std::string Greet(const std::optional<std::string>& name) { return "hi " + name.value_or("you"); }
int Sum(Bytes bytes) { return std::accumulate(bytes.begin(), bytes.end(), 0); }
std::string PathText(const Path& path) { return path.text; }
std::vector<int> Reverse(const std::vector<int>& items) { return {items.rbegin(), items.rend()}; }
int64_t Twice(int64_t number) { return 2 * number; }

UvResult<std::string> Read(bool exists) {
  if (!exists) return UvError{UV_ENOENT};
  return "content";
}

class Counter : public Native<Counter> {
 public:
  Counter() { ++alive; }
  ~Counter() override { --alive; }

  static inline int alive = 0;
  int count = 0;
};
class Other : public Native<Other> {};

std::unique_ptr<Counter> NewCounter() { return std::make_unique<Counter>(); }
std::unique_ptr<Other> NewOther() { return std::make_unique<Other>(); }
int Count(Counter& counter) { return ++counter.count; }
void Pin(Counter& counter) { counter.Pin(); }

constexpr Binding kFunctions[] = {
    Bind<&Add>("add"),           Bind<&Greet>("greet"),
    Bind<&Sum>("sum"),           Bind<&PathText>("pathText"),
    Bind<&Reverse>("reverse"),   Bind<&Twice>("twice"),
    Bind<&Read>("read"),         Bind<&NewCounter>("newCounter"),
    Bind<&NewOther>("newOther"), Bind<&Count>("count"),
    Bind<&Pin>("pin"),
};

class BindTest : public RuntimeTest {
 protected:
  void SetUp() override {
    Start();
    for (const Binding& binding : kFunctions) Install(binding);
  }

  void ExpectRefused(const std::string& call) {
    EXPECT_THAT(Evaluate(call), StartsWith("TypeError")) << call;
  }
};

TEST_F(BindTest, ConvertsArgumentsAndResults) {
  EXPECT_EQ(Evaluate("add(-40, 255)"), "215");
  EXPECT_EQ(Evaluate("greet('wörld 🌀')"), "hi wörld 🌀");
  EXPECT_EQ(Evaluate("reverse([1, 2, 3])"), "3,2,1");
  EXPECT_EQ(Evaluate("twice(2 ** 40)"), "2199023255552");
}

TEST_F(BindTest, RefusesIntegersThatDoNotFit) {
  for (const char* call : {"add(1, 256)", "add(1, -1)", "add(1.5, 1)", "add(NaN, 1)", "add(1)"}) {
    ExpectRefused(call);
  }
}

TEST_F(BindTest, NeverCoerces) {
  ExpectRefused("add('1', 1)");
  ExpectRefused("add({ valueOf() { log('ran'); return 1; } }, 1)");
  ExpectRefused("greet({ toString() { log('ran'); return ''; } })");
  ExpectRefused("reverse([1, '2'])");
  EXPECT_THAT(logged(), testing::IsEmpty());
}

TEST_F(BindTest, KeepsTheExceptionOfAnElementsGetter) {
  EXPECT_EQ(Evaluate("reverse(Object.defineProperty([], 0, { get() { throw 'mine'; } }))"), "mine");
}

TEST_F(BindTest, TakesNothingForAnOptional) {
  EXPECT_EQ(Evaluate("[greet(), greet(null), greet(undefined)]"), "hi you,hi you,hi you");
}

TEST_F(BindTest, SeesOnlyAViewsOwnBytes) {
  EXPECT_EQ(Evaluate("sum(Uint8Array.of(1, 2, 4, 8).subarray(1, 3))"), "6");
}

TEST_F(BindTest, SeesNoBytesInADetachedOrShrunkBuffer) {
  EXPECT_EQ(Evaluate("const a = Uint8Array.of(1, 2); a.buffer.transfer(); sum(a)"), "0");
  EXPECT_EQ(Evaluate("const b = new ArrayBuffer(8192, { maxByteLength: 8192 });"
                     "const view = new Uint8Array(b, 4096, 4096).fill(1); b.resize(0); sum(view)"),
            "0");
}

TEST_F(BindTest, RefusesAPathWithANul) {
  EXPECT_EQ(Evaluate("pathText(Uint8Array.of(47, 97))"), "/a");
  ExpectRefused(R"(pathText('/a\0b'))");
}

TEST_F(BindTest, ReturnsSystemFailureAsACode) {
  EXPECT_EQ(Evaluate("[read(true), read(false)]"), "content," + std::to_string(UV_ENOENT));
}

TEST_F(BindTest, ChecksTheTypeOfANativeObject) {
  EXPECT_EQ(Evaluate("const counter = newCounter(); count(counter); count(counter)"), "2");
  for (const char* call : {"count(newOther())", "count({})", "count(Promise.resolve())",
                           "count(Object.create(counter))", "count(new Proxy(counter, {}))"}) {
    ExpectRefused(call);
  }
}

TEST_F(BindTest, CollectsANativeObjectUnlessPinned) {
  Evaluate("newCounter(); pin(newCounter())");
  isolate()->LowMemoryNotification();
  EXPECT_EQ(Counter::alive, 1);
  Stop();
  EXPECT_EQ(Counter::alive, 0);
}

}  // namespace
}  // namespace gyre
