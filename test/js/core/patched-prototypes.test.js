'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runCode } = require('../run.js');

const PATCHES = JSON.stringify(require.resolve('../patch-prototypes.js'));

function outputOf(program, env) {
  const { status, stdout, stderr } = runCode(`(${program})(require(${PATCHES}))`, { env });
  assert.equal(status, 0, stderr);
  return stdout;
}

test('every module and global loads under a polluted Object.prototype, which stays so', () => {
  assert.equal(outputOf(({ pollute }) => {
    process.removeAllListeners('warning');
    const names = require('node:module').builtinModules;
    pollute();
    for (const exports of [globalThis, process, ...names.map(require)]) Object.values(exports);
    console.log(Object.keys(Object.prototype).join());
  }), 'colour,get\n');
});

test('the console calls no spy, so a spy may log', () => {
  for (const FORCE_COLOR of [undefined, '1']) {
    const output = outputOf(({ spyOnEverything }) => {
      const { log, group } = console;
      const nested = [1, { a: new Map([[/b/, new Set('c')]]) }];
      let calls = '';
      spyOnEverything((key) => { calls += String(key); });
      calls = '';
      log('text', 1, null, Symbol('s'));
      log('%s and %j', 'one', { two: 2 });
      group();
      log(nested, new Error('e'), () => {});
      log(`called: ${calls}.`);
      'still spied on'.trim();
      log(calls);
    }, { FORCE_COLOR });
    assert.match(output, /one and \{"two":2\}[^]*Map\(1\)[^]*called: \.\n {2}trim\n$/);
  }
});

test('through process.stdout, it calls only a spy on Function.prototype.call', () => {
  assert.equal(outputOf(({ spyOnEverything }) => {
    process.stdout.write('');
    let calls = '';
    spyOnEverything((key) => { if (key !== 'call') calls += String(key); });
    calls = '';
    console.log('a');
    console.log(`called: ${calls}.`);
  }), 'a\ncalled: .\n');
});

test('a patch is back in place after printing has thrown', () => {
  assert.equal(outputOf(() => {
    const patch = String.prototype.includes = () => 'patched';
    delete Array.prototype.findLast;
    try {
      console.log({ [Symbol.for('nodejs.util.inspect.custom')]() { throw new Error(); } });
    } catch {
      console.log(String.prototype.includes === patch, 'findLast' in []);
    }
  }), 'true false\n');
});
