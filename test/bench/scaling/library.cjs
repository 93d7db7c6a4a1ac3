// usage: library.cjs COUNT NAME. One piece of library work on an input of that size.
const assert = require('node:assert');
const { setMaxListeners } = require('node:events');
const path = require('node:path');
const { mock } = require('node:test');
const { inspect } = require('node:util');
const zlib = require('node:zlib');

const count = Number(process.argv[2]);
const items = (make) => Array.from({ length: count }, (_, i) => make(i));
const scattered = (i) => (i * 7919) % count;

// Each gives the size of its input, as the result shows it.
const WORK = {
  'url-characters': () => new URL(`data:,${'é'.repeat(count)}`).pathname.slice(1).length / 6,
  'url-segments': () => new URL(`http://a/${'b/../c/'.repeat(count)}`).pathname.slice(1).length / 2,
  'search-params'() {
    const url = new URL('http://a/');
    for (let i = 0; i < count; i++) url.searchParams.append(`k${i}`, 'v');
    return new URL(url.href).searchParams.size;
  },
  'path-segments': () => path.resolve(`/${'b/../c/'.repeat(count)}`).length >> 1,
  'mock-timers'() {
    let calls = 0;
    mock.timers.enable({ apis: ['setTimeout'] });
    for (let i = 0; i < count; i++) setTimeout(() => calls++, scattered(i));
    mock.timers.tick(count);
    mock.timers.reset();
    return calls;
  },
  'set-members'() {
    const set = new Set(items((i) => ({ i })));
    assert.deepStrictEqual(set, new Set(items((i) => ({ i: scattered(i) }))));
    return set.size;
  },
  'signal-listeners'() {
    const { signal } = new AbortController();
    setMaxListeners(0, signal);
    const listeners = items(() => () => {});
    for (const listener of listeners) signal.addEventListener('abort', listener);
    for (const listener of listeners) signal.removeEventListener('abort', listener);
    return listeners.length;
  },
  'cloned-objects': () => structuredClone(items((i) => ({ i, list: [i] }))).length,
  'printed-objects': () =>
    inspect(items((i) => ({ i })), { maxArrayLength: null }).split('i:').length - 1,
  'gzipped-lines': () => zlib.gunzipSync(zlib.gzipSync('a line\n'.repeat(count))).length / 7,
  'decoded-characters': () => new TextDecoder().decode(Buffer.from('日'.repeat(count))).length,
  async 'queued-chunks'() {
    const start = (queue) => {
      for (let i = 0; i < count; i++) queue.enqueue(i);
      queue.close();
    };
    return (await Array.fromAsync(new ReadableStream({ start }))).length;
  },
};

Promise.resolve(WORK[process.argv[3]]()).then((size) => console.log(size));
