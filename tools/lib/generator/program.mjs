// Makes a scheduling program from a seed. It has one legal output under docs/scheduling.md,
// whose rule numbers the comments in this folder cite.
import { CHECKPOINT_WORK } from './checkpoint-work.mjs';
import { LOOP_WORK } from './loop-work.mjs';
import { Random } from './random.mjs';
import { beforeExitStage, entryStage } from './stages.mjs';
import { Writer, braces } from './writer.mjs';

const HELPERS = `\
const log = (...values) => console.log(values.map((value) => value?.message ?? value).join(' '));
const failure = (message, react) => Object.assign(new Error(message), { react });
const handles = {};
const rejected = {};
const seen = new Set();
const firstTime = (name) => !seen.has(name) && seen.add(name);
const unrefd = [];
const unref = (handle) => {
  if (handle) unrefd.push(handle.unref());
  return handle;
};
const clearUnrefd = () => {
  for (const handle of unrefd.splice(0)) (handle.refresh ? clearTimeout : clearImmediate)(handle);
};
// Blocks until a timer of this duration is overdue, even on a coarse clock of whole milliseconds.
const outwait = (ms) => {
  const end = performance.now() + ms + 2;
  while (performance.now() < end);
};
process.on('uncaughtExceptionMonitor', (error, origin) => log('monitor', error, origin));
process.on('rejectionHandled', (promise) => {
  log('rejectionHandled', Object.keys(rejected).find((name) => rejected[name] === promise));
});`;

function listener(event, parameter, statement) {
  const body = braces([`log('${event}', ${parameter});`, statement]);
  return `process.on('${event}', (${parameter}) => ${body});`;
}

function failureListener(event) {
  return listener(event, 'error', 'error.react?.();');
}

export function programKind(seed) {
  return seed % 2 === 0 ? 'module' : 'commonjs';
}

/** Returns {source, extension}. */
export function generateProgram(seed) {
  const random = new Random(seed);
  const isModule = programKind(seed) === 'module';
  const extension = isModule ? '.mjs' : '.cjs';
  const listens = { exception: random.chance(0.7), rejection: random.chance(0.7) };
  const writer = new Writer(random, [...CHECKPOINT_WORK, ...LOOP_WORK], listens);

  const stageCount = random.between(1, 3);
  const [entry, ...later] = Array.from({ length: stageCount }, (_, index) => {
    writer.startStage(index === stageCount - 1 && random.chance(0.6));
    return index === 0 ? entryStage(writer, isModule) : beforeExitStage(writer);
  });
  writer.startStage(false);
  const onExit = writer.callback('exit', { depth: 0, loop: false, failures: false });

  const source = [
    `// Scheduling program of seed ${seed}. Save it with the extension ${extension}.`,
    HELPERS,
    ...(listens.exception ? [failureListener('uncaughtException')] : []),
    ...(listens.rejection ? [failureListener('unhandledRejection')] : []),
    'const stages = [];',
    ...later.map((stage) => `stages.push(() => ${braces(stage)});`),
    listener('beforeExit', 'code', 'stages.shift()?.();'),
    `process.on('exit', ${onExit});`,
    '',
    "log('entry');",
    ...entry,
    '',
  ].join('\n');
  return { source, extension };
}
