'use strict';

// A worker's own side of worker.js. As on Node, its program starts in poll, from a message.

const { thread } = require('../../base/thread.js');
const { adoptOrigin } = require('../../prelude/clock.js');
const { fatalStatus } = require('../../prelude/exceptions.js');
const { onShutdown } = require('../../prelude/exit.js');
const { reporters } = require('../../prelude/reporters.js');
const { revivePort } = require('../../core/messaging/port.js');
const { unpackValue } = require('../../core/web/structured-clone.js');
const { answerQuestions } = require('./answers.js');
const { Control } = require('./control.js');
const { acceptLetters } = require('./direct.js');
const { adaptProcess } = require('./process.js');

/** @typedef {import('./options.js').Entry} Entry */

/** @type {InstanceType<typeof Control>} */
let control;
/** @type {any[]} By descriptor, each made when first needed. */
const streams = [];
let hasStdin = false;

/** @param {number} fd */
function streamOf(fd) {
  if (streams[fd]) return streams[fd];
  const { ReadableWorkerStdio, WritableWorkerStdio } = require('./stdio.js');
  if (fd === 0) {
    streams[fd] = new ReadableWorkerStdio(control, fd, hasStdin);
    if (!hasStdin) ReadableWorkerStdio.accept(streams[fd], null);
  } else {
    streams[fd] = new WritableWorkerStdio(control, fd);
    onShutdown(() => WritableWorkerStdio.flush(streams[fd]));
  }
  return streams[fd];
}

/** @param {unknown} error */
function sendToParent(error) {
  // As on Node, a program that has broken its handler gets only an exit code.
  if (typeof process._fatalException !== 'function') return;
  control.post(['error', require('./thrown.js').packThrown(error)]);
}

/**
 * @param {any} briefing
 * @param {Parcel[]} endpoints
 * @returns {Entry}
 */
function settleIn(briefing, [port, questions, address]) {
  answerQuestions(questions);
  acceptLetters(address);
  const { entry, argv, hasStdin: isFed, origin, ...facts } = unpackValue(briefing);
  adoptOrigin(origin);
  Object.assign(thread, facts);
  hasStdin = isFed;
  if (entry[0] === 'hooks') return entry;
  thread.parentPort = revivePort(undefined, port);
  process.argv.push(entry[0] === 'source' ? '[worker eval]' : entry[1], ...argv);
  return entry;
}

/**
 * @param {() => void} preload
 * @param {(entry: Entry) => void} run
 */
function becomeWorker(preload, run) {
  adaptProcess(streamOf);
  reporters.fatalErrors = () => ({ printFatal: sendToParent });
  fatalStatus.handlerThrew = 1;
  control = new Control(binding('workers').takeBrief(), {
    start(briefing, endpoints) {
      control.hold(-1);
      const entry = settleIn(briefing, endpoints);
      preload();
      control.post(['online']);
      run(entry);
    },
    data: (fd, chunks) => require('./stdio.js').ReadableWorkerStdio.accept(streamOf(fd), chunks),
    more(fd) {
      if (streams[fd]) require('./stdio.js').WritableWorkerStdio.release(streams[fd]);
    },
  });
  control.hold(1);
}

module.exports = { becomeWorker };
