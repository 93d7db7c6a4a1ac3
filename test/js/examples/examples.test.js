'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const folder = path.join(__dirname, '../../../examples');

const documented = fs.readdirSync(folder)
  .filter((name) => /\.[cm]?js$/.test(name))
  .map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8').split('// Output:\n')[1]])
  .filter(([, comment]) => comment !== undefined);

test('the first example of the README states its output', () => {
  assert.ok(documented.some(([name]) => name === 'phases.js'));
});

for (const [name, comment] of documented) {
  test(`${name} prints the output that it states`, () => {
    const output = execFileSync(process.execPath, [path.join(folder, name)], { encoding: 'utf8' });
    assert.strictEqual(output, comment.replace(/^\/\/ /gm, ''));
  });
}
