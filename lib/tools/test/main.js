'use strict';

// `gyre --test [patterns]`.

const { invalidArgValue } = require('../../base/errors.js');
const { option, optionList } = require('../../base/options.js');
const { resolve } = require('../../base/path/posix.js');
const { debuglog } = require('../../core/util/debuglog.js');
const { sinkFromFlags } = require('./output.js');
const { seedFromFlags } = require('./random-order.js');
const { resolveSettings, runFiles } = require('./run.js');
const { isTestChild, parentSink } = require('./wire.js');

function shardFromFlags() {
  const text = option('--test-shard');
  if (text === undefined) return undefined;
  const match = /^(\d+)\/(\d+)$/.exec(String(text));
  if (!match) throw invalidArgValue('--test-shard', text, 'must be in the form of <index>/<total>');
  return { index: Number(match[1]), total: Number(match[2]) };
}

/**
 * On SIGINT or SIGTERM, ends the test processes and says which they were. A watch then goes on to
 * its global teardown. A second signal is fatal.
 * @param {import('./run.js').Settings} settings
 * @param {import('./report.js').Sink} sink
 * @returns {import('./report.js').Sink}
 */
function interruptible(settings, sink) {
  const controller = new (require('../../core/web/abort.js').AbortController)();
  settings.signal = controller.signal;
  async function interrupt() {
    const tests = [...settings.running].map((name) => ({ name, nesting: 0, file: resolve(name) }));
    if (tests.length > 0) sink.write({ type: 'test:interrupted', data: { tests } });
    controller.abort();
    if (settings.watch) return;
    await sink.end();
    process.exit(1);
  }
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  return {
    write: (event) => (controller.signal.aborted ? undefined : sink.write(event)),
    end: () => (controller.signal.aborted && !settings.watch ? undefined : sink.end()),
  };
}

function main() {
  const globPatterns = process.argv.slice(1);
  const shard = shardFromFlags();
  const settings = resolveSettings({
    globPatterns,
    shard,
    randomSeed: seedFromFlags(),
    concurrency: Number(option('--test-concurrency')) || true,
    isolation: option('--test-isolation'),
    only: Boolean(option('--test-only')),
    forceExit: Boolean(option('--test-force-exit')),
    timeout: Number(option('--test-timeout')) || Infinity,
    testNamePatterns: optionList('--test-name-pattern'),
    testSkipPatterns: optionList('--test-skip-pattern'),
    globalSetupPath: option('--test-global-setup'),
    testTagFilters: optionList('--experimental-test-tag-filter'),
    rerunFailuresFilePath: option('--test-rerun-failures'),
    watch: Boolean(option('--watch')),
    ...(option('--experimental-test-coverage') &&
      require('./coverage/index.js').coverageFromFlags()),
  });
  if (settings.files.length === 0 && globPatterns.length > 0 && !shard && !settings.watch) {
    process.stderr.write(`Could not find '${globPatterns.join(', ')}'\n`);
    process.exitCode = 1;
    return;
  }
  debuglog('test_runner')('settings: %O', { ...settings, env: undefined });
  const sink = isTestChild() ? parentSink() : sinkFromFlags();
  // A listener would keep a signal from ending a test that spins in this process.
  const runsHere = settings.isolation === 'none' && !settings.watch;
  runFiles(settings, runsHere ? sink : interruptible(settings, sink), true)
    .then(() => settings.watch && process.exit());
}

module.exports = { main };
