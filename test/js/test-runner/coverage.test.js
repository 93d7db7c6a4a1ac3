'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');

const COVERED = ['--test', '--experimental-test-coverage'];
const SIGN = `exports.sign = function sign(x) {
  if (x > 0) {
    return 1;
  }
  if (x < 0) {
    return -1;
  }
  return 0;
};
/* node:coverage ignore next 3 */
function ignored() {
  return 2;
}
`;
const calling = (x) => `require('node:test')('t', () => require('./src/sign.js').sign(${x}));`;

test('coverage is summed over test files, with thresholds and as lcov', () => {
  const app = project({
    'src/sign.js': `\ufeff${SIGN.replaceAll('\n', '\r\n')}`,
    'src/unused.js': 'one();\ntwo();\n',
    'up.test.js': calling(1),
    'down.test.js': calling(-1),
    'tmp/.keep': '',
  });
  const { stdout, status } = app.run([
    ...COVERED, '--test-coverage-include-all', '--test-coverage-lines=90',
    '--test-reporter=tap', '--test-reporter-destination=stdout',
    '--test-reporter=lcov', '--test-reporter-destination=lcov.info',
  ], { env: { TMPDIR: app.file('tmp') } });
  assert.match(stdout, /^# {2}sign\.js +\| +92\.31 \| .* \| +100\.00 \| 8$/m);
  assert.match(stdout, /^# {2}unused\.js +\| +0\.00 \| .* \| 1-2$/m);
  assert.match(stdout, /^# Error: 80\.00% line coverage does not meet threshold of 90%\.$/m);
  assert.equal(status, 1);
  assert.match(fs.readFileSync(app.file('lcov.info'), 'utf8'),
    /^SF:src\/sign\.js$.*^FNDA:2,sign$.*^DA:3,1$.*^DA:8,0$/ms);
  assert.deepEqual(fs.readdirSync(app.file('tmp')), ['.keep']);
});

test('a file run by itself is covered from its first line, and through its source map', () => {
  const app = project({
    'out.js': `require('node:test')('t', () => {});\nfunction never() { return 1; }
//# sourceMappingURL=out.map`,
    // The second line comes from the third to the fifth of the source.
    'out.map': { version: 3, sources: ['in.ts'], mappings: 'AAAA;AAEA,6BAEA' },
    'in.ts': 'test();\ntype Gone = 1;\nfunction never() {\n  return 1;\n}\n',
  });
  const { stdout } = app.run(['--experimental-test-coverage', '--enable-source-maps', 'out.js']);
  assert.match(stdout, / in\.ts +\| +40\.00 \| +100\.00 \| +50\.00 \| 3-5$/m);
});
