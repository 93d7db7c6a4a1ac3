'use strict';

const { inspect } = require('node:util');

// Frames differ between runtimes.
Error.stackTraceLimit = 0;

/** Prints each case's source, then what `present` makes of its value, or what it throws. */
module.exports = function show(cases, present = (value) => value) {
  for (const run of cases) {
    let text;
    try {
      text = present(run());
    } catch (error) {
      text = `throws ${error?.name} ${error?.code}: ${error?.message}`;
    }
    console.log(`# ${String(run).replace('() => ', '').replace(/\s+/g, ' ').slice(0, 90)}`);
    console.log(typeof text === 'string' ? text : inspect(text, { depth: 4 }));
  }
};
