'use strict';

const { unavailable } = require('../internal/unavailable.js');

module.exports = {
  ...unavailable('trace_events', ['createTracing']),
  /** No category can have been enabled. */
  getEnabledCategories() {},
};
