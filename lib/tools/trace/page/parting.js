'use strict';

// Finds where two runs of one program first differ.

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

module.exports = { findParting };
