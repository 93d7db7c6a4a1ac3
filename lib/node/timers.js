'use strict';

const { defineLazy } = require('../internal/lazy.js');
const { clearImmediate, setImmediate } = require('../prelude/immediates.js');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('../prelude/timers.js');

const timers = {
  setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval,
};
defineLazy(timers, 'promises', () => require('./timers/promises.js'));

module.exports = timers;
