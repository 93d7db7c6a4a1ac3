'use strict';

// What a finished search says. It claims no more than was run.

const { describeSleepsLeftAlone, describeSymptom, explain, partingOf, withSite } =
  require('./explain.js');
const { withoutTimings } = require('./symptom.js');

const MOST_NOTES = 8;
const MEBIBYTE = 2 ** 20;

/** @typedef {import('./search.js').Search} Search */

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {Search} search */
function describeUnsteadiness({ baseline, unsteady }) {
  const index = partingOf(baseline, unsteady);
  const [first, second] = [baseline, unsteady].map(({ events }) => (
    events[index] ? withSite(events[index].label, events[index].site) : 'the end'));
  const isSameOrder = index === baseline.events.length && index === unsteady.events.length;
  if (isSameOrder && withoutTimings(baseline.stdout) === withoutTimings(unsteady.stdout)) return [];
  const how = isSameOrder ? 'in their output' : `at ${first} against ${second}`;
  return [`Two runs of the default schedule differed, ${how}.`];
}

/** @param {boolean} hadOthers Whether something outside gyre's control took part. */
function describeSideEffects(hadOthers) {
  const [whyNoOverlay, haveWritten, omitted] = binding('explore').sideEffects();
  const lines = [];
  if (whyNoOverlay === '' && haveWritten) {
    lines.push('What runs wrote in the working directory went to an overlay, and is gone.');
  } else if (whyNoOverlay !== '' && (haveWritten || hadOthers)) {
    lines.push(`The working directory had no overlay: ${whyNoOverlay}.`,
      '  What gyre wrote there was undone after each run. What other programs wrote was not.');
  }
  if (omitted > 0) {
    lines.push(`A run printed ${Math.ceil(omitted / MEBIBYTE)} MiB past the limit. ` +
      'Only the first and the last 8 MiB of its output were read.');
  }
  return lines;
}

/** @param {Search} search @param {string | undefined} sharing */
function caveats(search, sharing) {
  const { notes, unsteady, excused, failure, outcomes } = search;
  const lines = [];
  if (notes.size > 0) {
    const named = [...notes.values()].map(([what, site]) => `  ${withSite(what, site)}`);
    lines.push("Outside gyre's control:", ...named.slice(0, MOST_NOTES));
    if (named.length > MOST_NOTES) lines.push(`  and ${named.length - MOST_NOTES} more`);
  }
  if (unsteady) lines.push(...describeUnsteadiness(search));
  if (sharing) lines.push(`Runs took turns, as they all use ${sharing}.`);
  lines.push(...describeSideEffects(notes.size > 0));
  if (excused > 0) {
    lines.push(`Ignored ${counted(excused, 'schedule')} whose delays outlasted a timeout.`);
  }
  if (!failure) {
    const { size } = new Set(outcomes.values().map(({ stdout }) => withoutTimings(stdout)));
    if (size > 1) lines.push(`The runs had ${size} different outputs.`);
    lines.push(...describeSleepsLeftAlone(search.sleepsLeftAlone));
  }
  return lines;
}

/** @param {Search} search Its failures that could not be repeated, other than slow runs. */
function doubts({ unrepeatable }) {
  return unrepeatable.filter(({ outOfTime }) => !outOfTime);
}

/**
 * @param {Search} search
 * @param {{ index: number, count: number }} shard
 */
function verdict(search, shard) {
  const { failure, baseline, schedules, completeUpTo, exhausted } = search;
  if (failure?.neighbour) return explain(failure);
  if (failure) {
    return ['The program fails on the default schedule, so there is no race to look for.',
      ...explain(failure)];
  }
  if (search.misjudged.length > 0) {
    return [
      'The program passes in a plain run, but fails on every schedule, so it cannot be explored:',
      ...describeSymptom(baseline),
    ];
  }
  const failed = doubts(search);
  if (failed.length > 0) {
    return [
      `${failed.length} of ${counted(schedules, 'schedule')} failed, but not again when replayed:`,
      ...describeSymptom(failed[0], baseline),
    ];
  }
  const part = shard.count > 1 ? ` for shard ${shard.index + 1} of ${shard.count}` : '';
  const depth = `complete up to ${counted(completeUpTo, 'deviation')}${part}`;
  const rest = exhausted ? ', and more gave no new order' : '';
  return [`No failure in ${counted(schedules, 'schedule')}, ${depth}${rest}.`];
}

module.exports = { caveats, doubts, verdict };
