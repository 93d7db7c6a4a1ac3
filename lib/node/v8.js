'use strict';

module.exports = { ...require('../internal/v8/serialization.js') };
