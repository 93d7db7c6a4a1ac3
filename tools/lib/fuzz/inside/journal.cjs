// What a batch tells the driver, a line at a time and unbuffered, so that a crash loses none of it.
'use strict';

const { writeSync } = require('node:fs');

const REPORT = 3;

/** `kind` is subject, found, call, accepted, fault or done. */
function note(kind, ...fields) {
  writeSync(
    REPORT,
    `${[kind, ...fields].map((field) => field.replace(/[\t\n]/g, ' ')).join('\t')}\n`,
  );
}

module.exports = { note };
