'use strict';

// What one program's search says when it is over. It claims no more than was run.

const {
  describeSleepsLeftAlone, describeSymptom, explain, partingOf, shortSite, withSite,
} = require('./explain.js');
const { withoutTimings } = require('./symptom.js');
const { counted, listed } = require('./totals.js');

const MOST_NOTES = 8;
const MEBIBYTE = 2 ** 20;

/** @typedef {import('./search.js').Search} Search */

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

/** @param {Search} search */
function caveats(search) {
  const { notes, unsteady, excused, failure, outcomes } = search;
  const named = [...notes.values()].map(([what, site]) => withSite(what, site));
  const lines = listed("Outside gyre's control:", named, MOST_NOTES);
  if (unsteady) lines.push(...describeUnsteadiness(search));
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

/**
 * Of all the runs, whichever program they were of.
 * @param {import('./runner.js').Runner} runner
 * @param {boolean} hadOthers Whether something outside gyre's control took part.
 */
function describeSideEffects({ sharing, service }, hadOthers) {
  const [whyNoOverlay, haveWritten, omitted] = binding('explore').sideEffects();
  const lines = [];
  if (sharing) lines.push(`Runs took turns, as they all use ${sharing}.`);
  else if (service) lines.push(`Runs shared ${service}, which outlives them.`);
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

/**
 * Why a search without a finding still does not vouch for its program.
 * @param {Search} search
 */
function doubtsOf({ unrepeatable, misjudged, schedules, baseline }) {
  const failed = unrepeatable.filter(({ outOfTime }) => !outOfTime);
  const lines = misjudged.length === 0 ? [] : [
    'This passes in a plain run and fails in every simulated one, so it could not be explored:',
    ...misjudged.flatMap((symptom) => explain({ run: baseline, symptom })),
  ];
  if (failed.length === 0) return lines;
  return [
    ...lines,
    `${failed.length} of ${counted(schedules, 'schedule')} failed, but not again when replayed:`,
    ...describeSymptom(failed[0], baseline),
  ];
}

/**
 * @param {Explore.Failure} failure
 * @param {string | undefined} testFile
 * @returns {Explore.Finding}
 */
function findingOf(failure, testFile) {
  const { neighbour, chance, symptom: { test, file, site } } = failure;
  return {
    kind: !neighbour ? 'plain' : chance.seed || chance.date ? 'chance' : 'race',
    test,
    file: testFile ?? file,
    site: site && shortSite(site),
    explanation: explain(failure),
  };
}

/** @param {Explore.Finding} finding */
function describeFinding({ kind, test, explanation, replay, debug }) {
  const opening = `${test === undefined ? 'The program' : 'A test'} fails on the default schedule`;
  return [
    ...kind === 'plain' ? [`${opening}, and on every other that was tried.`] : [],
    ...explanation,
    ...replay && debug ? ['To see it in a debugger:', `  ${debug}`] : [],
    ...replay ? ['To make it happen again:', `  ${replay}`] : [],
  ];
}

/**
 * @param {Search} search
 * @param {Explore.Finding[]} findings
 * @param {{ index: number, count: number }} shard
 */
function verdict(search, findings, shard) {
  const { schedules, completeUpTo, exhausted } = search;
  const lines = [...findings.flatMap(describeFinding), ...doubtsOf(search)];
  const hasOtherTests = findings.length > 0 &&
    findings.every(({ kind, test }) => kind === 'plain' && test !== undefined);
  if (lines.length > 0 && !hasOtherTests) return lines;
  const part = shard.count > 1 ? ` for shard ${shard.index + 1} of ${shard.count}` : '';
  const depth = `complete up to ${counted(completeUpTo, 'deviation')}${part}`;
  const rest = exhausted ? ', and more gave no new order' : '';
  const what = hasOtherTests ? 'No other failure' : 'No failure';
  return [...lines, `${what} in ${counted(schedules, 'schedule')}, ${depth}${rest}.`];
}

module.exports = { caveats, describeFinding, describeSideEffects, doubtsOf, findingOf, verdict };
