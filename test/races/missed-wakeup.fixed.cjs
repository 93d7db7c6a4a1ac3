// FIXED: the consumer checks and subscribes in one step.
'use strict';
const { EventEmitter, once } = require('node:events');
const fsp = require('node:fs/promises');
const net = require('node:net');

const jobs = [];
const queue = new EventEmitter();
const healthCheck = net.createServer().listen(0, '127.0.0.1');

async function consume() {
  await fsp.access(__filename);
  const isEmpty = jobs.length === 0;
  if (isEmpty) await once(queue, 'job');
  healthCheck.close();
}

consume();
setTimeout(() => queue.emit('job', jobs.push('resize')), 15);
