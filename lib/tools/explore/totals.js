'use strict';

// The last lines of a search of several files or tests: what was found, covered and left.

const { sumOf, titleOf } = require('./report.js');

const MOST_NAMED = 10;

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} heading @param {string[]} items @param {number} [most] */
function listed(heading, items, most = MOST_NAMED) {
  if (items.length === 0) return [];
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [heading, ...[...items.slice(0, most), ...rest].map((item) => `  ${item}`)];
}

/** @param {Explore.Searched[]} programs */
function describeCoverage(programs) {
  const [tried, left] = [sumOf(programs, 'tried'), sumOf(programs, 'left')];
  const started = programs.filter(({ schedules }) => schedules > 0).length;
  const files = programs.length > 1 ? ` in ${started} of ${programs.length} files` : '';
  return [
    `Covered: ${counted(sumOf(programs, 'schedules'), 'schedule')}${files}, with ${tried} of ` +
    `${counted(tried + left, 'single deviation')}, in ${sumOf(programs, 'seconds').toFixed(1)} s.`,
  ];
}

/** @param {string} problem */
function headlineOf(problem) {
  const [first, second = ''] = problem.split('\n');
  return first.endsWith(':') ? `${first} ${second.trim()}` : first;
}

/** @param {Explore.Searched[]} programs */
function describeTotals(programs) {
  const findings = programs.flatMap(({ name, findings: own }) => own.map((finding) => {
    const file = finding.test !== undefined && finding.file ? ` (${finding.file})` : '';
    return { isFlaky: finding.kind !== 'plain', text: `${titleOf(finding, name)}${file}` };
  }));
  const flaky = findings.filter(({ isFlaky }) => isFlaky).length;
  const found = `${flaky} flaky, ${findings.length - flaky} always failing`;
  const unfinished = programs.filter(({ left, problem }) => left > 0 && !problem)
    .sort((a, b) => b.left - a.left);
  const unsearched = programs.filter(({ schedules, problem }) => schedules === 0 && !problem);
  const refused = programs.filter(({ problem }) => problem);
  return [
    '',
    `Found: ${findings.length > 0 ? found : 'no failure'}.`,
    ...findings.map(({ text }) => `  ${text}`),
    ...describeCoverage(programs),
    ...listed('Left:', unfinished.map(({ name, left }) => (
      `${name}: ${counted(left, 'single deviation')}`))),
    ...listed('Not searched:', unsearched.map(({ name }) => name)),
    ...listed('Could not be explored:',
      refused.map(({ name, problem }) => `${name}: ${headlineOf(problem)}`), Infinity),
  ];
}

module.exports = { counted, describeCoverage, describeTotals, listed };
