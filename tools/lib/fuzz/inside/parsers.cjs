// Feeds a parser with damaged samples. It may accept one, or refuse it with a deliberate error.
'use strict';

const { restoreFiles } = require('./fixtures.cjs');
const { note } = require('./journal.cjs');
const { mutate } = require('./mutate.cjs');

/**
 * Each is a function, which may be async, that gives `{samples, parse(input), cost}`.
 * A parser with a cost of N gets one input for each N calls of its batch.
 */
const PARSERS = {
  ...require('./text-parsers.cjs'),
  ...require('./wire-parsers.cjs'),
  ...require('./library-parsers.cjs'),
  ...require('./launch-parsers.cjs'),
};

const SHOWN_LENGTH = 200;

/** The engine's own TypeError or RangeError has no code, and means that the parser lost its way. */
function isDeliberate(error) {
  if (error?.code === 'ERR_ASSERTION') return false;
  if (error?.message === 'Maximum call stack size exceeded') return true;
  return error?.code !== undefined || !(error instanceof TypeError || error instanceof RangeError);
}

async function fuzzParser(name, calls) {
  restoreFiles();
  const { samples, parse, cost = 1 } = await PARSERS[name]();
  note('found', name);
  let shown;
  const judge = (error) => isDeliberate(error) || note('fault', `${shown} gave ${error.stack}`);
  process.on('uncaughtException', judge);
  for (let spent = 0; spent < calls; spent += cost) {
    const input = mutate(samples);
    shown = JSON.stringify(input.slice(0, SHOWN_LENGTH));
    note('call', name, shown);
    await Promise.try(parse, input).then(() => note('accepted', name), judge);
  }
}

module.exports = { PARSERS, fuzzParser };
