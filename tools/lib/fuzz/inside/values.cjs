// The arguments. A maker is `{label, make(scene)}`, and gives a fresh value each time.
// The scene is the call being made: see calls.cjs.
'use strict';

const { descriptor, ports } = require('./fixtures.cjs');
const { below, chance, pick } = require('./random.cjs');
const { tameSignal } = require('./restraints.cjs');
const { disown, keep, keptObject } = require('./targets.cjs');

/** A hostile value answers this often and then only throws, so that no loop over it is endless. */
const PATIENCE = 40;
const DEEPEST_NESTING = 3;
const GZIPPED = require('node:zlib').gzipSync('text'.repeat(9000));
const SERIALIZED = require('node:v8').serialize([Buffer.from('a'), new ArrayBuffer(1)]);

function constant(value) {
  const text = typeof value === 'string' ? JSON.stringify(value.slice(0, 24)) : String(value);
  return { label: text, make: () => value };
}

function named(makers) {
  return Object.entries(makers).map(([label, make]) => ({ label, make }));
}

function nested(scene, makers = anyGroup()) {
  if (scene.nesting >= DEEPEST_NESTING) return undefined;
  scene.nesting++;
  const value = make(pick(makers), scene);
  scene.nesting--;
  return value;
}

/** A function that may do mischief before it gives `answer()`. */
function hostile(scene, answer) {
  let patience = PATIENCE;
  return disown(function (...args) {
    if (patience-- <= 0) throw new Error('out of patience');
    scene.mischief();
    return answer(...args);
  });
}

/** Bytes that mischief may later detach or resize. */
function memory(scene, size, options) {
  const buffer = new ArrayBuffer(size, options);
  new Uint8Array(buffer).fill(0x61 + below(26));
  scene.memories.push(buffer);
  return buffer;
}

const resizable = (scene) => memory(scene, pick([16, 8192, 70000]), { maxByteLength: 1 << 17 });

function spoiled(view, spoil) {
  spoil(view.buffer);
  return view;
}

/** One or two of its sizes are untrue. */
function lyingView(scene) {
  const view = Buffer.from(memory(scene, 32));
  const size = pick([-1, 0, 48, 70000]);
  for (const key of pick([['length', 'byteLength'], ['length'], ['byteLength'], ['byteOffset']])) {
    const lie = chance(50) ? { value: size } : { get: hostile(scene, () => size) };
    Object.defineProperty(view, key, lie);
  }
  return view;
}

const small = [0, 0, 1, 1, 2, 3, 4, 8, 9, 16, 64, 200, 0o644].map(constant);
const numbers = [
  -1, -0, 0.5, 255, 65535, 65536, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32,
  2 ** 53 - 1, 2 ** 53, 1e300, NaN, Infinity, -Infinity,
].map(constant);
const booleans = [true, false].map(constant);
const oddities = [undefined, undefined, null, true, false, Symbol('fuzz')].map(constant);
const paths = [
  'file', 'file', 'folder', 'folder/inner', 'link', 'loop', 'new', 'new/deeper', './script.js',
  './module.mjs', '.', '/dev/full', '/dev/null', '**',
].map(constant);
const encodings = ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'buffer'].map(constant);
const digests = ['sha256', 'md5', 'shake128'].map(constant);
const programs = ['true', 'script.js'].map(constant);
const bigints = [0n, -1n, 2n ** 63n - 1n, 2n ** 64n].map(constant);
const hosts = ['localhost', '127.0.0.1', '::1'].map(constant);
const words = [
  '', 'r+', 'w', 'a', 'gzip', 'shift_jis', 'GET', 'SIGTERM', 'pipe',
  'data', 'error', 'close', 'end', 'message', 'readable', 'connection', 'request', 'newListener',
  'node:os', '__proto__', 'text/plain; a=b', '%s %o %j', '(x) => x', 'export default 1', 'a\0b',
  'a\r\nb', '\ud800', 'é😀', 'x'.repeat(70000),
].map(constant);
const addresses = named({
  'http URL': () => `http://localhost:${ports.http}/path?a=b`,
  'https URL': () => `https://localhost:${ports.https}/`,
  'ws URL': () => `ws://localhost:${ports.http}/`,
  'file URL': () => new URL('file:///tmp/work/file'),
  'port': () => pick(Object.values(ports)),
});

