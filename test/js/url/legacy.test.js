'use strict';

const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const { test } = require('node:test');
const url = require('node:url');

process.noDeprecation = true;

test('url.parse finds every field', () => {
  assert.deepEqual({ ...url.parse(' HTTP://u%40:p@[::1]:80\\a b?q=1#h ') }, {
    protocol: 'http:', slashes: true, auth: 'u@:p', host: '[::1]:80', port: '80', hostname: '::1',
    hash: '#h', search: '?q=1', query: 'q=1', pathname: '/a%20b', path: '/a%20b?q=1',
    href: 'http://u%40:p@[::1]:80/a%20b?q=1#h',
  });
});

test('url.parse refuses a host that would be read as another', () => {
  assert.throws(() => url.parse('http://a\uff20b/'), { code: 'ERR_INVALID_URL' });
  assert.throws(() => url.parse('http://a:.b/'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('url.format escapes delimiters inside fields', () => {
  assert.equal(url.format({ protocol: 'http', hostname: 'a', pathname: 'b?#', query: { c: '&' } }),
    'http://a/b%3F%23?c=%26');
});

for (const [from, to, expected] of [
  ['http://a/b/c?q#f', '../../d', 'http://a/d'],
  ['http://a/b/c?q#f', '#g', 'http://a/b/c?q#g'],
  ['http://a/b/c?q', '?r', 'http://a/b/c?r'],
  ['http://u@a/b', '//c', 'http://c/'],
  ['http://u@a/b', 'http://c/.', 'http://c/'],
  ['http://a/b', 'https:c/d', 'https://c/d'],
  ['a/b', '../../c', '../c'],
  ['mailto:a@b', 'c@d', 'mailto:c@d'],
]) {
  test(`${to} against ${from} is ${expected}`, () => assert.equal(url.resolve(from, to), expected));
}

test('querystring gathers repeated keys and keeps malformed escapes', () => {
  assert.deepEqual({ ...querystring.parse('a=1&&a=%C3%A9+%zz&b') }, { a: ['1', 'é %zz'], b: '' });
  assert.deepEqual({ ...querystring.parse('a:1;b:2', ';', ':', { maxKeys: 1 }) }, { a: '1' });
});

test('querystring writes arrays, and nothing for what has no text', () => {
  assert.equal(querystring.stringify({ a: [1, 'é '], b: null, c: [] }), 'a=1&a=%C3%A9%20&b=');
});

test('punycode converts domains', () => {
  assert.equal(require('node:punycode').toASCII('bücher.example'), 'xn--bcher-kva.example');
});
