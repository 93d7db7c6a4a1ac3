#include "src/cli/flag_table.h"

namespace gyre::cli {
namespace {

// NOLINTBEGIN(modernize-use-designated-initializers): a table reads best as rows.
constexpr FlagSpec kWhatToRun[] = {
    {"--eval=CODE", "run CODE", "-e"},
    {"--print", "run the code that follows and print its value", "-p"},
    {"--check", "check the script's syntax without running it", "-c"},
    {"--interactive", "open the REPL, even if stdin is not a terminal", "-i"},
    {"--exec", "run the rest of the line as a command, with gyre as node"},
    {"--test", "run test files with node:test"},
    {"--run=NAME", "run a script of package.json, with the arguments after --"},
    {"--env-file=FILE", "add FILE's variables to the environment"},
    {"--env-file-if-exists=FILE"},
    {"--help", "print this text", "-h"},
    {"--version", "print the release of Node.js that gyre follows", "-v"},
    {"--v8-options", "list V8's flags, which gyre accepts too"},
};

constexpr FlagSpec kSeeing[] = {
    {"--trace-loop[=FILE]", "account for every callback, on stderr or in FILE.json or FILE.html"},
    {"--trace-internals", "include gyre's own callbacks in the trace"},
    {"--trace-own-code", "leave out what only packages do"},
    {"--trace-on-signal", "start and stop the trace on SIGUSR2"},
    {"--why-alive", "on SIGINT, SIGTERM or SIGUSR2, list what keeps the process running"},
    {"--warn-blocked[=MS]", "report a blocked or starved loop while it happens"},
};

constexpr FlagSpec kExploring[] = {
    {"--virtual-time", "jump the clock to the next timer when nothing else can happen"},
    {"--seed=N", "run one legal schedule, with time and randomness fixed by N"},
    {"--explore[=RUNS]", "search the legal schedules for one that fails"},
    {"--shard=I/N", "do part I of a search divided among N machines"},
    {"--schedule-out=FILE", "where to save the failing schedule"},
    {"--explore-report=FILE", "write FILE.json, JUnit in FILE.xml, or both runs in FILE.html"},
    {"--explore-merge", "join the JSON reports that follow, such as those of shards"},
    {"--explore-all", "go on after a failure, to find every flaky test"},
    {"--explore-time=DURATION", "stop after a time such as 90s or 10m, shared among the files"},
    {"--explore-protect[=HOW]", "keep the working directory safe by 'overlay' or by 'restore'"},
    {"--explore-max-delay=MS", "hold events back for up to MS, even past a timeout"},
    {"--explore-timeout=MS", "the real time after which the first run counts as hung"},
    {"--explore-jobs=N", "do at most N runs at once"},
    {"--explore-before-each=COMMAND", "run a shell command before each run, to reset a service"},
    {"--explore-remote-peers", "delay and cut small socket writes, as a real network may"},
    {"--explore-allow-network", "let every run connect beyond loopback"},
    {"--explore-allow-writes", "let every run write outside TMPDIR and the working directory"},
    {"--replay=FILE", "repeat the run that FILE describes"},
};

constexpr FlagSpec kDebugging[] = {
    {"--inspect[=[HOST:]PORT]", "let a debugger attach, at 127.0.0.1:9229 unless given"},
    {"--inspect-brk[=[HOST:]PORT]", "wait for a debugger, and stop on the first line"},
    {"--inspect-wait[=[HOST:]PORT]", "wait for a debugger"},
    {"--inspect-port=[HOST:]PORT", "where to listen after SIGUSR1", "--debug-port"},
    {"--inspect-publish-uid=WHERE"},
    {"--disable-sigusr1"},
    {"--cpu-prof", "write a CPU profile at the end"},
    {"--cpu-prof-dir=DIR"},
    {"--cpu-prof-interval=MICROSECONDS"},
    {"--cpu-prof-name=FILE"},
    {"--heap-prof", "write a profile of the allocations at the end"},
    {"--heap-prof-dir=DIR"},
    {"--heap-prof-interval=BYTES"},
    {"--heap-prof-name=FILE"},
    {"--diagnostic-dir=DIR"},
};

constexpr FlagSpec kModules[] = {
    {"--require=MODULE", "load a CommonJS module first", "-r"},
    {"--import=MODULE", "load an ES module first"},
    {"--input-type=TYPE", "treat --eval and stdin as 'commonjs' or 'module'"},
    {"--conditions=NAME", "add a condition for package exports", "-C"},
    {"--enable-source-maps", "apply source maps to stack traces"},
    {"--preserve-symlinks", "keep symbolic links in module paths"},
    {"--preserve-symlinks-main"},
    {"--entry-url"},
    {"--experimental-import-meta-resolve"},
    {"--experimental-vm-modules"},
    {"--experimental-import-text"},
    {"--loader=MODULE", "", "--experimental-loader"},
    {"--no-addons"},
    {"--force-node-api-uncaught-exceptions-policy"},
    {"--no-experimental-detect-module"},
    {"--no-global-search-paths"},
    {"--no-strip-types", "", "--no-experimental-strip-types"},
    {"--no-require-module", "", "--no-experimental-require-module"},
};

constexpr FlagSpec kErrors[] = {
    {"--unhandled-rejections=MODE", "throw, strict, warn, warn-with-error-code or none"},
    {"--no-warnings", "print no warnings"},
    {"--disable-warning=CODE", "print no warnings of that code or type"},
    {"--trace-warnings", "print warnings with their stacks"},
    {"--trace-uncaught", "print the stack at which an uncaught value was thrown"},
    {"--redirect-warnings=FILE", "append warnings to FILE"},
    {"--no-deprecation", "emit no deprecation warnings"},
    {"--pending-deprecation"},
    {"--throw-deprecation"},
    {"--trace-deprecation"},
    {"--trace-exit"},
    {"--abort-on-uncaught-exception"},
};

constexpr FlagSpec kTesting[] = {
    {"--test-name-pattern=REGEXP", "run only the tests whose names match"},
    {"--test-skip-pattern=REGEXP", "skip the tests whose names match"},
    {"--test-only", "run only the tests marked 'only'"},
    {"--test-reporter=NAME", "spec, tap, dot, junit, or a module"},
    {"--test-reporter-destination=FILE"},
    {"--test-concurrency=N", "how many files run at once"},
    {"--test-isolation=MODE", "'process', or 'none' for one process",
     "--experimental-test-isolation"},
    {"--test-timeout=MS", "fail a test that takes longer"},
    {"--test-force-exit"},
    {"--experimental-test-module-mocks"},
    {"--test-global-setup=MODULE"},
    {"--test-shard=I/N"},
    {"--test-randomize", "run files and tests in a random order"},
    {"--test-random-seed=N", "repeat such an order"},
    {"--test-update-snapshots"},
};

constexpr FlagSpec kLibrary[] = {
    {"--title=NAME"},
    {"--dns-result-order=ORDER"},
    {"--insecure-http-parser"},
    {"--max-http-header-size=BYTES"},
    {"--use-env-proxy"},
    {"--network-family-autoselection-attempt-timeout=MS"},
    {"--no-network-family-autoselection"},
    {"--no-experimental-repl-await"},
    {"--openssl-config=FILE"},
    {"--openssl-shared-config"},
    {"--tls-cipher-list=LIST"},
    {"--tls-keylog=FILE"},
    {"--tls-max-v1.2"},
    {"--tls-max-v1.3"},
    {"--tls-min-v1.0"},
    {"--tls-min-v1.1"},
    {"--tls-min-v1.2"},
    {"--tls-min-v1.3"},
    {"--trace-tls"},
    // These ask for what gyre does anyway.
    {"--disable-wasm-trap-handler"},
    {"--experimental-detect-module"},
    {"--experimental-worker-inspection"},
    {"--expose-internals"},  // It finds none: requiring one fails, as for any missing module.
    {"--experimental-require-module", "", "--require-module"},
    {"--network-family-autoselection", "", "--enable-network-family-autoselection"},
    {"--no-experimental-webstorage", "", "--no-webstorage"},
    {"--no-force-async-hooks-checks"},
    {"--no-node-snapshot"},
    {"--strip-types", "", "--experimental-strip-types"},
    {"--no-use-openssl-ca", "", "--no-use-system-ca"},
    {"--use-bundled-ca"},
    {"--use-openssl-ca", "", "--use-system-ca"},
    {"--warnings"},
    {"--zero-fill-buffers"},
    // Node has retired these and ignores them, but packages' scripts still pass them.
    {"--experimental-abortcontroller"},
    {"--experimental-fetch"},
    {"--experimental-global-webcrypto"},
    {"--experimental-json-modules"},
    {"--experimental-modules"},
    {"--experimental-specifier-resolution=MODE", "", "--es-module-specifier-resolution"},
    {"--experimental-top-level-await"},
    {"--experimental-wasm-modules"},
    {"--experimental-worker"},
    {"--napi-modules"},
};

constexpr FlagGroup kGroups[] = {
    {"What to run", kWhatToRun, false},
    {"Seeing the loop", kSeeing, false},
    {"Replaying and exploring", kExploring, false},
    {"Debugging and profiling", kDebugging},
    {"Modules", kModules},
    {"Errors and warnings", kErrors},
    {"With --test", kTesting},
    {"", kLibrary},
};
// NOLINTEND(modernize-use-designated-initializers)

}  // namespace

std::span<const FlagGroup> FlagGroups() { return kGroups; }

}  // namespace gyre::cli
