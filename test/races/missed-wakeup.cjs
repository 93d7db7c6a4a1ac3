// BUG: a consumer checks for work and only later subscribes, so it can wait for ever.
'use strict';
const { EventEmitter, once } = require('node:events');
const fsp = require('node:fs/promises');
const net = require('node:net');

const jobs = [];
const queue = new EventEmitter();
const healthCheck = net.createServer().listen(0, '127.0.0.1');

async function consume() {
  const isEmpty = jobs.length === 0;
  await fsp.access(__filename);
  if (isEmpty) await once(queue, 'job');
  healthCheck.close();
}

consume();
setTimeout(() => queue.emit('job', jobs.push('resize')), 15);