const bytes = named({
  'Buffer': (scene) => Buffer.from(memory(scene, pick([0, 1, 3, 16, 64, 4096, 70000]))),
  'gzip data': () => Buffer.from(GZIPPED),
  'serialized data': () => Buffer.from(SERIALIZED),
  'pooled Buffer': () => Buffer.from('file'),
  'ArrayBuffer': (scene) => memory(scene, 16),
  'Float64Array': (scene) => new Float64Array(memory(scene, 64), 8, 4),
  'DataView': (scene) => new DataView(memory(scene, 16), 3),
  'shared bytes': () => new Uint8Array(new SharedArrayBuffer(16, { maxByteLength: 64 })),
  'resizable ArrayBuffer': resizable,
  'resizable Buffer': (scene) => Buffer.from(resizable(scene)),
  'resizable window': (scene) => Buffer.from(resizable(scene), 8, 8),
  'detached Buffer': (scene) => spoiled(Buffer.from(memory(scene, 16)), (each) => each.transfer()),
  'detached ArrayBuffer': (scene) =>
    spoiled({ buffer: memory(scene, 16) }, (each) => each.transfer()).buffer,
  'shrunk DataView': (scene) =>
    spoiled(new DataView(resizable(scene), 8, 8), (each) => each.resize(0)),
  'lying Buffer': lyingView,
  'Buffer that lies about its memory': (scene) =>
    Object.defineProperty(lyingView(scene), 'buffer', { value: memory(scene, 1) }),
});

const callbacks = named({
  'quiet callback': () => (...args) => args.forEach((arg) => keep(arg)),
  'hostile callback': (scene) => hostile(scene, (...args) => {
    args.forEach((arg) => keep(arg));
    // Streams and hooks hand over a function, to be called once and with care.
    const next = args.findLast((arg) => typeof arg === 'function');
    for (let count = below(3); next && count > 0; count--) next(chance(70) ? null : nested(scene));
    return nested(scene);
  }),
  'async callback': (scene) => {
    const body = hostile(scene, () => nested(scene));
    return async () => body(await null);
  },
});

/** The makers that suit an option, going by its name. */
const OPTION_MAKERS = [
  [/^(host|hostname|address|localAddress|servername)$/, () => hosts],
  [/port$/i, () => addresses],
  [/encoding$/i, () => encodings],
  [/path$|^(cwd|dest|filename)$/i, () => paths],
  [/^(key|cert|ca|buffer|dictionary|cachedData|input|body)$/, () => bytes],
  [/^signal$/, () => signals],
  [
    /^(on[A-Z].*|read|write|transform|flush|final|destroy|pull|start|filter|lookup)$/,
    () => callbacks,
  ],
];
const signals = named({
  'signal': () => {
    const controller = new AbortController();
    keep(controller);
    return controller.signal;
  },
  'aborted signal': () => AbortSignal.abort(),
});

function optionValue(scene, key) {
  // Any other number could be one of the runtime's own descriptors.
  if (key === 'fd') return descriptor();
  if (key === 'stdio') return [0, 1, 2, 3].map(() => pick(['pipe', 'ignore', 'ipc', descriptor()]));
  if (key === 'length') return pick([0, 3, -1, NaN]);
  const suited = OPTION_MAKERS.find(([pattern]) => pattern.test(key))?.[1]();
  const value = nested(scene, chance(80) ? suited ?? pick([booleans, small]) : anyGroup());
  return key === 'killSignal' ? tameSignal(value) : value;
}

/** Options of any name: each is decided when the callee first asks for it. */
function options(scene, percentSet, fickle) {
  const decided = new Map();
  const decide = (key) => {
    if (typeof key !== 'string' || key === 'then') return undefined;
    scene.optionNames.add(key);
    if (fickle || !decided.has(key)) {
      decided.set(key, chance(percentSet) ? optionValue(scene, key) : undefined);
    }
    return decided.get(key);
  };
  const get = (_, key) => decide(key);
  return new Proxy({}, {
    get: fickle ? hostile(scene, get) : get,
    has: (_, key) => decide(key) !== undefined,
    ownKeys: () => [...scene.optionNames].filter((key) => decide(key) !== undefined),
    getOwnPropertyDescriptor: (_, key) =>
      ({ value: decide(key), writable: true, enumerable: true, configurable: true }),
  });
}

function trapped(scene, target) {
  const traps = Object.getOwnPropertyNames(Reflect).map((trap) => [
    trap,
    hostile(scene, Reflect[trap]),
  ]);
  return new Proxy(target, Object.fromEntries(traps));
}

