'use strict';

// What src/modules/inspector asks of the library. It may ask in the midst of any script.

const { observer } = require('../../prelude/observer.js');
const { receive } = require('./connection.js');

module.exports = {
  receive,
  prepareConsole: () => require('./console.js').prepareConsole(),
  observeQueues() {
    observer.on = true;
  },
  /** A message of a domain that V8 does not know. @returns {string | undefined} The reply. */
  answer() {
    return undefined;
  },
  openOnSignal: () => require('./listening.js').openOnSignal(),
  announceEnd: () => require('./listening.js').announceEnd(),
  stop: () => require('./server.js').stop(),
  takeCoverage: () => require('./profiles.js').takeCoverage(),
  stopCoverage: () => require('./profiles.js').stopCoverage(),
  writeProfiles: () => require('./profiles.js').writeProfiles(),
};
