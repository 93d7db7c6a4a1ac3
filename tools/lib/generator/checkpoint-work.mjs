// Statements whose work ends within one checkpoint, so that no clock can affect its order.

const REJECTS = { throwing: 'rejection' };

const AWAITED = [
  'null',
  'Promise.resolve()',
  '{ then(resolve) { resolve(); } }',
  '(async () => Promise.resolve())()',
  'new Promise((resolve) => process.nextTick(resolve))',
  'new Promise((resolve) => queueMicrotask(resolve))',
  'Promise.all([null, Promise.resolve().then()])',
  'Promise.race([new Promise(process.nextTick), Promise.resolve()])',
  'Promise.reject().catch(() => {})',
];

function tick(writer, scope) {
  // A fatal exception leaves no work behind, so it may come from any tick.
  const throwing = scope.ticksThrow || !writer.listens.exception ? 'exception' : undefined;
  const callback = writer.callback('tick', scope, { throwing });
  return `process.nextTick(${callback}${writer.extraArguments()});`;
}

function microtask(writer, scope) {
  return `queueMicrotask(${writer.callback('microtask', scope, { throwing: 'exception' })});`;
}

function promiseChain(writer, scope) {
  const links = Array.from({ length: writer.random.between(1, 3) }, () => {
    const method = writer.random.pick(['then', 'then', 'then', 'finally', 'catch']);
    return `.${method}(${writer.callback(method, scope, REJECTS)})`;
  });
  return `Promise.resolve()${links.join('')};`;
}

function asyncCall(writer, scope) {
  const first = [`await ${writer.random.pick(AWAITED)};`, `log('${writer.name('resumed')}');`];
  return `(${writer.callback('async', scope, { ...REJECTS, awaits: true }, first)})();`;
}

function awaitValue(writer) {
  return `await ${writer.random.pick(AWAITED)};\nlog('${writer.name('resumed')}');`;
}

function forAwait(writer) {
  return `for await (const item of [1, Promise.resolve(2)]) log('${writer.name('item')}', item);`;
}

function rejection(writer, scope) {
  if (!writer.claimFailure('rejection')) return microtask(writer, scope);
  const name = writer.name('rejection');
  const statement = `rejected.${name} = Promise.reject(${writer.error(scope)});`;
  writer.rejections.push(name);
  return statement;
}

/** Depending on where it lands, this comes before the report, after it, or not at all. */
function catchRejection(writer, scope) {
  const name = writer.random.pick(writer.rejections.slice(-3));
  return `rejected.${name}?.catch(${writer.callback('caught', scope, REJECTS)});`;
}

function setStatus(writer) {
  const code = writer.random.between(2, 6);
  return writer.claimEnding() ? `process.exit(${code});` : `process.exitCode = ${code};`;
}

export const CHECKPOINT_WORK = [
  { weight: 12, write: tick },
  { weight: 8, write: microtask },
  { weight: 6, write: promiseChain },
  { weight: 6, write: asyncCall },
  { weight: 3, write: (writer) => `log('${writer.name('sync')}');` },
  { weight: 1, write: setStatus },
  { weight: 14, write: awaitValue, allowed: (_, scope) => scope.awaits === true },
  { weight: 2, write: forAwait, allowed: (_, scope) => scope.awaits === true },
  { weight: 4, write: rejection, allowed: (_, scope) => scope.failures },
  { weight: 3, write: catchRejection, allowed: (writer) => writer.rejections.length > 0 },
];
