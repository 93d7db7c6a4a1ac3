// Statements with timers and immediates that may nest freely and still have one legal order.
//
// Whatever starts a timer then blocks until that timer is overdue, and timers started together
// have rising durations. Every timer is therefore due in the next pass (O1), and deadlines are in
// the order that the timers were started (O2), wherever the thread stalls.

const THROWS = { throwing: 'exception' };

/** Ways to write a delay of 1, 2 and 3 ms (S11). */
const SPELLINGS = [['0', '1', 'undefined', '1.9'], ['2', "'2'", '2.5'], ['3']];

export function risingDurations(random, count) {
  return Array.from({ length: count }, () => random.between(1, SPELLINGS.length)).sort();
}

export function spellDelay(random, duration) {
  return random.pick(SPELLINGS[duration - 1]);
}

export function immediate(writer, scope, changes) {
  return `setImmediate(${writer.callback('immediate', scope, changes)}${writer.extraArguments()})`;
}

export function timeout(writer, scope, duration, changes, first) {
  const callback = writer.callback('timeout', scope, changes, first);
  const delay = spellDelay(writer.random, duration);
  return `setTimeout(${callback}, ${delay}${writer.extraArguments()})`;
}

function sometimesUnref(writer, call) {
  return writer.random.chance(0.12) ? `unref(${call})` : call;
}

// The members of a group are named before any is written, so that one can act on a later one.

function immediateGroup(writer, scope) {
  const names = Array.from({ length: writer.random.between(1, 3) }, () => writer.name('handle'));
  writer.immediates.push(...names);
  return names
    .map((name) => `handles.${name} = ${sometimesUnref(writer, immediate(writer, scope, THROWS))};`)
    .join('\n');
}

function timerGroup(writer, scope) {
  const timers = risingDurations(writer.random, writer.random.between(1, 3))
    .map((duration) => ({ name: writer.name('handle'), duration }));
  writer.timers.push(...timers);
  const starts = timers.map(({ name, duration }) => (
    `handles.${name} = ${sometimesUnref(writer, timeout(writer, scope, duration, THROWS))};`
  ));
  return [...starts, `outwait(${timers.at(-1).duration});`].join('\n');
}

function interval(writer, scope) {
  const name = writer.name('handle');
  const duration = writer.random.between(1, 2);
  writer.timers.push({ name, duration });
  const callback = writer.callback('interval', scope, { ...THROWS, repeats: true }, [
    // The next period began just before this call (S16).
    `outwait(${duration});`,
    `if (++runs === ${writer.random.between(2, 3)}) clearInterval(interval);`,
  ]);
  return [
    '{',
    `let runs = 0;\nconst interval = setInterval(${callback}, ${duration});`.replace(/^/gm, '  '),
    `  handles.${name} = ${sometimesUnref(writer, 'interval')};`,
    `  outwait(${duration});`,
    '}',
  ].join('\n');
}

/** A handled throw in a tick has one outcome when another callback of its batch follows (S27). */
function throwBetweenCallbacks(writer, scope) {
  const first = [`process.nextTick(() => { throw failure('${writer.name('error')}'); });`];
  if (writer.random.chance(0.5)) {
    const thrower = `setImmediate(${writer.callback('immediate', scope, {}, first)});`;
    return `${thrower}\n${immediate(writer, scope, THROWS)};`;
  }
  const thrower = timeout(writer, scope, 1, {}, first);
  return `${thrower};\n${timeout(writer, scope, 1, THROWS)};\noutwait(1);`;
}

function awaitLoop(writer) {
  const start = writer.random.pick(['setImmediate(resolve);', 'setTimeout(resolve); outwait(1);']);
  return `await new Promise((resolve) => { ${start} });\nlog('${writer.name('resumed')}');`;
}

function pickRecent(writer, handles) {
  return writer.random.pick(handles.slice(-4));
}

function clearTimer(writer) {
  const handle = `handles.${pickRecent(writer, writer.timers).name}`;
  const clear = writer.random.pick(['clearTimeout', 'clearTimeout', 'clearInterval']);
  return `${clear}(${writer.random.pick([handle, handle, `Number(${handle})`])});`;
}

/** Only once, since a timer that revives itself would never stop. */
function refreshTimer(writer) {
  const { name, duration } = pickRecent(writer, writer.timers);
  const once = `firstTime('${writer.name('refresh')}')`;
  return `if (${once}) { handles.${name}?.refresh(); outwait(${duration}); }`;
}

function dropImmediate(writer) {
  return `clearImmediate(handles.${pickRecent(writer, writer.immediates)});`;
}

function changeRef(writer) {
  const timers = writer.timers.slice(-2).map(({ name }) => name);
  const names = [...timers, ...writer.immediates.slice(-2)];
  const handle = `handles.${writer.random.pick(names)}`;
  return writer.random.pick([`unref(${handle});`, `${handle}?.ref();`]);
}

const hasTimers = (writer) => writer.timers.length > 0;
const hasImmediates = (writer) => writer.immediates.length > 0;

export const LOOP_WORK = [
  { weight: 12, write: immediateGroup },
  { weight: 10, write: timerGroup },
  { weight: 3, write: interval, allowed: (_, scope) => !scope.repeats },
  { weight: 2, write: throwBetweenCallbacks, allowed: (writer) => writer.listens.exception },
  { weight: 10, write: awaitLoop, allowed: (_, scope) => scope.awaits === true },
  { weight: 4, write: clearTimer, allowed: hasTimers },
  { weight: 4, write: refreshTimer, allowed: hasTimers },
  { weight: 4, write: dropImmediate, allowed: (w, scope) => hasImmediates(w) && !scope.inListener },
  { weight: 3, write: changeRef, allowed: (writer) => hasTimers(writer) || hasImmediates(writer) },
].map(({ allowed = () => true, ...statement }) => (
  { ...statement, allowed: (writer, scope) => scope.loop && allowed(writer, scope) }
));
