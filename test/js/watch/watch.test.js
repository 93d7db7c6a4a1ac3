'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { launch } = require('../launch.js');
const { project } = require('../project.js');

test('--watch restarts for an import that is replaced, mended, or for the env file', async (t) => {
  const app = project({
    'main.mjs': `import n from './lib/n.cjs';
      console.log('got', n, process.env.WORD, process.execArgv);`,
    'lib/n.cjs': 'module.exports = 1;',
    '.env': 'WORD=a',
  });
  const { child, said, ended } =
    launch(t, ['--watch', '--env-file', '.env', 'main.mjs'], { cwd: app.dir });
  await said(/got 1 a \[ '--env-file', '.env' \]\nCompleted running 'main.mjs'/);
  fs.writeFileSync(app.file('lib/new'), 'syntax error');
  fs.renameSync(app.file('lib/new'), app.file('lib/n.cjs'));
  await said(/Failed running/);
  fs.writeFileSync(app.file('lib/n.cjs'), 'module.exports = 2; setInterval(() => {}, 1000);');
  await said(/got 2 a/);
  fs.writeFileSync(app.file('.env'), 'WORD=b');
  await said(/got 2 b/);
  child.kill('SIGINT');
  assert.equal((await ended).status, 0);
});

test('--test --watch runs the files that a change reaches, and new ones', async (t) => {
  const named = (name) => `require('node:test')(${name}, () => {});`;
  const app = project({
    'word.js': 'module.exports = "first";',
    'a.test.js': named('require("./word.js")'),
    'sub/b.test.js': named('"other"'),
  });
  const { child, said, ended } = launch(t, ['--test', '--watch'], { cwd: app.dir });
  await said(/duration_ms/);
  fs.writeFileSync(app.file('word.js'), 'module.exports = "second";');
  await said(/second[^]*duration_ms/);
  fs.writeFileSync(app.file('sub/c.test.js'), named('"new"'));
  await said(/new[^]*duration_ms/);
  child.kill('SIGINT');
  assert.deepEqual((await ended).stdout.match(/(?<=\u2714 )\w+/g), ['first', 'other', 'second', 'new']);
});

test('an interrupted run names the test file and fails', async (t) => {
  const app = project({ 'a.test.js': 'console.log("spinning"); for (;;);' });
  const { child, said, ended } = launch(t, ['--test'], { cwd: app.dir });
  await said(/spinning/);
  child.kill('SIGINT');
  const { status, stdout } = await ended;
  assert.equal(status, 1);
  assert.match(stdout, /Interrupted while running: a\.test\.js/);
});
