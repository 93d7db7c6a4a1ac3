import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { loopbackOnlyPrefix } from '../../tools/lib/compat/loopback.mjs';
import { compat, makeFolder, readJson } from './fixtures/tool.mjs';

function whyUnconfined() {
  try {
    loopbackOnlyPrefix();
    return false;
  } catch (error) {
    return error.message;
  }
}

/** Runs `tests` (name to source) as a suite, and returns the run with each test's status. */
function runSuite(t, tests, ...args) {
  const folder = makeFolder(t, {
    'test/common/index.js': '',
    'list.tsv': Object.keys(tests).map((name) => `area\t${name}\r\n`).join(''),
    ...tests,
  });
  const options = ['--suite', '.', '--list', 'list.tsv', '--json', 'report.json', ...args];
  const run = compat('node-suite', options, folder);
  const statuses = () => readJson(folder, 'report.json').results.map(({ status }) => status);
  return { ...run, statuses };
}

test('a folder that is not the suite is refused', (t) => {
  assert.match(compat('node-suite', ['--suite', makeFolder(t)]).stderr, /it has no test\/common/);
});

test('a malformed list is refused with its line', (t) => {
  const run = runSuite(t, { 'list.tsv': '# Comment\narea a.js\n' });
  assert.match(run.stderr, /list\.tsv:2: expected AREA<tab>PATH/);
});

describe('in a network namespace', { skip: whyUnconfined() }, () => {
  test('a test that throws or skips itself is not a pass', (t) => {
    const run = runSuite(t, {
      'passes.js': '',
      'throws.js': 'throw new Error("broken")',
      'skips.js': 'console.log("1..0 # Skipped: no crypto")',
      'skips-each.js': 'require("node:test").test("a", { skip: true })',
    });
    assert.deepEqual(run.statuses(), ['pass', 'fail', 'skip', 'skip']);
    assert.equal(run.lastLine, '1 passed, 3 failed');
    assert.match(run.stdout, /Error: broken/);
  });

  test('a test gets its flags, its variables and an empty folder', (t) => {
    const run = runSuite(t, {
      'a.js': `// Flags: --expose-gc --no-warnings\n// Env: COLOUR=a=b
        const assert = require('assert');
        assert.deepEqual(process.execArgv, ['--expose-gc', '--no-warnings']);
        assert.equal(process.env.COLOUR, 'a=b');
        assert.equal(process.env.NODE_SKIP_FLAG_CHECK, '1');
        assert.equal(process.env.TEST_SERIAL_ID, '0');
        assert.deepEqual(require('fs').readdirSync(process.env.NODE_TEST_DIR), []);`,
    });
    assert.equal(run.stdout, '1 passed, 0 failed\n');
  });

  test('a test has a loopback of its own and no other interface', (t) => {
    const source = `
      require('assert').deepEqual(Object.keys(require('os').networkInterfaces()), ['lo']);
      const server = require('net').createServer().listen(0, '127.0.0.1', () => server.close());`;
    assert.equal(runSuite(t, { 'a.js': source }).stdout, '1 passed, 0 failed\n');
  });

  test('a runtime that cannot fail is refused', (t) => {
    const run = runSuite(t, { 'a.js': '' }, '--runtime', 'true');
    assert.equal(run.status, 2);
    assert.match(run.stderr, /exits with 0 from a failing test/);
  });
});
