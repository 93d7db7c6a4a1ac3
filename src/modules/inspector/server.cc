#include "src/modules/inspector/server.h"

#include <semaphore.h>

#include <csignal>
#include <utility>

#include "src/modules/inspector/library.h"

namespace gyre::inspector {
namespace {

constexpr int kServerThreadId = -1;

sem_t g_signalled;

}  // namespace

Server::Server(Runtime& target, const std::string& settings) {
  Options options;
  options.argv0 = target.options().argv0;
  options.flags = {{.name = "--inspector-server", .value = settings}};
  options.environment = Environment::NewEmpty();
  options.thread_id = kServerThreadId;
  ServerBrief brief = {.target = Mailroom::Of(target), .url = {}};
  std::future<std::string> url = brief.url.get_future();

  thread_ = std::thread([this, &target, options, brief = std::move(brief)]() mutable {
    uv_thread_setname("inspector");
    loop::World world;
    const auto loop = loop::Loop::Make(world);
    if (std::holds_alternative<UvError>(loop)) return brief.url.set_value("");
    Runtime runtime(target.engine(), *std::get<std::unique_ptr<loop::Loop>>(loop), target.image(),
                    std::move(options));
    mailroom_ = Mailroom::Of(runtime);
    ServerBrief& kept = runtime.State<ServerBrief>() = std::move(brief);
    runtime.Run();
    runtime.isolate()->CancelTerminateExecution();
    if (!kept.is_listening) kept.url.set_value("");
  });
  url_ = url.get();
}

Server::~Server() {
  if (!url_.empty()) mailroom_->Post([](Runtime& runtime) { Library::Of(runtime).Call("stop"); });
  thread_.join();
}

// A signal handler may do little more than post a semaphore, so a thread does the rest.
void ListenOnSignal(Runtime& runtime) {
  static std::once_flag once;
  std::call_once(once, [&runtime] {
    constexpr size_t kStackSize = size_t{64} << 10;
    auto relay = [](void* mailroom) {
      for (;;) {
        if (sem_wait(&g_signalled) != 0) continue;
        (*static_cast<std::shared_ptr<Mailroom>*>(mailroom))->Post([](Runtime& target) {
          Library::Of(target).Call("openOnSignal");
        });
      }
    };
    static auto* const mailroom = new std::shared_ptr(Mailroom::Of(runtime));
    sem_init(&g_signalled, 0, 0);
    const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE,
                                         .stack_size = kStackSize};
    uv_thread_t thread;
    if (uv_thread_create_ex(&thread, &options, relay, mailroom) != 0) return;
    std::signal(SIGUSR1, [](int /*signal*/) { sem_post(&g_signalled); });
  });
}

}  // namespace gyre::inspector
