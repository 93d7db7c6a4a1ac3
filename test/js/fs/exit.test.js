'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');
const { runCode } = require('../run.js');

// The only thread is busy for longer than the test may take.
const QUEUE = `
  const fs = require('fs');
  require('crypto').pbkdf2('a', 'b', 2 ** 31 - 1, 64, 'sha512', () => {});
  const never = () => fs.writeSync(1, 'called back');
  fs.write(1, 'one ', never);
  fs.writev(1, [Buffer.from('two')], never);
  fs.mkdir('made', never);
  fs.promises.writeFile('made/draft', 'a').then(never);
  fs.appendFile('made/draft', 'b', never);
  fs.rename('made/draft', 'made/final', never);`;

for (const [ending, status] of [['process.exit(3)', 3], ['throw new Error()', 1]]) {
  test(`queued changes to files are made, in order, after ${ending}`, (t) => {
    const cwd = fs.mkdtempSync(`${os.tmpdir()}/gyre-exit-`);
    t.after(() => fs.rmSync(cwd, { recursive: true }));
    const result = runCode(QUEUE + ending, { cwd, env: { UV_THREADPOOL_SIZE: '1' } });
    assert.deepEqual([result.stdout, result.status], ['one two', status]);
    assert.equal(fs.readFileSync(`${cwd}/made/final`, 'utf8'), 'ab');
  });
}

test('a write that the pool has made is not made again at exit', () => {
  const { stdout } = runCode(`
    for (let i = 0; i < 2000; i++) require('fs').write(1, '.', () => {});
    process.exit();`);
  assert.equal(stdout, '.'.repeat(2000));
});
