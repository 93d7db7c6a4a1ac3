// A stage is all that happens between an empty loop and the next: from the entry or a beforeExit.
import { immediate, risingDurations, spellDelay, timeout } from './loop-work.mjs';
import { braces } from './writer.mjs';

const FREE = { depth: 0, loop: true, failures: true };
const QUIET = { depth: 0, loop: false, failures: true };

/** Everything, nested freely. */
function freeStage(writer, top) {
  return writer.body({ ...FREE, ...top }, writer.random.between(4, 8));
}

/** With nothing else on the loop, it cannot matter which checkpoint collects leftovers (O7). */
function throwingTicksStage(writer, top) {
  return writer.body({ ...QUIET, ...top, ticksThrow: true }, writer.random.between(4, 8));
}

/** An immediate made in a timer's callback precedes every timer made there, due or not (S24). */
function leadingImmediate(writer) {
  return `${immediate(writer, QUIET)};`;
}

function lastRung(writer, duration) {
  if (writer.random.chance(0.6)) {
    // An earlier rung may or may not have left an empty immediate (S26) to keep the loop alive.
    return timeout(writer, FREE, duration, { throwing: 'exception' }, [leadingImmediate(writer)]);
  }
  const first = [leadingImmediate(writer), 'if (++runs === 3) clearInterval(last);'];
  const callback = writer.callback('interval', QUIET, {}, first);
  return `setInterval(${callback}, ${spellDelay(writer.random, duration)})`;
}

/**
 * Timers that the loop really sleeps for. Their durations rise and all but the last keep off the
 * loop, so their order is the same however they are split between passes (O2).
 */
function ladderStage(writer, top) {
  const { random } = writer;
  const durations = risingDurations(random, random.between(3, 6));
  const lastDuration = durations.pop();
  const names = durations.map(() => writer.name('rung'));
  const rungs = durations.map((duration, i) => {
    const clears = names.slice(i).map((name) => `clearTimeout(${name});`);
    const first = random.chance(0.4) ? [random.pick([...clears, 'last.refresh();'])] : [];
    const unref = random.chance(0.2) ? '.unref()' : '';
    return `const ${names[i]} = ${timeout(writer, QUIET, duration, {}, first)}${unref};`;
  });
  return [
    ...rungs,
    'let runs = 0;',
    `const last = ${lastRung(writer, lastDuration)};`,
    ...(top.inTimer ? [leadingImmediate(writer)] : []),
    ...writer.body(QUIET),
  ];
}

const STAGES = [
  { weight: 6, write: freeStage },
  { weight: 3, write: ladderStage, needsEmptyLoop: true },
  { weight: 1, write: throwingTicksStage, needsEmptyLoop: true },
];

export function entryStage(writer, isModule) {
  const { write } = writer.random.pickWeighted(STAGES);
  return write(writer, { throwing: 'exception', awaits: isModule });
}

export function beforeExitStage(writer) {
  const { write, needsEmptyLoop } = writer.random.pickWeighted(STAGES);
  if (!needsEmptyLoop) return write(writer, {});
  // Clearing an unref'd timer leaves its list and deadline behind (S14), until a pass has run.
  return ['clearUnrefd();', `setTimeout(() => ${braces(write(writer, { inTimer: true }))});`];
}
