#include <unistd.h>
#include <uv.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "src/base/version.h"
#include "src/cli/command_line.h"
#include "src/cli/process_setup.h"
#include "src/explore/session.h"
#include "src/loop/loop.h"
#include "src/loop/quick_clock_world.h"
#include "src/modules/buffer_memory.h"
#include "src/modules/openssl_setup.h"
#include "src/runtime/engine.h"
#include "src/runtime/image.h"
#include "src/runtime/runtime.h"
#include "src/trace/session.h"

namespace gyre::cli {
namespace {

constexpr int kBadUsageStatus = 9;

int Refuse(const std::string& program, std::string_view reason) {
  std::fprintf(stderr, "%s: %s\n", program.c_str(), std::string(reason).c_str());
  return kBadUsageStatus;
}

int RunProgram(Options options) {
  const Flag* pool_size = options.Find("--v8-pool-size");
  Engine engine(pool_size != nullptr ? std::stoi(pool_size->value.value_or("")) : 0);
  explore::Session exploring(engine);
  if (const Status status = exploring.Start(options); !status.ok()) {
    explore::Tell(status.message());
    return exploring.Finish(explore::kCouldNotExploreStatus);
  }
  loop::QuickClockWorld real_world;
  loop::World* simulated_world = exploring.world();
  // A run that must repeat cannot depend on what the allocator left behind.
  if (simulated_world != nullptr || options.Find("--zero-fill-buffers") != nullptr) {
    ZeroFillBuffers();
  }
  loop::Loop loop(simulated_world != nullptr ? *simulated_world : real_world);
  Runtime runtime(engine, loop, EmbeddedImage(), std::move(options));
  exploring.Attach(runtime);
  // The system frees everything faster than teardown would.
  runtime.OnExit([&exploring](int status) {
    std::fflush(nullptr);
    _exit(exploring.Finish(status));
  });
  if (const Status status = trace::StartTracing(runtime); !status.ok()) {
    return exploring.Finish(Refuse(runtime.options().argv0, status.message()));
  }
  return runtime.Run();
}

int Main(const std::vector<std::string>& argv) {
  const char* node_options = std::getenv("NODE_OPTIONS");
  StatusOr<Options> options = ParseCommandLine(argv, node_options != nullptr ? node_options : "");
  if (!options.ok()) return Refuse(argv.front(), options.status().message());
  if (options->Find("--v8-options") != nullptr) options->engine_flags.emplace_back("--help");
  const std::vector<std::string> unknown = Engine::ApplyFlags(options->engine_flags);
  if (!unknown.empty()) return Refuse(argv.front(), "bad option: " + unknown.front());

  if (options->Find("--version") != nullptr) {
    std::printf("v%s\n", kNodeVersion);
    return 0;
  }
  if (options->Find("--completion-bash") != nullptr) {
    std::fputs(BashCompletion().c_str(), stdout);
    return 0;
  }
  if (options->Find("--help") != nullptr) {
    std::fputs(HelpText().c_str(), stdout);
    return 0;
  }
  if (const Status status = ConfigureOpenSsl(*options); !status.ok()) {
    return Refuse(argv.front(), status.message());
  }
  options->limits.stack_address = MainStackLimit(options->engine_flags);
  return RunProgram(*std::move(options));
}

}  // namespace
}  // namespace gyre::cli

int main(int argc, char** argv) {
  gyre::cli::SetUpProcess();
  argv = uv_setup_args(argc, argv);  // Lets process.title overwrite the originals.
  return gyre::cli::Main({argv, argv + argc});
}
