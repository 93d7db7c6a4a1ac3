'use strict';

/**
 * Every stream and child handle that is open, for process._getActiveHandles.
 * @type {Set<{ owner?: object, hasRef(): boolean }>}
 */
const openHandles = new Set();

module.exports = { openHandles };
