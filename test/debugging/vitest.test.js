'use strict';

// The flake of examples/vitest, from its search to a debugger.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { SourceMap } = require('node:module');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { folder } = require('../js/folder.js');
const { debug } = require('../js/inspector/client.js');
const { run } = require('../js/run.js');

const EXAMPLE = path.resolve(__dirname, '../../examples/vitest');
const TEST_TIMEOUT_MS = 1000;
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', `--testTimeout=${TEST_TIMEOUT_MS}`];

/** The line of TypeScript at which the program has paused. */
function originalLine(client, { callFrames: [{ location }] }) {
  const { sourceMapURL, startLine } = client.scripts.get(location.scriptId);
  const map = new SourceMap(JSON.parse(Buffer.from(sourceMapURL.split(',')[1], 'base64')));
  const entry = map.findEntry(location.lineNumber - startLine, location.columnNumber);
  const source = map.payload.sourcesContent[map.payload.sources.indexOf(entry.originalSource)];
  return source.split('\n')[entry.originalLine].trim();
}

test('a replay of a Vitest flake stops in TypeScript, and fails in the same way', async (t) => {
  const at = folder(t, { node_modules: `->${EXAMPLE}/node_modules` });
  for (const name of ['package.json', 'src', 'test']) {
    fs.cpSync(path.join(EXAMPLE, name), at(name), { recursive: true });
  }
  const options = { cwd: at(), env: { ...process.env, NO_COLOR: '1' }, timeout: 600_000 };
  const command = ['--exec', 'node', ...VITEST];
  const search = run(['--explore', '--schedule-out=s.json', ...command], options);
  assert.match(search.stdout, /--break-at-race --exec/, search.stderr);

  const gyre = debug(t, ['--replay=s.json', '--break-at-race', '--inspect=0', ...command], options);
  const client = await gyre.attach();
  await client.begin();
  const first = await client.paused();
  assert.match(first.url, /src\/profile\.ts$/);
  assert.equal(originalLine(client, first), 'this.cached = undefined;');
  await sleep(2 * TEST_TIMEOUT_MS);
  await client.send('Debugger.stepOver');
  await client.paused();
  await client.send('Debugger.resume');
  assert.match(originalLine(client, await client.paused()), /^return this\.cached \?\?= await/);
  await client.send('Debugger.resume');
  client.close();

  const { status, stdout, stderr } = await gyre.ended;
  assert.equal(status, 1);
  assert.match(stdout + stderr, /expected 'light' to be 'dark'/);
  assert.doesNotMatch(stdout + stderr, /timed out|diverged/);
});
