'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const PARTS = [
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
];
const partsOf = (...args) => {
  const pattern = new URLPattern(...args);
  return PARTS.map((name) => pattern[name]);
};

test('a pattern that is written as a URL is cut into its parts', () => {
  assert.deepEqual(partsOf('http{s}?://:user@*.B\u00fccher.test:8080/a b/:id(\\d+)?\\?q=*#top'),
    ['http{s}?', ':user', '*', '*.xn--bcher-kva.test', '8080', '/a%20b/:id(\\d+)?', 'q=*', 'top']);
  assert.deepEqual(partsOf('books/*', 'https://shop.test:443/en/index'),
    ['https', '*', '*', 'shop.test', '', '/en/books/*', '*', '*']);
});

test('a match gives each group by its name or number', () => {
  const pattern = new URLPattern({ pathname: '/:kind/:rest*{.json}?', search: 'page=(\\d+)' });
  const { pathname, search } = pattern.exec('/books/a/b.json?page=2', 'https://shop.test');
  assert.deepEqual(pathname.groups, { kind: 'books', rest: 'a/b' });
  assert.deepEqual(search, { groups: { 0: '2' }, input: 'page=2' });
  assert.equal(pattern.exec({ pathname: '/books', search: 'page=x' }), null);
  assert.equal(pattern.hasRegExpGroups, true);
});

test('case counts unless it is to be ignored, and what is no URL matches nothing', () => {
  assert.equal(new URLPattern({ pathname: '/a' }).test({ pathname: '/A' }), false);
  assert.equal(
    new URLPattern({ pathname: '/a' }, { ignoreCase: true }).test({ pathname: '/A' }),
    true,
  );
  assert.equal(new URLPattern().test('no URL'), false);
});

test('a pattern that cannot be read is refused', () => {
  for (const input of [
    '/relative',
    { pathname: '/:a/:a' },
    { pathname: '/(' },
    { hostname: 'a b' },
  ]) {
    assert.throws(() => new URLPattern(input), { code: 'ERR_INVALID_URL_PATTERN' });
  }
});
