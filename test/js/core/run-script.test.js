'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');

test('--run runs a script in its package, with its programs and untouched arguments', () => {
  const scripts = { preshow: 'echo never', show: 'pwd; tool' };
  const p = project({
    'package.json': `\ufeff${JSON.stringify({ scripts })}`,
    'node_modules/.bin/tool':
      'printf "[%s]" "$NODE_RUN_SCRIPT_NAME" "$NODE_RUN_PACKAGE_JSON_PATH" "$@"',
    'below/.keep': '',
  });
  fs.chmodSync(p.file('node_modules/.bin/tool'), 0o755);
  const { stdout, status } =
    p.run(['--run', 'show', 'ignored', '--', "it's $HOME", '', '--'], { cwd: p.file('below') });
  assert.equal(stdout, `${p.dir}\n[show][${p.file('package.json')}][it's $HOME][][--]`);
  assert.equal(status, 0);
});

test('--run fails if the script fails, is killed or cannot be found', () => {
  const p = project({ 'package.json': { scripts: { fails: 'exit 7', dies: 'kill $$', odd: 3 } } });
  for (const [name, message] of Object.entries({
    fails: /^$/, dies: /^$/, odd: /not a string/, toString: /Missing script[^]* fails: exit 7/,
  })) {
    const { status, stderr } = p.run(['--run', name]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.match(project({ 'package.json': {} }).run(['--run=a']).stderr, /Can't find "scripts"/);
  assert.match(project({ 'package.json': '{' }).run(['--run=a']).stderr, /Invalid package config/);
});
