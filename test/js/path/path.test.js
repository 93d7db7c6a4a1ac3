'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');

const CASES = {
  posix: [
    ['normalize', ['a//b/./../c/'], 'a/c/'],
    ['normalize', ['/../a'], '/a'],
    ['normalize', ['../../a/..'], '../..'],
    ['normalize', [''], '.'],
    ['join', ['', 'a', '', '../..', 'b'], '../b'],
    ['resolve', ['/a', 'b', '/c', 'd/'], '/c/d'],
    ['resolve', ['x'], `${process.cwd()}/x`],
    ['relative', ['/a/bc', '/a/b/d'], '../b/d'],
    ['dirname', ['/a/b//'], '/a'],
    ['dirname', ['//a'], '//'],
    ['basename', ['/a/b.tar.gz/', '.gz'], 'b.tar'],
    ['extname', ['.profile'], ''],
    ['extname', ['a.b/c.'], '.'],
    ['parse', ['/a/b.c'], { root: '/', dir: '/a', base: 'b.c', ext: '.c', name: 'b' }],
    ['format', [{ root: '/', name: 'a', ext: 'js' }], '/a.js'],
    ['matchesGlob', ['a/b.js', '**/*.js'], true],
  ],
  win32: [
    ['normalize', ['C:/a\\..//b'], 'C:\\b'],
    ['normalize', ['a/../C:/b'], '.\\C:\\b'],
    ['normalize', ['CON:../a'], '.\\CON:..\\a'],
    ['join', ['//host', 'share', '..', 'a'], '\\\\host\\share\\a'],
    ['resolve', ['c:/a', 'd:/b', 'c:x'], 'c:\\a\\x'],
    ['relative', ['C:\\A\\b', 'c:\\a\\C'], '..\\C'],
    ['relative', ['C:\\a', 'D:\\a'], 'D:\\a'],
    ['isAbsolute', ['C:a'], false],
    ['dirname', ['\\\\host\\share\\a'], '\\\\host\\share\\'],
    ['toNamespacedPath', ['//host/share/a'], '\\\\?\\UNC\\host\\share\\a'],
  ],
};

for (const [flavour, cases] of Object.entries(CASES)) {
  for (const [method, args, expected] of cases) {
    test(`${flavour}.${method} of ${JSON.stringify(args)}`, () => {
      assert.deepEqual(path[flavour][method](...args), expected);
    });
  }
}

test('each flavour is a module of its own', () => {
  assert.equal(require('node:path/posix'), path);
  assert.equal(require('node:path/win32').posix, path);
});

test('a path must be a string', () => {
  assert.throws(() => path.resolve('a', 1), { code: 'ERR_INVALID_ARG_TYPE', message: /paths\[1]/ });
});
