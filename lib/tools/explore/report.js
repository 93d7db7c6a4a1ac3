'use strict';

// What searches found, as plain data. Every kind of report, and the exit status, is made from it.

const { COULD_NOT_EXPLORE } = require('./flags.js');

const FORMAT = 'gyre-explore-report';
const VERSION = 1;
const FOUND_FAILURE = 1;
const INTERRUPTED = 130;

const KINDS = {
  race: 'Race in',
  chance: 'Chance or the date decides',
  plain: 'Every schedule fails',
};

/**
 * @param {Explore.Finding} finding
 * @param {string} program
 */
function titleOf({ kind, test }, program) {
  return `${KINDS[kind]} ${test ?? program}`;
}

/**
 * @param {Explore.Searched[]} programs
 * @param {'schedules' | 'tried' | 'left' | 'seconds'} field
 */
function sumOf(programs, field) {
  return programs.reduce((total, program) => total + program[field], 0);
}

/** @param {Explore.Searched[]} programs */
function statusOf(programs) {
  if (programs.some(({ findings }) => findings.length > 0)) return FOUND_FAILURE;
  if (programs.some(({ ended }) => ended === 'interrupted')) return INTERRUPTED;
  return programs.some(({ problem }) => problem) ? COULD_NOT_EXPLORE : 0;
}

/** @param {Explore.Report} report */
function formatReport({ programs, outcomes, uncontrolled }) {
  const findings = programs.flatMap((program) => program.findings);
  const fields = {
    format: FORMAT,
    version: VERSION,
    status: statusOf(programs),
    schedules: sumOf(programs, 'schedules'),
    completeUpTo: programs.reduce((least, each) => Math.min(least, each.completeUpTo), Infinity),
    failure: findings.find(({ kind }) => kind !== 'plain') ?? findings[0] ?? null,
    programs,
    outcomes,
    uncontrolled,
  };
  return `${JSON.stringify(fields, null, 2)}\n`;
}

module.exports = { FORMAT, KINDS, VERSION, formatReport, statusOf, sumOf, titleOf };
