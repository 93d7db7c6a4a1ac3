'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { inEachStyle, text } = require('./fixture.js');

inEachStyle((io) => {
  test('stat follows a link and lstat does not', async (t) => {
    const at = folder(t, { f: 'abc', l: '->f' });
    const stats = await io.stat(at('l'));
    assert.ok(stats instanceof fs.Stats && stats.isFile());
    assert.equal((await io.stat(at('l'), { bigint: true })).size, 3n);
    assert.ok((await io.lstat(at('l'))).isSymbolicLink());
    assert.equal(await io.stat(at('no'), { throwIfNoEntry: false }), undefined);
  });

  test('sets modes and times, before 1970 too', async (t) => {
    const at = folder(t, { f: '' });
    await io.chmod(at('f'), '640');
    await io.utimes(at('f'), new Date(-1500), 2.5);
    const { mode, atime, mtimeMs } = await io.stat(at('f'));
    assert.deepEqual([mode & 0o777, atime.getTime(), mtimeMs], [0o640, -1500, 2500]);
  });

  test('renames, links and copies, with both paths in an error', async (t) => {
    const at = folder(t, { a: 'x' });
    await io.rename(at('a'), at('b'));
    await io.link(at('b'), at('c'));
    await io.copyFile(at('c'), at('d'));
    await io.unlink(at('b'));
    assert.deepEqual(await io.readdir(at()), ['c', 'd']);
    await assert.rejects(io.copyFile(at('c'), at('d'), fs.constants.COPYFILE_EXCL), {
      code: 'EEXIST',
      path: at('c'),
      dest: at('d'),
    });
  });

  test('realpath follows chains of links and stops at a loop', async (t) => {
    const at = folder(t, { 'd/f': '', one: '->d', 'e/two': '->../one', loop: '->loop' });
    assert.equal(await io.realpath(at('e/two/f')), at('d/f'));
    await assert.rejects(io.realpath(at('loop')), { code: 'ELOOP' });
  });

  test('recursive mkdir gives the first directory that it made', async (t) => {
    const at = folder(t, { f: '' });
    assert.equal(await io.mkdir(at('a/b/c/'), { recursive: true }), at('a'));
    assert.equal(await io.mkdir(at('a/b'), { recursive: true }), undefined);
    await assert.rejects(io.mkdir(at('f'), { recursive: true }), { code: 'EEXIST' });
    await assert.rejects(io.mkdir(at('f/x/y'), { recursive: true }), { code: 'ENOTDIR' });
  });

  test('mkdtemp makes a new private directory each time', async (t) => {
    const at = folder(t);
    const [first, second] = [await io.mkdtemp(at('t-')), await io.mkdtemp(at('t-'))];
    assert.notEqual(first, second);
    assert.match(first, /\/t-[0-9A-Za-z]{6}$/);
    assert.equal(fs.statSync(first).mode & 0o777, 0o700);
  });

  test('readdir lists a tree breadth first', async (t) => {
    const at = folder(t, { 'a/x/y': '', b: '' });
    assert.deepEqual(await io.readdir(at(), { recursive: true }), ['a', 'b', 'a/x', 'a/x/y']);
    const last = (await io.readdir(at(), { recursive: true, withFileTypes: true })).at(-1);
    assert.deepEqual([last.name, last.parentPath, last.isFile()], ['y', at('a/x'), true]);
  });

  test('rm removes a tree, whatever its names, and nothing that it links to', async (t) => {
    const at = folder(t, { 'd/e/f': '', 'd/out': '->../kept', 'kept/k': 'k' });
    const name = Buffer.from([0xff, 0xfe]);
    fs.writeFileSync(Buffer.concat([Buffer.from(at('d/e/')), name]), '');
    assert.deepEqual((await io.readdir(at('d/e'), 'buffer'))[1], name);
    await assert.rejects(io.rm(at('d')), { code: 'ERR_FS_EISDIR' });
    await io.rm(at('d'), { recursive: true });
    await io.rm(at('d'), { force: true });
    assert.deepEqual(await io.readdir(at(), { recursive: true }), ['kept', 'kept/k']);
  });

  test('cp copies a tree with its modes and links, less what the filter drops', async (t) => {
    const at = folder(t, { 's/d/f': 'x', 's/l': '->d/f', 's/skip': '' });
    fs.chmodSync(at('s/d/f'), 0o750);
    const filter = (src) => !src.endsWith('skip');
    await io.cp(at('s'), at('new/t'), { recursive: true, verbatimSymlinks: true, filter });
    assert.deepEqual(fs.readdirSync(at('new/t')), ['d', 'l']);
    assert.equal(fs.readlinkSync(at('new/t/l')), 'd/f');
    assert.equal(fs.statSync(at('new/t/d/f')).mode & 0o777, 0o750);
  });

  test('cp refuses to harm its source or to overwrite when told not to', async (t) => {
    const at = folder(t, { 's/f': 'new', f: 'old', alias: '->s' });
    const invalid = { code: 'ERR_FS_CP_EINVAL' };
    await assert.rejects(io.cp(at('f'), at('f')), invalid);
    await assert.rejects(io.cp(at('s'), at('alias/in'), { recursive: true }), invalid);
    await assert.rejects(io.cp(at('s/f'), at('f'), { force: false, errorOnExist: true }), {
      code: 'ERR_FS_CP_EEXIST',
    });
    assert.equal(text(at('f')), 'old');
  });

  test('a Dir gives every entry once, in any batch size', async (t) => {
    const names = Array.from({ length: 70 }, (_, index) => `d/${index}`);
    const at = folder(t, Object.fromEntries(names.map((name) => [name, ''])));
    for (const bufferSize of [1, 32, 1000]) {
      const dir = await io.opendir(at(), { bufferSize, recursive: true });
      const found = await Array.fromAsync(dir, (entry) => `${entry.parentPath}/${entry.name}`);
      assert.deepEqual(found.sort(), ['d', ...names].map(at).sort());
      assert.throws(() => dir.readSync(), { code: 'ERR_DIR_CLOSED' });
    }
  });
});

test('a disposable directory goes, with its contents', async (t) => {
  const at = folder(t);
  const first = fs.mkdtempDisposableSync(at('a'));
  const second = await fs.promises.mkdtempDisposable(at('b'));
  fs.writeFileSync(`${first.path}/f`, '');
  first[Symbol.dispose]();
  assert.deepEqual(fs.readdirSync(at()).map(at), [second.path]);
  await second[Symbol.asyncDispose]();
  assert.deepEqual(fs.readdirSync(at()), []);
});

test('node:constants holds those of fs and os', () => {
  const { O_CREAT, ENOENT, SIGINT } = require('node:constants');
  assert.deepEqual([O_CREAT, ENOENT, SIGINT], [fs.constants.O_CREAT, 2, 2]);
});

test('a mock of lstat sees the steps of realpath, but not of realpathSync', async (t) => {
  const at = folder(t, { f: '' });
  const [lstat, lstatSync] = ['lstat', 'lstatSync'].map((name) => t.mock.method(fs, name).mock);
  assert.equal(fs.realpathSync(at('f')), await new Promise((resolve) => {
    fs.realpath(at('f'), (error, path) => resolve(error ?? path));
  }));
  assert.deepEqual([lstat.calls.at(-1).arguments[0], lstatSync.callCount()], [at('f'), 0]);
});
