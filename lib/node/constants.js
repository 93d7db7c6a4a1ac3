'use strict';

// The legacy module that holds every other module's constants side by side.

const { constants: fs } = require('../internal/fs/constants.js');
const os = require('../internal/os/constants.js');
const { constants: crypto } = /** @type {any} */ (require('./crypto.js'));

module.exports = Object.freeze({
  ...os.dlopen,
  ...os.errno,
  ...os.priority,
  ...os.signals,
  ...fs,
  ...crypto,
});
