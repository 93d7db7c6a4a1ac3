'use strict';

// Matches two runs of one program, and finds where they first differ.

const { place } = require('./names.js');

/**
 * Paths are left out of a request, because each run has a temporary folder of its own.
 * @param {Run} run
 */
function identity({ kind, name, request, wait, queued }) {
  const operation = kind === 'I/O' && !wait?.repeats ? request.split(' ', 1)[0] : request;
  return [kind, name, operation, place(wait?.scheduled.site), queued.cause].join('\n');
}

/**
 * @template T
 * @param {T[]} ours
 * @param {T[]} theirs
 * @param {(item: T) => string} key
 */
function firstDifference(ours, theirs, key) {
  const index = ours.findIndex((item, i) => i >= theirs.length || key(item) !== key(theirs[i]));
  if (index !== -1) return index;
  return ours.length < theirs.length ? ours.length : undefined;
}

/**
 * The index of the first callback that differs or, if none does, that prints something different.
 * @param {Trace} left
 * @param {Trace} right
 */
function findParting(left, right) {
  const run = firstDifference(left.runs, right.runs, identity);
  if (run !== undefined) return run;
  const output = firstDifference(left.outputs, right.outputs, ({ text }) => text);
  if (output === undefined) return undefined;
  const causes = [left, right].map(({ outputs }) => outputs[output]?.moment.cause ?? Infinity);
  return left.byNumber[Math.min(...causes)]?.index;
}

/**
 * @param {Trace[][]} runs Each run's loops.
 * @returns {Trace[][]} For each loop that all the runs have, its trace in each.
 */
function pairLoops([first, ...others]) {
  // A name may hold a process id, or the run's temporary folder.
  const nameOf = (/** @type {Trace} */ { program }) => program.replace(/gyre-\w{6}|\d{3,}/g, '');
  const unpaired = others.map((loops) => Map.groupBy(loops, nameOf));
  const pairs = first
    .map((loop) => [loop, ...unpaired.map((run) => run.get(nameOf(loop))?.shift())])
    .filter((traces) => traces.every(Boolean));
  return pairs.length > 0 ? pairs : [[first[0], ...others.map((loops) => loops[0])]];
}

module.exports = { findParting, pairLoops };
