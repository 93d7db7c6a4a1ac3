'use strict';

const { defineLazy } = require('../../base/lazy.js');
const { clearImmediate, setImmediate } = require('../../prelude/immediates.js');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('../../prelude/timers.js');

const timers = {
  setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval,
};
defineLazy(timers, 'promises', () => require('./promises.js'));

module.exports = timers;
