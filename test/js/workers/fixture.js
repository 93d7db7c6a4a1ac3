'use strict';

const { Worker } = require('node:worker_threads');

/** Runs a function that closes over nothing in a worker. It is given node:worker_threads. */
function start(program, options) {
  return new Worker(`(${program})(require('node:worker_threads'))`, { eval: true, ...options });
}

/** Resolves to all that a worker emits after 'online', each as [event, value]. */
function eventsOf(worker) {
  const events = [];
  for (const name of ['message', 'error']) worker.on(name, (value) => events.push([name, value]));
  return new Promise((resolve) => {
    worker.on('exit', (code) => resolve([...events, ['exit', code]]));
  });
}

/** Resolves to what the function returns there. */
function evaluate(program, options) {
  const report = `async (threads) => threads.parentPort.postMessage(await (${program})(threads))`;
  const worker = start(report, options);
  return new Promise((resolve, reject) => worker.once('message', resolve).once('error', reject));
}

module.exports = { evaluate, eventsOf, start };
