import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';

import { insideFolder, runConfined } from '../../tools/lib/fuzz/confinement.mjs';
import { makeFolder, runTool } from './fixtures/tool.mjs';

/** Fuzzes a stand-in for a runtime, which makes one call and then does `ending`. */
function fuzzStandIn(t, ending, ...args) {
  const script = `#!/bin/sh
    [ -z "$3" ] && printf 'subject\\tone\\ndone\\n' >&3 && exit
    printf 'found\\tf\\ncall\\tf\\t1, 2\\n' >&3
    ${ending}`;
  const runtime = path.join(makeFolder(t, { runtime: script }), 'runtime');
  return runTool('fuzz', ['--runtime', runtime, '--calls', '1', '--jobs', '1', ...args]);
}

test('a batch that finishes passes', (t) => {
  const run = fuzzStandIn(t, 'echo done >&3');
  assert.equal(run.lastLine, '1 passed, 0 failed');
  assert.equal(run.status, 0);
});

test('a crash fails, and shows the last calls and how to repeat them', (t) => {
  const run = fuzzStandIn(t, 'kill -SEGV $$', '--seed', '7');
  assert.match(run.stdout, /^FAIL --subject 'one' --seed 7 .*\n +exit 139, after:\n +f\(1, 2\)/);
  assert.equal(run.status, 1);
});

test("a sanitizer's report from a child fails", (t) => {
  const run = fuzzStandIn(t, 'echo "==9==ERROR: AddressSanitizer: SEGV" >&2; echo done >&3');
  assert.equal(run.status, 1);
});

test('a batch that ends early fails', (t) => {
  assert.equal(fuzzStandIn(t, 'exit 0').status, 1);
});

test("a parser's fault fails", (t) => {
  assert.equal(fuzzStandIn(t, "printf 'fault\\twrong\\ndone\\n' >&3").status, 1);
});

test('a confined program sees no outside file, process or descriptor', async (t) => {
  const outside = makeFolder(t, { secret: '' });
  const script = `exec >&3
    [ -e "$0" ] && echo file
    for each in /proc/[0-9]*; do echo process; done
    for each in /proc/self/fd/*; do [ -e "$each" ] && echo descriptor; done`;
  const run = await runConfined('/bin/sh', ['-c', script, `${outside}/secret`], 60_000);
  assert.equal(run.stdout, `${'process\n'.repeat(2)}${'descriptor\n'.repeat(4)}`);
});

test('a batch refuses to run outside the confinement', () => {
  const run = spawnSync(process.execPath, [path.join(insideFolder, 'batch.cjs')]);
  assert.match(`${run.stderr}`, /not confined/);
  assert.equal(run.status, 1);
});
