'use strict';

const { unavailable } = require('../base/unavailable.js');

module.exports = {
  ...unavailable('trace_events', ['createTracing']),
  /** No category can have been enabled. */
  getEnabledCategories() {},
};
