'use strict';

const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { format, formatWithOptions } = require('node:util');
const show = require('./show.cjs');

function output(use, options) {
  let text = '';
  const stream = (mark) =>
    new Writable({ write: (chunk, _, done) => done(void (text += mark + chunk)) });
  use(new Console({ stdout: stream(''), stderr: stream('!'), ...options }));
  return text;
}

const MIXED = [
  1.5,
  -0,
  '0x10',
  ' 2px',
  '',
  null,
  undefined,
  true,
  7n,
  Symbol('s'),
  [3],
  { a: { b: {} } },
];
const each = (specifier) => MIXED.map((value) => format(specifier, value)).join('|');

show([
  () => each('%s'),
  () => each('%d'),
  () => each('%i'),
  () => each('%f'),
  () => each('%O'),
  () => format('%j %j %j', { a: [1] }, undefined, ((a) => (a.a = a))({})),
  () => format('%o', { f() {}, list: [1] }),
  () => format('%c%% %x %s %s %', 'css', 'only'),
  () => format('a', 'b', 1, ['c'], () => {}),
  () => format(1, '%s', 'a'),
  () => format('%%', 1) + format('%%') + format(),
  () =>
    format(
      '%s %s %s',
      new (class A {
        toString() {
          return 'own';
        }
      })(),
      new Date(0),
      new Error('e'),
    ),
  () =>
    format('%s %s %s', { [Symbol.toPrimitive]: () => 'p' }, Object.create(null), function f() {}),
  () => format('%s %s %s', Buffer.from('b'), new URL('a:b'), new Map([[1, { a: 1 }]])),
  () =>
    formatWithOptions(
      { colors: true, numericSeparator: true },
      '%s %d %i',
      12345,
      12345n,
      1e6,
      1,
      'a',
    ),
  () =>
    output((c) => [c.log(), c.info('a'), c.debug(1), c.warn('w'), c.error('%d', 2), c.dirxml([1])]),
  () =>
    output((c) => [
      c.group('g'),
      c.log('a\nb'),
      c.group(),
      c.warn({ a: 1 }),
      c.groupEnd(),
      c.log(1),
    ]),
  () =>
    output((c) => [c.group(), c.log('a'), c.groupEnd(), c.groupEnd(), c.log('b')], {
      groupIndentation: 5,
    }),
  () => output((c) => [c.count(), c.count(), c.count(null), c.countReset(), c.count('default')]),
  () =>
    output((c) => [c.assert(1, 'no'), c.assert(0), c.assert(0, '%s!', 'a'), c.assert(0, { a: 1 })]),
  () =>
    output((c) => [
      c.dir('a'),
      c.dir({ a: { b: 1 } }, { depth: 0, colors: true }),
      c.trace('%d', 1),
    ]),
  () =>
    output((c) => c.log({ a: { b: 1 } }, 'a', 1), {
      colorMode: true,
      inspectOptions: { depth: 0 },
    }),
  () => output((c) => [c.time('t'), c.timeLog('t', 1), c.timeEnd('t')]).replace(/[\d.]+m?s/g, 'T'),
  () => output((c) => c.table([{ a: 1, b: 'x' }, { a: '漢字', c: { d: 1, e: 2, f: 3 } }, 5])),
  () => output((c) => c.table({ r: [1, [1, 2, 3, 4, 5]], s: [null] }, ['1', 'z'])),
  () =>
    output((c) => [
      c.table(new Map([[1, { a: 1 }]])),
      c.table(new Set(['a'])),
      c.table([]),
      c.table(1),
    ]),
  () => output((c) => [c.table(new Map([[1, 2]]).entries()), c.table(new Uint8Array(1))]),
  () => output((c) => c.table([], 1)),
  () => new Console({}),
  () => output(() => {}, { colorMode: 'red' }),
  () => output(() => {}, { colorMode: true, inspectOptions: { colors: false } }),
  () => output(() => {}, { groupIndentation: -1 }),
]);
