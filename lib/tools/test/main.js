'use strict';

// `gyre --test [patterns]`.

const { invalidArgValue } = require('../../base/errors.js');
const { option, optionList } = require('../../base/options.js');
const { sinkFromFlags } = require('./output.js');
const { seedFromFlags } = require('./random-order.js');
const { resolveSettings, runFiles } = require('./run.js');

function shardFromFlags() {
  const text = option('--test-shard');
  if (text === undefined) return undefined;
  const match = /^(\d+)\/(\d+)$/.exec(String(text));
  if (!match) throw invalidArgValue('--test-shard', text, 'must be in the form of <index>/<total>');
  return { index: Number(match[1]), total: Number(match[2]) };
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
    timeout: Number(option('--test-timeout')) || undefined,
    testNamePatterns: optionList('--test-name-pattern'),
    testSkipPatterns: optionList('--test-skip-pattern'),
    globalSetupPath: option('--test-global-setup'),
  });
  if (settings.files.length === 0 && globPatterns.length > 0 && !shard) {
    process.stderr.write(`Could not find '${globPatterns.join(', ')}'\n`);
    process.exitCode = 1;
    return;
  }
  runFiles(settings, sinkFromFlags(), true);
}

module.exports = { main };
