// The flags of Node's that gyre cannot honour. docs/flags.md lists them for people.

#include <string_view>

#include "absl/strings/str_split.h"
#include "src/cli/flag_table.h"

namespace gyre::cli {
namespace {

struct Refusal {
  std::string_view names;  // Apart by spaces. A final * stands for any ending.
  std::string_view reason;
};

// NOLINTBEGIN(modernize-use-designated-initializers): a table reads best as rows.
constexpr Refusal kRefusals[] = {
    {"--permission --permission-audit --allow-addons --allow-child-process --allow-ffi "
     "--allow-fs-* --allow-inspector --allow-net --allow-openssl-store --allow-wasi --allow-worker",
     "it has no permission model, and would not enforce one"},
    {"--frozen-intrinsics", "its library loads lazily, and changes built-in objects as it does"},
    {"--enable-fips* --force-fips", "its OpenSSL has no FIPS provider"},
    {"--build-sea --experimental-sea-config", "it cannot make a single executable"},
    {"--build-snapshot --build-snapshot-config --snapshot-blob",
     "it starts only from its own snapshot. NODE_COMPILE_CACHE speeds up loading"},
    {"--trace-promises", "use --trace-loop, which accounts for every promise job"},
    {"--trace-sigint", "use --why-alive or --warn-blocked, or attach a debugger with SIGUSR1"},
    {"--trace-env*", "it does not record uses of the environment"},
    {"--trace-require-module --experimental-print-required-tla",
     "it does not report on require() of ES modules"},
    {"--prof-process", "it has no reader of V8's logs. Use --cpu-prof"},
    {"--report-on-fatalerror",
     "it writes reports from JavaScript, which cannot run then. Use "
     "--heapsnapshot-near-heap-limit"},
    {"--inspect-brk-node", "it starts from a snapshot, so has no start-up code to stop in"},
    {"--experimental-network-inspection --experimental-storage-inspection "
     "--experimental-inspector-network-resource",
     "it shows a debugger no requests or storage"},
    {"--no-async-context-frame", "it has one way to carry async context, which is that one"},
    {"--icu-data-dir", "all of ICU's data is built in"},
    {"--experimental-config-file --experimental-default-config-file",
     "it reads no configuration file. Give the flags here or in NODE_OPTIONS"},
    {"--force-context-aware", "it loads only Node-API addons"},
    {"--bench* --experimental-bench --vfs-* --experimental-vfs --experimental-dtls "
     "--experimental-ffi --experimental-package-map --experimental-quic "
     "--experimental-shadow-realm "
     "--experimental-stream-iter --experimental-web-worker --experimental-wasi-unstable-preview1",
     "it lacks that experimental feature"},
    {"--debug-arraybuffer-allocations --node-memory-debug --verify-base-objects",
     "that checks Node's own internals"},
    {"--enable-etw-stack-walking", "that is for Windows"},
    {"--debug --debug-brk", "use --inspect or --inspect-brk"},
};
// NOLINTEND(modernize-use-designated-initializers)

}  // namespace

std::optional<std::string_view> WhyRefused(std::string_view name) {
  for (const Refusal& refusal : kRefusals) {
    for (const std::string_view known : absl::StrSplit(refusal.names, ' ')) {
      const bool is_prefix = known.ends_with('*');
      if (is_prefix ? name.starts_with(known.substr(0, known.size() - 1)) : name == known) {
        return refusal.reason;
      }
    }
  }
  return std::nullopt;
}

}  // namespace gyre::cli
