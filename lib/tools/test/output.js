'use strict';

// Connects a run to the reporters and destinations named on the command line.

const { streamWantsColor } = require('../../core/inspect/color-support.js');
const { invalidArgValue } = require('../../base/errors.js');
const { optionList } = require('../../base/options.js');

/** @typedef {import('./report.js').Sink} Sink */

const BUILT_IN = ['spec', 'tap', 'dot', 'junit', 'lcov'];

/**
 * @param {string} destination
 * @returns {{ write(text: string): void, colors: boolean }}
 */
function openDestination(destination) {
  if (destination === 'stdout' || destination === 'stderr') {
    const stream = process[destination];
    // A reader that has seen enough, such as `head`, is no failure of the tests.
    stream.on('error', (/** @type {{ code?: string }} */ error) => {
      if (error.code !== 'EPIPE') throw error;
    });
    // Bound now, as a test may replace it.
    return { write: stream.write.bind(stream), colors: streamWantsColor(stream) };
  }
  const fs = require('../../io/fs/index.js');
  const fd = fs.openSync(destination, 'w');
  return { write: (text) => fs.writeFileSync(fd, text), colors: false };
}

/**
 * @param {string} specifier A module whose default export is a transform of events into text.
 * @param {(text: string) => void} write
 * @returns {Sink}
 */
function customSink(specifier, write) {
  const streams = require('../../core/stream/index.js');
  const { importFrom } = require('./files.js');
  const events = new streams.PassThrough({ objectMode: true });
  const done = (async () => {
    const namespace = await importFrom(process.cwd(), specifier);
    const exported = namespace.default ?? namespace;
    const isClass = exported.prototype && Object.hasOwn(exported.prototype, 'constructor');
    const reporter = isClass ? new exported() : exported;
    for await (const text of streams.compose(events, reporter)) write(text);
  })();
  return {
    write: (event) => void events.write(event),
    end() {
      events.end();
      return done;
    },
  };
}

/**
 * @param {string} reporter
 * @param {string} destination
 * @returns {Sink}
 */
function openSink(reporter, destination) {
  const { write, colors } = openDestination(destination);
  if (!BUILT_IN.includes(reporter)) return customSink(reporter, write);
  const formatter = require(`./reporters/${reporter}.js`).createFormatter(colors);
  const put = (/** @type {string | undefined} */ text) => {
    if (text) write(text);
  };
  return { write: (event) => put(formatter.format(event)), end: () => put(formatter.end()) };
}

/** @returns {Sink} */
function sinkFromFlags() {
  const reporters = [...optionList('--test-reporter')];
  const destinations = [...optionList('--test-reporter-destination')];
  if (reporters.length === 0 && destinations.length === 0) reporters.push('spec');
  if (reporters.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (reporters.length !== destinations.length) {
    throw invalidArgValue('--test-reporter', reporters,
      "must match the number of specified '--test-reporter-destination'");
  }
  const sinks = reporters.map((reporter, index) => openSink(reporter, destinations[index]));
  return {
    write(event) {
      for (const sink of sinks) sink.write(event);
    },
    async end() {
      await Promise.all(sinks.map((sink) => sink.end()));
    },
  };
}

module.exports = { sinkFromFlags };
