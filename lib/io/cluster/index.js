'use strict';

const { cluster } = require('./shared.js');

// A worker has been given its side as it started.
if (!cluster.isWorker) require('./primary-side.js').lead();

module.exports = cluster;
