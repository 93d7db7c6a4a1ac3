'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setImmediate: idle } = require('node:timers/promises');

/** A stream of the chunks that records what is asked of its source. */
function recorded(log, chunks, options = {}) {
  const rest = [...chunks];
  return new ReadableStream({
    ...options,
    pull(controller) {
      if (rest.length > 0) controller.enqueue(rest.shift());
      else controller.close();
    },
    cancel: (reason) => { log.push(`cancel ${reason}`); },
  });
}

test('a source is asked for no more than its queue has room for', async () => {
  let pulls = 0;
  const reader = new ReadableStream({ pull: (controller) => controller.enqueue(++pulls) },
    { highWaterMark: 5, size: () => 2 }).getReader();
  await idle();
  assert.equal(pulls, 3);
  assert.deepEqual(await reader.read(), { done: false, value: 1 });
  await idle();
  assert.equal(pulls, 4);
});

test('a stream is made from any iterable, and works when frozen or behind a proxy', async () => {
  const noTraps = { __proto__: null };
  assert.deepEqual(await Array.fromAsync(Object.freeze(ReadableStream.from('ab'))), ['a', 'b']);
  assert.deepEqual(
    await Array.fromAsync(new Proxy(ReadableStream.from([Promise.resolve(1)]), noTraps)),
    [1],
  );
});

test('an iterator answers in the order of its calls, and cancels when it is left', async () => {
  const log = [];
  const stream = recorded(log, 'abc');
  const iterator = stream.values();
  const answers = [];
  const steps = [iterator.next(), iterator.next(), iterator.return('x'), iterator.next()];
  await Promise.all(steps.map((step) => step.then(({ value }) => answers.push(value))));
  assert.deepEqual([answers, log], [['a', 'b', 'x', undefined], ['cancel x']]);
  assert.equal(stream.locked, false);
});

test('a pipe waits for a slow sink, and never writes from inside enqueue', async () => {
  const log = [];
  let source;
  const piping = new ReadableStream({ start(controller) { source = controller; } })
    .pipeTo(new WritableStream({
      async write(chunk) {
        log.push(`start ${chunk}`);
        await idle();
        log.push(`end ${chunk}`);
      },
      close() { log.push('close'); },
    }));
  await idle();
  source.enqueue(1);
  source.enqueue(2);
  source.close();
  assert.deepEqual(log, []);
  await piping;
  assert.deepEqual(log, ['start 1', 'end 1', 'start 2', 'end 2', 'close']);
});

test('a failure or an abort ends both sides of a pipe', async () => {
  const log = [];
  const failing = new WritableStream({ write: () => Promise.reject('full') });
  await assert.rejects(
    recorded(log, 'abcd').pipeThrough(new TransformStream()).pipeTo(failing),
    /full/,
  );
  await idle();
  const sink = new WritableStream({ abort(reason) { log.push(`abort ${reason}`); } });
  await assert.rejects(
    recorded(log, 'ab').pipeTo(sink, { signal: AbortSignal.abort('stop') }),
    /stop/,
  );
  assert.deepEqual(log.sort(), ['abort stop', 'cancel full', 'cancel stop']);
});

test('a writer is ready again when its queue has drained', async () => {
  const writer = new WritableStream({ write: () => idle() }, { highWaterMark: 2 }).getWriter();
  writer.write(1);
  writer.write(2);
  assert.equal(writer.desiredSize, 0);
  await writer.ready;
  assert.equal(writer.desiredSize, 1);
  writer.releaseLock();
  await assert.rejects(writer.closed, { code: 'ERR_INVALID_STATE' });
});

test('a view is filled with whole elements, across chunks, to the least asked for', async () => {
  const chunks = [[1], [0, 2], [0, 3, 0, 4]].map((bytes) => Uint8Array.from(bytes));
  const reader = recorded([], chunks, { type: 'bytes' }).getReader({ mode: 'byob' });
  const view = new Uint16Array(8);
  assert.deepEqual((await reader.read(view, { min: 2 })).value, Uint16Array.of(1, 2, 3));
  assert.equal(view.buffer.detached, true);
  assert.deepEqual((await reader.read(new Uint8Array(4))).value, Uint8Array.of(4));
});

test('both branches of a tee get every chunk, and cancel the source only together', async () => {
  const bytes = recorded([], [Uint8Array.of(1), Uint8Array.of(2)], { type: 'bytes' }).tee();
  const [first, second] = await Promise.all(bytes.map((branch) => Array.fromAsync(branch)));
  assert.deepEqual(first, [Uint8Array.of(1), Uint8Array.of(2)]);
  assert.deepEqual(second, first);
  assert.notEqual(first[0].buffer, second[0].buffer);
  const log = [];
  await Promise.all(recorded(log, 'abcd').tee().map((branch, index) => branch.cancel(index)));
  assert.deepEqual(log, ['cancel 0,1']);
});
