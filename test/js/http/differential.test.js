'use strict';

// Generated requests and responses must be read as Node reads them: the same messages, with the
// same bodies, and an error at the same place. SEEDS=7000 tries more.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { generate } = require('./messages.js');

const NODE = path.join(__dirname, '../../../.prefix/toolchain/bin/node');
const SEEDS = Number(process.env.SEEDS ?? 2000);

async function verdictsOf(runtime) {
  const args = ['--no-warnings', path.join(__dirname, 'verdicts.js'), 1, SEEDS];
  const { stdout } = await promisify(execFile)(runtime, args, { maxBuffer: Infinity });
  return stdout.trimEnd().split('\n');
}

const withoutCodes = (verdict) => verdict.replaceAll(/HPE_\w+/g, 'HPE_');

test('generated messages are framed as Node frames them', async () => {
  const [own, nodes] = await Promise.all([process.execPath, NODE].map(verdictsOf));
  assert.equal(nodes.length, SEEDS);
  for (const [index, verdict] of nodes.entries()) {
    if (withoutCodes(own[index]) === withoutCodes(verdict)) continue;
    const seed = index + 1;
    assert.fail(`Seed ${seed}: ${JSON.stringify(generate(seed))}\ngyre: ${own[index]}\n` +
      `Node: ${verdict}`);
  }
  // Of two faults in one line, they may name different ones.
  assert.ok(nodes.filter((verdict, index) => verdict !== own[index]).length <= SEEDS / 500);
  const refused = nodes.filter((verdict) => verdict.includes('"HPE_')).length / SEEDS;
  assert.ok(refused > 0.2 && refused < 0.8, 'the generator must make both good and bad input');
});
