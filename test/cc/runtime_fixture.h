// Gives each test a runtime of its own, with full teardown. A leaked handle or request fails the
// test, and leaked memory fails the sanitized build.

#ifndef GYRE_TEST_CC_RUNTIME_FIXTURE_H_
#define GYRE_TEST_CC_RUNTIME_FIXTURE_H_

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "src/bind/bind.h"
#include "src/loop/loop.h"
#include "src/runtime/engine.h"
#include "src/runtime/runtime.h"

namespace gyre {

class RuntimeTest : public testing::Test {
 public:
  static void UseEngine(Engine& engine) { engine_ = &engine; }

 protected:
  void TearDown() override;

  // Makes a runtime for a program, which may call `log(text)`.
  void Start(const std::string& program = "0");
  // Starts the program, runs it to its end and returns its exit status.
  int Run(const std::string& program);
  // Tears the runtime down.
  void Stop() { runtime_.reset(); }

  // Makes the binding a global function.
  void Install(const Binding& binding);
  // The expression's value, or what it throws, as a string.
  std::string Evaluate(const std::string& expression);

  const std::vector<std::string>& logged() const { return logged_; }
  loop::Loop& loop() { return loop_; }
  v8::Isolate* isolate() { return runtime_.value().isolate(); }

 private:
  static void Log(const std::string& text) { logged_.push_back(text); }

  static inline Engine* engine_ = nullptr;
  static inline std::vector<std::string> logged_;

  loop::World world_;
  loop::Loop loop_{world_};
  std::optional<Runtime> runtime_;
};

}  // namespace gyre

#endif  // GYRE_TEST_CC_RUNTIME_FIXTURE_H_
