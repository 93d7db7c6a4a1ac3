'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const url = require('node:url');
const { inspect } = require('node:util');

for (const [input, base, href] of [
  ['http://a.b:8080/c?d#e', undefined, 'http://a.b:8080/c?d#e'],
  ['https://a:443', undefined, 'https://a/'],
  ['http://a/b/%2E./c', undefined, 'http://a/c'],
  ['http://0x7f.1/', undefined, 'http://127.0.0.1/'],
  ["HTTP://Bücher.example/é?é'", undefined, 'http://xn--bcher-kva.example/%C3%A9?%C3%A9%27'],
  ['/x?y', 'http://a:1/b?c#d', 'http://a:1/x?y'],
  ['/\\other/x', 'http://a/', 'http://other/x'],
  ['../x', 'file:///a/b/c', 'file:///a/x'],
  ['app:/.//x', undefined, 'app:/.//x'],
]) {
  test(`${input} parses to ${href}`, () => assert.equal(new URL(input, base).href, href));
}

test('an invalid URL is an error that carries its input', () => {
  for (const input of ['http://a:65536/', 'http://a.1/', 'http://1.2.3.256/', 'x']) {
    assert.throws(() => new URL(input), { code: 'ERR_INVALID_URL', input });
    assert.equal(URL.parse(input), null);
  }
});

test('setters encode their value, and ignore one that is invalid', () => {
  const changed = Object.assign(new URL('http://a/'), {
    protocol: 'https', username: 'u@', host: 'b:1', port: 'x', pathname: 'p q', hash: 'h',
  });
  assert.equal(changed.href, 'https://u%40@b:1/p%20q#h');
});

test('a URL and its searchParams follow each other', () => {
  const address = new URL('http://a/?b=1&a=%ff&b=2');
  const { searchParams } = address;
  searchParams.set('b', 'x y&');
  searchParams.sort();
  assert.equal(address.search, '?a=%EF%BF%BD&b=x+y%26');
  address.search = 'c=3';
  assert.deepEqual([...searchParams], [['c', '3']]);
  searchParams.delete('c');
  assert.equal(address.href, 'http://a/');
});

test('URLSearchParams takes pairs and records, and refuses other tuples', () => {
  assert.equal(`${new URLSearchParams(new Map([['a', 1]]))}`, `${new URLSearchParams({ a: 1 })}`);
  assert.throws(() => new URLSearchParams([['a']]), { code: 'ERR_INVALID_TUPLE' });
});

test('a URL prints its components', () => {
  assert.match(inspect(new URL('http://a/?b=c')),
    /^URL {\n {2}href: 'http:\/\/a\/\?b=c',\n[^]*searchParams: URLSearchParams { 'b' => 'c' },/);
});

test('URLs are deeply equal only if their text is', () => {
  assert.deepEqual(new URL('http://a'), new URL('http://a/'));
  assert.notDeepEqual(new URL('http://a'), new URL('http://b'));
});

test('odd file names survive a trip through a URL', () => {
  for (const path of ['/a b/#?%.js', '/é\\\n/', '/C|/~']) {
    assert.equal(url.fileURLToPath(url.pathToFileURL(path)), path);
  }
  const windows = { windows: true };
  assert.equal(url.pathToFileURL('\\\\host\\a b', windows).href, 'file://host/a%20b');
  assert.equal(url.fileURLToPath('file:///C:/a', windows), 'C:\\a');
});

test('a file URL that names no local path is refused', () => {
  assert.throws(() => url.fileURLToPath('file://host/a'), { code: 'ERR_INVALID_FILE_URL_HOST' });
  assert.throws(() => url.fileURLToPath('file:///a%2Fb'), { code: 'ERR_INVALID_FILE_URL_PATH' });
});

test('domains convert to and from ASCII', () => {
  assert.equal(url.domainToUnicode(url.domainToASCII('Bücher.example')), 'bücher.example');
  assert.equal(url.domainToASCII('a b'), '');
});

test('a URL shows every change to its parameters, and they show every change to it', () => {
  const url = new URL('http://a/?x=%20');
  const { searchParams } = url;
  assert.strictEqual(url.search, '?x=%20');
  searchParams.append('y', '1');
  url.hash = 'end';
  assert.strictEqual(url.href, 'http://a/?x=+&y=1#end');
  searchParams.append('lost', '');
  url.search = 'z=2';
  assert.deepStrictEqual([url.href, [...searchParams]], ['http://a/?z=2#end', [['z', '2']]]);
  assert.throws(() => structuredClone(searchParams), { name: 'DataCloneError' });
});
