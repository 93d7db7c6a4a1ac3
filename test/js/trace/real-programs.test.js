'use strict';

// Names and causes where frameworks, sockets, source maps and other processes are involved.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { callbacksIn, callbacksOf, program } = require('./fixture.js');

const PACKAGES = {
  'node_modules/router/index.js': `module.exports = (...layers) => function app(request, response) {
    (function next(index) { layers[index](request, response, () => next(index + 1)); })(0);
  };`,
  'node_modules/driver/index.js': `module.exports = (port) => {
    const waiting = [];
    const socket = require('net').connect(port, '127.0.0.1').on('data', () => waiting.shift()());
    setImmediate(function housekeeping() {});
    return {
      ready: require('events').once(socket, 'connect'),
      query() {
        return new Promise((resolve) => process.nextTick(() => {
          waiting.push(resolve);
          socket.write('?');
        }));
      },
      end: () => socket.end(),
    };
  };`,
};

function traceWith(files, lines, ...flags) {
  const traced = program(lines, 'main.js', files);
  const { status, stderr } = traced.run('--trace-loop=t.json', ...flags);
  assert.equal(status, 0, stderr);
  return callbacksIn(traced.events());
}

const named = (callbacks, wanted) => callbacks.find(({ name }) => name === wanted) ??
  assert.fail(`no ${wanted} among ${callbacks.map(({ name }) => name).join(', ')}`);

for (const [client, get] of Object.entries({
  fetch: 'async (url) => (await fetch(url)).text()',
  http: "(url) => new Promise((done) => http.get(url, (reply) => reply.resume().on('end', done)))",
})) {
  test(`a request from ${client} is named by its path and handler, and so is its reply`, () => {
    const callbacks = traceWith(PACKAGES, [
      "const http = require('http');",
      "const app = require('router')(function log(q, s, next) { console.log(); next(); },",
      '  function route(q, s) { setImmediate(function later() { s.end(); }); });',
      `const get = ${get};`,
      "const server = http.createServer(app).listen(0, '127.0.0.1', async () => {",
      '  const origin = `http://127.0.0.1:${server.address().port}`;',
      "  for (const path of ['/a', '/b?secret']) await get(origin + path);",
      '  process.exit();',
      '});',
    ]);
    const [first, second] = ['/a', '/b'].map((path) => named(callbacks, `GET ${path}: route`));
    assert.deepEqual(callbacks.filter(({ name }) => name === 'later').map(({ work }) => work),
      ['GET /a', 'GET /b']);
    assert.ok(second.cause > first.id);
    const reply = callbacks.find(({ request }) => request === 'reply to GET /b');
    assert.equal(reply.scheduledAt, 'main.js:4');
    assert.partialDeepStrictEqual(callbacks.find(({ id }) => id === reply.cause),
      { name: 'later', work: 'GET /b' });
  });
}

const QUERIES = [
  "const server = require('net').createServer((peer) => peer.pipe(peer)).listen(0, async () => {",
  "  const database = require('driver')(server.address().port); await database.ready;",
  '  await database.query();',
  '  await database.query();',
  '  database.end();',
  '  server.close();',
  '});',
];

test("a reply on a driver's socket belongs to the user's call that asked for it", () => {
  const replies =
    traceWith(PACKAGES, QUERIES).filter(({ request }) => request?.startsWith('reply'));
  assert.deepEqual(replies.map(({ request, scheduledAt }) => `${request} at ${scheduledAt}`),
    ['reply to driver.query at main.js:3', 'reply to driver.query at main.js:4']);
});

test('--trace-own-code leaves out what only a package does', () => {
  named(traceWith(PACKAGES, QUERIES), 'housekeeping');
  const own = traceWith(PACKAGES, QUERIES, '--trace-own-code');
  assert.doesNotMatch(JSON.stringify(own), /housekeeping|node_modules/);
  assert.equal(own.filter(({ request }) => request === 'reply to driver.query').length, 2);
});

test('callbacks carry the title of their test', () => {
  const callbacks = callbacksOf([
    "const { test } = require('node:test');",
    'const pause = () => new Promise((resolve) => setTimeout(function woken() { resolve(); }));',
    "test('it\\'s first', pause);",
    "test('the second', async () => {",
    '  await pause();',
    '});',
    'test("the third", () => pause());',
  ]);
  assert.deepEqual(callbacks.filter(({ name }) => name === 'woken').map(({ work }) => work),
    [undefined, 'the second', 'the third']);
});

