'use strict';

// The legacy module that holds every other module's constants side by side.

const { constants: fs } = require('../io/fs/constants.js');
const os = require('../base/os-constants.js');
const crypto = require('../io/crypto/constants.js');

module.exports = Object.freeze({
  ...os.dlopen,
  ...os.errno,
  ...os.priority,
  ...os.signals,
  ...fs,
  ...crypto,
});
