'use strict';

const { EventEmitter } = require('../core/events/emitter.js');
const { unavailable } = require('../base/unavailable.js');

// gyre cannot fork workers, so every process is a primary with none.
module.exports = Object.assign(
  new EventEmitter(),
  {
    isWorker: false,
    isMaster: true,
    isPrimary: true,
    workers: {},
    settings: {},
    SCHED_NONE: 1,
    SCHED_RR: 2,
    schedulingPolicy: 2,
  },
  unavailable('cluster', ['Worker', 'setupPrimary', 'setupMaster', 'fork', 'disconnect']),
);