test('a finally handler and a rejection handler are named for themselves', () => {
  const callbacks = callbacksOf([
    'Promise.resolve().finally(function last() { console.log(); });',
    'Promise.resolve().finally(() => {});',
    'Promise.reject().then(function success() {}, function failure() {});',
  ]);
  assert.deepEqual(callbacks.slice(1, 4).map(({ name }) => name),
    ['last', '(finally handler)', 'failure']);
});

for (const [way, statement] of Object.entries({
  timer: 'setTimeout(() => {', microtask: 'queueMicrotask(() => {',
    promise: 'Promise.resolve().then(() => {',
})) {
  test(`an uncaught error in a ${way} is placed at the line that threw it`, () => {
    const traced = program([statement, '  null.y;', '});']);
    traced.run('--trace-loop=t.json');
    const [{ name, args }, ...others] = traced.events().filter(({ cat }) => cat === 'throw');
    assert.match(name, /^TypeError: Cannot read/);
    assert.deepEqual([args.thrownAt, others], ['main.js:2', []]);
  });
}

// The generated lines 1 and 2 come from lines 11 and 21.
const MAP = JSON.stringify({ version: 3, sources: ['src/app.ts'], mappings: 'AAUA;AAUA' });
const URLS = { inline: `data:application/json;base64,${btoa(MAP)}`, outside: 'a%20b.map' };
for (const [kind, url] of Object.entries(URLS)) {
  test(`an ${kind} source map applies to the trace and to --why-alive`, () => {
    const mapped = program([
      'setTimeout(function beat() {}, 5000);',
      'setImmediate(function stop() { process.kill(process.pid); });',
      `//# sourceMappingURL=${url}`,
    ], 'main.js', { 'a b.map': `\ufeff${MAP}` });
    const { stderr } = mapped.run('--trace-loop', '--why-alive');
    assert.match(stderr, /for beat .*\n {4}at src\/app.ts:11\n/);
    assert.match(stderr, /setImmediate at src\/app.ts:21/);
  });
}

test('a damaged source map leaves the lines of the script', () => {
  const url = `data:,${encodeURIComponent(MAP.replace('AAUA;', 'AUUA;'))}`;
  const [, immediate] = callbacksOf(['setImmediate(() => {});', `//# sourceMappingURL=${url}`]);
  assert.equal(immediate.scheduledAt, 'main.js:1');
});

test('under virtual time, each end of a flow lies in its own callback and no other', () => {
  const traced = program([
    "const { stat } = require('fs');",
    "setImmediate(() => process.nextTick(() => stat('.', () => setTimeout(() => {}))));",
  ]);
  traced.run('--trace-loop=t.json', '--virtual-time');
  const events = traced.events();
  const around = ({ ts, tid }) => events.filter((slice) => slice.args?.id && slice.tid === tid &&
    slice.ts <= ts && ts < slice.ts + slice.dur).map(({ args }) => args.id);
  const ends = events.filter(({ cat, ph }) => cat === 'cause' && ph !== 't').map(around);
  assert.deepEqual(ends, [[1], [2], [2], [3], [3], [4], [4], [5]]);
});

test('--trace-on-signal traces from one SIGUSR2 to the next', async () => {
  const traced = program([
    "process.stdin.on('data', (word) => Promise.resolve()",
    '  .then({ [word]() { console.log(`${word}`); } }[word]));',
    "console.log('up');",
  ]);
  const running = traced.start('--trace-loop', '--trace-on-signal');
  await running.until('stdout', /up/);
  for (const [word, state] of [['before', 'started'], ['during', 'stopped'], ['after']]) {
    running.child.stdin.write(word);
    await running.until('stdout', new RegExp(word));
    if (state) running.child.kill('SIGUSR2');
    if (state) await running.until('stderr', new RegExp(`the trace has ${state}`));
  }
  await running.kill('SIGTERM');
  assert.deepEqual(running.text.stderr.match(/(?<=promise +)\w+/g), ['during']);
});
