// usage: batch.cjs [SUBJECT SEED CALLS]
// One process's worth of fuzzing. With no arguments it lists the subjects.
'use strict';

require('./confined.cjs').assertConfined();

const { note } = require('./journal.cjs');
const { PARSERS, fuzzParser } = require('./parsers.cjs');
const { seed } = require('./random.cjs');
const { MODULES } = require('./targets.cjs');
const { fuzzTermination } = require('./termination.cjs');

const { exit } = process;

async function main(subject, batchSeed, calls) {
  if (subject === undefined) {
    for (const name of [...MODULES, ...Object.keys(PARSERS), 'terminate']) note('subject', name);
    return;
  }
  seed(Number(batchSeed));
  if (subject === 'terminate') await fuzzTermination(Number(calls));
  else if (subject in PARSERS) await fuzzParser(subject, Number(calls));
  else await require('./calls.cjs').fuzzModule(subject, Number(calls));
}

main(...process.argv.slice(2)).then(() => {
  note('done');
  exit(0);
}, (error) => {
  note('fault', `the batch itself failed: ${error?.stack}`);
  exit(1);
});
