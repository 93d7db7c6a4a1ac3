'use strict';

// Each program in printed/ must print what Node 26.10 printed for it: `node NAME.cjs > NAME.out`.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');

const casesIn = (text) => text.split(/^(?=# )/m);

for (const name of ['inspect', 'console', 'assert', 'util']) {
  test(`${name} prints what Node's does, byte for byte`, () => {
    const path = `${__dirname}/printed/${name}`;
    const printed = execFileSync(process.execPath, [`${path}.cjs`], { encoding: 'utf8', env: {} });
    const expected = casesIn(fs.readFileSync(`${path}.out`, 'utf8'));
    casesIn(printed).forEach((text, i) => assert.equal(text, expected[i]));
    assert.equal(casesIn(printed).length, expected.length);
  });
}
