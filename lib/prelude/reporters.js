'use strict';

// What the loop has to say to people. Wording it takes most of the library, which the loop may not
// import, so boot/main.js hands over a loader for each part.

/**
 * @typedef {object} Reporters
 * @property {() => typeof import('../loader/process/delay-warnings.js')} delays
 * @property {() => typeof import('../loader/process/fatal-error.js')} fatalErrors
 * @property {() => typeof import('../tools/inspector/host.js')} inspector
 * @property {() => typeof import('../loader/process/rejection-report.js')} rejections
 * @property {() => typeof import('../loader/process/warnings.js')} warnings
 */

const reporters = /** @type {Reporters} */ ({});

module.exports = { reporters };
