'use strict';

// What the page calls things.

/** @param {number} microseconds */
function duration(microseconds) {
  const ms = microseconds / 1000;
  if (ms >= 10_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms.toFixed(ms >= 100 ? 0 : ms >= 10 ? 1 : 2)} ms`;
}

/** @param {number} number */
const count = (number) => number.toLocaleString('en');

/** @param {Frame} [frame] */
function place(frame) {
  if (!frame?.script) return '';
  return `${frame.script.name.replace(/.*node_modules\//, '')}:${frame.line}`;
}

/**
 * Without its folder, unless only that tells it from others.
 * @param {Frame} [frame]
 */
function shortPlace(frame) {
  const parts = place(frame).split('/');
  return parts.slice(parts.at(-1).startsWith('index.') ? -2 : -1).join('/');
}

/** @param {Script} script */
function linesOf(script) {
  // These are the line endings that V8 counts.
  return script.lines ??= script.source?.split(/\r\n|[\n\r\u2028\u2029]/) ?? [];
}

const LONGEST_EXCERPT = 200;

/** @param {Frame} [frame] */
function lineAt(frame) {
  const line = frame?.script ? linesOf(frame.script)[frame.line - 1] : undefined;
  return (line ?? '').slice(0, LONGEST_EXCERPT).trim();
}

/**
 * The body of the arrow function that starts there, if it is a short expression.
 * @param {Frame} frame
 */
function arrowBody({ script, line, column }) {
  const text = linesOf(script)[line - 1]?.slice(column - 1, column + LONGEST_EXCERPT) ?? '';
  const body = /^(?:async\s*)?(?:\([^()]*\)|[\w$]+)\s*=>(.*)/.exec(text)?.[1];
  if (body === undefined) return '';
  let depth = 0;
  for (const { 0: token, index } of body.matchAll(/'[^']*'|"[^"]*"|`[^`]*`|[()[\]{},;]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth < 0 || (depth === 0 && ',;'.includes(token))) return body.slice(0, index).trim();
  }
  return depth === 0 ? body.trim() : '';
}

/**
 * An anonymous function goes by its body, or else by what it was given to.
 * @param {Wait | undefined} wait
 * @param {Run} [run]
 */
function nameOf(wait, run) {
  if (!run && wait.kind === 'promise') return lineAt(wait.scheduled.site) || 'a handler';
  const callee = run ? run.callee : wait.callee;
  const isResumed = run?.kind === 'await' && callee && run.name === (callee.name || '(anonymous)');
  if (isResumed) return `${callee.name || 'async'} from line ${callee.line}`;
  const inProgram = callee?.script && !callee.script.name.startsWith('node:');
  const name = run?.name ?? (inProgram && callee.name);
  if (name && name !== '(anonymous)' && name !== '(gyre)') return name;
  const body = inProgram && arrowBody(callee).replace(/^console\./, '');
  return body || (run ?? wait).request.replace(/ \/.*\//, ' \u2026/') || 'gyre';
}

/**
 * A handle goes by what it is, since its events may call anything.
 * @param {Wait} wait
 */
function waitName(wait) {
  return wait.repeats && wait.kind === 'I/O' ? wait.request : nameOf(wait, wait.runs[0]);
}

/** @param {Run} run */
const runName = (run) => nameOf(run.wait, run);

/** @param {Run} run For a tooltip. */
function describeRun(run) {
  const waited = run.wait ? `waited ${duration(run.waited)}, ` : '';
  return [
    `#${run.number} ${run.kind}: ${runName(run)}`,
    `${run.request} ${place(run.scheduled?.site)}`.trim(),
    run.work && `for ${run.work}`,
    `${waited}ran ${duration(run.end - run.start)}`,
  ].filter(Boolean).join('\n');
}

/** @param {Trace} trace */
function loopName({ program, pid }) {
  return `${program.replace(/.*node_modules\//, '')} (process ${pid})`;
}

module.exports = {
  duration, count, place, shortPlace, linesOf, lineAt, waitName, runName, describeRun, loopName,
};