function withGetters(scene, object, keys) {
  for (const key of keys) {
    const get = hostile(scene, () => optionValue(scene, String(key)));
    Object.defineProperty(object, key, { get, enumerable: true, configurable: true });
  }
  return object;
}

const settings = named({
  '{}': () => ({}),
  'few options': (scene) => options(scene, 15, false),
  'many options': (scene) => options(scene, 50, false),
  'fickle options': (scene) => options(scene, 30, true),
  'getters': (scene) =>
    withGetters(
      scene,
      {},
      [...scene.optionNames, 'a'].filter(() => chance(30)),
    ),
});

const lists = named({
  '[]': () => [],
  'array': (scene) => [nested(scene), nested(scene)],
  'array of bytes': (scene) => [nested(scene, bytes), nested(scene, bytes), nested(scene, bytes)],
  'array of words': (scene) => [nested(scene, words), nested(scene, words)],
  'array of objects': () => [keptObject(), keptObject()],
  'array with a getter': (scene) =>
    Object.defineProperty([nested(scene, bytes)], 1, {
      get: hostile(scene, () => nested(scene, bytes)),
    }),
  'proxied array': (scene) => trapped(scene, [nested(scene, bytes), nested(scene)]),
  'iterator': (scene) =>
    [nested(scene), nested(scene, bytes)].values().map(hostile(scene, (item) => item)),
  'async iterator': (scene) =>
    (async function* (...items) {
      yield* items;
    })(nested(scene, bytes), nested(scene)),
});

/** These run code between a check and the use of what was checked. */
const coercibles = named({
  'coercible': (scene) => ({
    [Symbol.toPrimitive]: hostile(scene, () => nested(scene, pick([small, numbers, words, paths]))),
  }),
});

const objects = named({
  'proxy': (scene) => trapped(scene, keptObject() ?? {}),
  'proxied function': (scene) => trapped(scene, function () {}),
  'revoked proxy': () => {
    const { proxy, revoke } = Proxy.revocable(() => {}, {});
    revoke();
    return proxy;
  },
  'impostor': () => Object.create(Object.getPrototypeOf(keptObject() ?? {})),
  'bare object': () => Object.freeze(Object.create(null)),
  'cycle': () => {
    const object = { list: [] };
    object.list.push(object);
    return object;
  },
  'deep array': () => Array.from({ length: 20000 }).reduce((inner) => [inner], []),
  'error': (scene) => withGetters(scene, new Error('fuzz'), [pick(['stack', 'message', 'cause'])]),
  'thenable': (scene) => ({ then: nested(scene, callbacks) }),
  'promise': (scene) => Promise.resolve(nested(scene, words)),
  'Map': (scene) => new Map([[nested(scene), nested(scene)]]),
  'Date': () => new Date(pick([0, NaN, 8.64e15])),
  'RegExp': () => /./gy,
});

const results = named({ 'earlier result': () => keptObject() });

const GROUPS = [
  small, small, numbers, oddities, paths, words, words, encodings, hosts, addresses, bytes, bytes,
  callbacks, callbacks, settings, settings, lists, objects, objects, results, results, signals,
  bigints, digests, programs, coercibles,
];

function anyGroup() {
  return pick(GROUPS);
}

/** The first that matches a complaint says what was wanted. */
const WANTED = [
  [/function/i, [callbacks]],
  [/"(\w*path|src|dest|prefix|target)"/i, [paths]],
  [/digest|algorithm|hmac/i, [digests]],
  [/"(file|command)"/, [programs]],
  [/encoding/i, [encodings]],
  [/address|host/i, [hosts]],
  [/number|integer|out of range|mode/, [small]],
  [/BigInt/, [bigints]],
  [/Array\b(?<!Typed.*|Uint8.*)|\[\]|iterable/, [lists]],
  [/Buffer|TypedArray|Uint8Array/, [bytes]],
  [/string/, [words, paths]],
  [/boolean/, [booleans]],
  [/type object/i, [settings]],
  [/instance of/, [results]],
];

/** A maker, likely to be of the kind that `complaint` asks for. */
function chooseMaker(complaint = '') {
  const wanted = WANTED.find(([pattern]) => pattern.test(complaint))?.[1];
  return pick(wanted && chance(90) ? pick(wanted) : anyGroup());
}

function make(maker, scene) {
  const value = maker.make(scene);
  return results.includes(maker) ? value : disown(value);
}

const makeBytes = (scene) => make(pick(bytes), scene);

module.exports = { chooseMaker, make, makeBytes };
