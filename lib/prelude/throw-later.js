'use strict';

const { nextTick } = require('./ticks.js');

/**
 * Makes a listener's failure an uncaught exception, after the other listeners have run (S29).
 * @param {unknown} error
 */
function throwLater(error) {
  nextTick(() => {
    throw error;
  });
}

module.exports = { throwLater };
