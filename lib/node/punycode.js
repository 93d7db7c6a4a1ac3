'use strict';

const punycode = require('vendor:punycode');
const { calledFromPackage } = require('../base/caller.js');

if (!calledFromPackage()) {
  process.emitWarning(
    'The `punycode` module is deprecated. Please use a userland alternative instead.',
    'DeprecationWarning', 'DEP0040');
}

module.exports = punycode;
