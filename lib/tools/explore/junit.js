'use strict';

// A report as JUnit XML: a suite for each program, with a case for each finding or for the whole.

const { element, escape } = require('../xml.js');
const { titleOf } = require('./report.js');
const { describeCoverage } = require('./totals.js');

/** @param {Explore.Searched} program */
function suiteOf(program) {
  const { name, findings, problem, schedules, seconds } = program;
  const cases = findings.map((finding) => {
    const { kind, test = name, file, explanation, replay } = finding;
    const text = [...explanation, ...replay ? ['To make it happen again:', `  ${replay}`] : []];
    return element('testcase', { name: test, classname: name, file },
      element('failure', { type: kind, message: titleOf(finding, name) }, text.map(escape)));
  });
  const isSkipped = schedules === 0 && !problem && cases.length === 0;
  if (problem || cases.length === 0) {
    const result = problem
      ? element('error', { message: problem.split('\n')[0] }, [escape(problem)])
      : isSkipped ? element('skipped', { message: 'not searched' }) : [];
    cases.push(element('testcase', { name, classname: name, time: seconds }, result));
  }
  const counts = {
    tests: cases.length, failures: findings.length, errors: problem ? 1 : 0, skipped: +isSkipped,
  };
  return element('testsuite', { name, ...counts, time: seconds },
    [...cases.flat(), ...element('system-out', {}, describeCoverage([program]).map(escape))]);
}

/** @param {Explore.Searched[]} programs */
function formatJUnit(programs) {
  const suites = element('testsuites', { name: 'gyre --explore' }, programs.flatMap(suiteOf));
  return ['<?xml version="1.0" encoding="utf-8"?>', ...suites, ''].join('\n');
}

module.exports = { formatJUnit };
