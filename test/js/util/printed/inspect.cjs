'use strict';

const { inspect } = require('node:util');
const vm = require('node:vm');
const show = require('./show.cjs');

const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const bare = (value) => Object.setPrototypeOf(value, null);
const tagged = (value, tag) => Object.defineProperty(value, Symbol.toStringTag, { value: tag });
const hidden = (object, key, value) => Object.defineProperty(object, key, { value });
const add = Object.assign;
const handled = (promise) => (promise.catch(() => {}), promise);
const stacked = (error, ...frames) =>
  add(error, {
    stack: [String(error), ...frames.map((frame) => `    at ${frame}`)].join('\n'),
  });
class Point {
  x = 1;
  #secret = 2;
  get y() {
    return this.#secret;
  }
  static origin = 0;
}
class Failure extends Error {}
class List extends Array {}

const VALUES = [
  () => [undefined, null, true, -0, 1e21, 1e-7, NaN, -Infinity, 12345678.12345, -(2n ** 70n)],
  () => ['', "'", '"\'', '`"\'', '${\'"', '\\\n\t\0\x1b\x7f\x9f', '\ud800', '漢🙂', '\u2028'],
  () => ({ text: `${'a'.repeat(50)}\n${'b'.repeat(50)}\nc` }),
  () => [Symbol(), Symbol('a\nb'), Symbol.iterator, { [Symbol('k')]: 1 }],
  () => ({ 'a-b': 1, '1a': 2, $: 3, 'é': 4, '': 5, 7: 6, ['__proto__']: 7, "'": 8 }),
  () => add(new Array(5), { 0: 1, 3: 4, extra: 1, '-1': 2 }),
  () => [new Array(5), new Array(2 ** 32 - 1), List.of(1, 2), bare([1]), tagged([1], 'T')],
  () => range(27),
  () => range(103, (i) => i * 997),
  () => range(9, (i) => 'word'.repeat((i % 3) + 1)),
  () => range(8, (i) => (i % 2 ? '漢字'.repeat(i) : i)),
  () => range(7, (i) => ({ i })),
  () => ({ a: { b: { c: { d: { e: 1 } } }, f: [[[[1]]]] } }),
  () => {
    const a = { name: 'a' };
    a.list = [a, { a }, new Map([[a, new Set([a])]])];
    a.list.push(a.list);
    return a;
  },
  () => [new Point(), Point, Point.prototype, Failure, class {}, class extends Point {}],
  () => [
    function f() {},
    async () => {},
    function* g() {},
    async function* h() {},
    Math.max.bind(),
  ],
  () => [add(() => {}, { a: 1 }), bare(function f() {}), bare(class A {}), tagged(() => {}, 'T')],
  () => [bare({}), bare(new Point()), Object.create(bare({ a: 1 })), Object.create({ a: 1 })],
  () => ({
    get a() {
      return { z: 1 };
    },
    set b(_) {},
    get c() {
      return 1;
    },
    set c(_) {},
  }),
  () => hidden({ shown: 1 }, 'unseen', 2),
  () => [
    new Map([
      [1, { a: 1 }],
      ['b', new Map()],
    ]),
    add(new Set([1, 'a']), { p: 1 }),
    bare(new Map()),
  ],
  () => [
    new Map([[1, 2]]).entries(),
    new Map([[1, 2]]).keys(),
    new Set([1]).entries(),
    [].values(),
  ],
  () => [new WeakMap(), new WeakSet(), new WeakRef(Math), new FinalizationRegistry(() => {})],
  () => [new (class Cache extends Map {})([[1, 2]]), tagged(new Set(), 'T'), Map.prototype],
  () => [new Uint8Array(3), new Float64Array([-0, 1.5]), new BigInt64Array(1)],
  () => [new ArrayBuffer(3), new SharedArrayBuffer(1), new DataView(new ArrayBuffer(4), 1)],
  () => [new ArrayBuffer(120), ((buffer) => (buffer.transfer(), buffer))(new ArrayBuffer(1))],
  () => [Buffer.from('abc'), add(Buffer.alloc(60), { a: 1 }), Buffer.alloc(0)],
  () => [
    new Date(0),
    new Date(NaN),
    add(new Date(0), { a: 1 }),
    new (class Day extends Date {})(0),
  ],
  () => [/a(?<b>[c-d]+)\/\1{2,}|^$/giu, add(/x/, { a: 1 }), 'ab'.match(/(?<n>b)/d)],
  () => [
    Object(1),
    Object('ab'),
    Object(false),
    Object(1n),
    Object(Symbol('s')),
    add(Object(1), { a: 1 }),
  ],
  () => [
    Promise.resolve({ a: 1 }),
    new Promise(() => {}),
    handled(Promise.reject(new Error('no'))),
  ],
  () => [
    new Proxy({ a: 1 }, {}),
    new Proxy(() => {}, { get() {} }),
    new Proxy(new Proxy([], {}), {}),
  ],
  () => (({ proxy, revoke }) => (revoke(), [proxy]))(Proxy.revocable({}, {})),
  () => [
    (function () {
      return arguments;
    })(1, 2),
    (function* () {})(),
    JSON,
    Reflect,
  ],
  () => [new Error('a'), new Failure(), add(new TypeError('b'), { name: 'Other', code: 1 })],
  () => [
    add(new Error('a'), { stack: '' }),
    add(new Error('a'), { stack: 5 }),
    bare(new Error('a')),
  ],
  () => [add(new Error('a'), { message: 'changed' }), add(new Error(), { name: { a: 1 } })],
  () => ({ nested: stacked(new Failure('two\nlines'), 'f (/a.js:1:1)', 'g (node:fs:1:1)') }),
  () => stacked(new Error('a'), 'f (/p/node_modules/@s/lib/a.js:1:1)', 'h (/p/b.js:2:2)'),
  () =>
    stacked(
      new Error('outer', { cause: stacked(new Error('inner'), 'i', ...range(6, (i) => `f${i}`)) }),
      'o',
      ...range(6, (i) => `f${i}`),
    ),
  () => stacked(new Error('deep'), ...range(14, (i) => `f${i % 2} (/a.js:1:1)`)),
  () => [new AggregateError([new Error('a'), 1], 'b'), new Error('c', { cause: undefined })],
  () => new SuppressedError(new Error('a'), new Error('b'), 'c'),
  () => ({ [inspect.custom]: (depth, options) => `d${depth}\n${options.stylize('s', 'special')}` }),
  () => [{ [inspect.custom]: () => ({ other: 1 }) }, { [inspect.custom]: () => 5 }],
  () => vm.runInNewContext('[{ a: [1] }, new Map([[1, 2]]), /a/, class A {}, Promise.resolve(1)]'),
  () => [new URL('https://u:p@a.example:1/b?c=d#e'), new URLSearchParams('a=1&a=2')],
  () => [new AbortController().signal, new Blob(['a']), new EventTarget()],
  () => [new Intl.Locale('en'), new DisposableStack(), Iterator.from([1]).map(String)],
];

const OPTIONS = [
  {},
  { colors: true },
  { showHidden: true, showProxy: true, depth: 1, getters: true },
  { compact: true, breakLength: 40, sorted: true, numericSeparator: true },
  { compact: false, depth: 0, maxArrayLength: 3, maxStringLength: 5 },
];

for (const options of OPTIONS) {
  console.log(`## ${inspect(options, { breakLength: Infinity })}`);
  // The web's classes hide state that is each runtime's own.
  show(options.showHidden ? VALUES.slice(0, -3) : VALUES, (value) => inspect(value, options));
}
