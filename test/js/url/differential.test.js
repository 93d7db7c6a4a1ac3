'use strict';

// whatwg-url follows the URL Standard step by step. gyre's parser must agree with it on text that
// is made, from a seed, of the pieces that a parser cares about.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const oracle = require('../../../deps/node_modules/whatwg-url');

const CASES = Number(process.env.URL_CASES ?? 3000);
const SCHEMES = [
  'http:',
  'https:',
  'HTTP:',
  'ws:',
  'ftp:',
  'file:',
  'file:',
  'blob:',
  'data:',
  'a+b:',
  '1:',
  '',
  '',
];
const SLASHES = ['', '/', '//', '//', '//', '///', '\\', '\\\\', '/\\'];
const PIECES = [
  ...'/////\\\\::@@??##..[]%| \t\n\0"\'<>^`{}~&=+-_\x7f\u00e9\u00df\u3002\ud800',
  '\u{1f600}',
  'a',
  'B',
  'host',
  'example.com',
  'localhost',
  'xn--',
  'xn--bcher-kva',
  '..',
  '/../',
  '/./',
  '%2e',
  '%2E%2e',
  '%41',
  '%2f',
  '%ff',
  '%00',
  'C:',
  'c|',
  '/c:/',
  '0',
  '00',
  '1',
  '08',
  '80',
  '443',
  ':80',
  ':443',
  '255',
  '256',
  '65535',
  '65536',
  '0x',
  '0x7F',
  '4294967296',
  '1.2.3.4',
  '1.2',
  'user:pass@',
  '[::1]',
  '[1:0:0:2:0:0:0:3]',
  '[::ffff:1.2.3.4]',
  '[0:',
  '::',
  '0:0',
  'f]',
  'https://a/',
];
const BASES = [
  undefined, undefined, 'http://u:p@a:8/b/c?d#e', 'file:///C:/a/b', 'file:///c:', 'file://h/a/b?q',
  'a+b://h/c/d', 'a+b://h', 'a+b:/c/d', 'data:text?q',
];
const SETTABLE = [
  'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash',
];

let seed = Number(process.env.URL_SEED ?? 1);
function below(limit) {
  seed = Math.imul(seed, 1103515245) + 12345 >>> 0;
  return Math.floor(seed / 2 ** 32 * limit);
}
const pick = (choices) => choices[below(choices.length)];
const jumble = (most) => Array.from({ length: below(most + 1) }, () => pick(PIECES)).join('');
const anyUrl = () => pick(SCHEMES) + pick(SLASHES) + pick(['', 'h', 'h/']) + jumble(7);

const partsOf = (url) =>
  url && [...['href', 'origin', ...SETTABLE].map((name) => url[name]), [...url.searchParams]];

test('parsing agrees with whatwg-url', () => {
  let valid = 0;
  for (let i = 0; i < CASES; i++) {
    const args = [anyUrl(), pick(BASES)];
    const expected = oracle.URL.parse(...args);
    assert.deepEqual(
      { args, parts: partsOf(URL.parse(...args)) },
      { args, parts: partsOf(expected) },
    );
    if (expected) valid++;
  }
  assert.ok(valid > CASES / 3 && valid < CASES);
});

test('addresses agree with whatwg-url', () => {
  const pieces = ['0', '0', '0', '1', 'fF', '', '12345', '1.2.3.4', '01.2.3.4'];
  for (let i = 0; i < CASES; i++) {
    const text = `http://[${Array.from({ length: below(10) }, () => pick(pieces)).join(':')}]`;
    assert.deepEqual([text, URL.parse(text)?.href], [text, oracle.URL.parse(text)?.href]);
  }
});

test('setters and search parameters agree with whatwg-url', () => {
  for (let i = 0; i < CASES; i++) {
    const start = oracle.URL.parse(anyUrl())?.href ?? pick(BASES.slice(2));
    const [actual, expected] = [new URL(start), new oracle.URL(start)];
    const steps = [start];
    for (let step = 0; step < 3; step++) {
      const name = pick([...SETTABLE, 'append', 'set', 'delete', 'sort']);
      const [value, second] = [
        name === 'protocol' ? pick(SCHEMES) + jumble(1) : jumble(3),
        jumble(1),
      ];
      steps.push(name, value);
      for (const url of [actual, expected]) {
        if (SETTABLE.includes(name)) url[name] = value;
        else url.searchParams[name](value, second);
      }
    }
    assert.deepEqual({ steps, parts: partsOf(actual) }, { steps, parts: partsOf(expected) });
  }
});
