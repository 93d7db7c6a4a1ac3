'use strict';

const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder } = require('../folder.js');

// The names reported, up to the first report of `last`.
async function namesUntil(watcher, last) {
  const names = new Set();
  for await (const [, name] of on(watcher, 'change')) if (names.add(name).has(last)) break;
  return [...names];
}

test('watch reports a new file, and not an ignored one', async (t) => {
  const at = folder(t);
  const watcher = fs.watch(at(), { ignore: ['*.log', /~$/] });
  t.after(() => watcher.close());
  for (const name of ['a.log', 'b~', 'c']) fs.writeFileSync(at(name), '');
  assert.deepEqual(await once(watcher, 'change'), ['rename', 'c']);
});

test('a recursive watch takes in directories made later', async (t) => {
  const at = folder(t);
  const watcher = fs.watch(at(), { recursive: true });
  t.after(() => watcher.close());
  fs.mkdirSync(at('a/b'), { recursive: true });
  assert.deepEqual(await namesUntil(watcher, 'a/b'), ['a', 'a/b']);
  fs.writeFileSync(at('a/b/f'), '');
  assert.equal((await namesUntil(watcher, 'a/b/f')).at(-1), 'a/b/f');
});

test('watching what is not there throws', (t) => {
  const missing = folder(t)('no');
  assert.throws(() => fs.watch(missing), { code: 'ENOENT', syscall: 'watch', filename: missing });
});

test('the watch iterator gives events until its signal aborts', async (t) => {
  const at = folder(t);
  const controller = new AbortController();
  const events = fs.promises.watch(at(), { signal: controller.signal });
  const first = events.next();
  fs.mkdirSync(at('d'));
  assert.deepEqual({ ...(await first).value }, { eventType: 'rename', filename: 'd' });
  const second = events.next();
  controller.abort();
  await assert.rejects(second, { name: 'AbortError' });
});

test('watchFile reports a missing file, then its arrival', async (t) => {
  const file = folder(t)('f');
  const watcher = fs.watchFile(file, { interval: 5 }, () => {});
  t.after(() => fs.unwatchFile(file));
  assert.equal((await once(watcher, 'change'))[0].ino, 0);
  fs.writeFileSync(file, 'abc');
  const [now, before] = await once(watcher, 'change');
  assert.deepEqual([now.size, before.size], [3, 0]);
});

test('a recursive watch reports how each entry differs from what it knew', async (t) => {
  const at = folder(t, { 'old/a': '1', 'old/sub/b': '1' });
  const watcher = fs.watch(at(), { recursive: true });
  t.after(() => watcher.close());
  const events = on(watcher, 'change');
  let marks = 0;
  async function changesBy(step) {
    step();
    const mark = `mark${++marks}`;
    fs.mkdirSync(at(mark));
    const seen = [];
    for (let event; (event = (await events.next()).value)[1] !== mark;) seen.push(event.join(' '));
    return seen;
  }
  assert.deepEqual(await changesBy(() => {
    fs.writeFileSync(at('old/.new'), '2');
    fs.renameSync(at('old/.new'), at('old/a'));
  }), ['change old/a']);
  assert.deepEqual(await changesBy(() => fs.renameSync(at('old/sub'), at('moved'))),
    ['rename old/sub', 'rename moved', 'rename moved/b']);
  assert.deepEqual(await changesBy(() => fs.appendFileSync(at('moved/b'), '2')),
    ['change moved/b']);
  assert.deepEqual(await changesBy(() => fs.rmSync(at('moved'), { recursive: true })),
    ['rename moved/b', 'rename moved']);
});
