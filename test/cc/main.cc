#include <gmock/gmock.h>

#include <csignal>

#include "test/cc/runtime_fixture.h"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  std::signal(SIGPIPE, SIG_IGN);
  gyre::Engine engine;  // V8 can start only once in a process.
  gyre::RuntimeTest::UseEngine(engine);
  return RUN_ALL_TESTS();
}
