'use strict';

const { streamWantsColor } = require('../../../core/inspect/color-support.js');
const dot = require('./dot.js');
const junit = require('./junit.js');
const lcov = require('./lcov.js');
const specFormat = require('./spec.js');
const tap = require('./tap.js');
const streams = require('../../../core/stream/index.js');

/** @typedef {import('../report.js').TestEvent} TestEvent */

/** @param {Pick<typeof dot, 'createFormatter'>} format */
function asGenerator({ createFormatter }) {
  return async function* report(/** @type {AsyncIterable<TestEvent>} */ source) {
    const formatter = createFormatter(streamWantsColor(process.stdout));
    for await (const event of source) {
      const text = formatter.format(event);
      if (text) yield text;
    }
    yield formatter.end() ?? '';
  };
}

/**
 * The result works with `new`, as a plain call, and handed to `compose()` or `pipeline()` as it is.
 * @param {Pick<typeof dot, 'createFormatter'>} format
 */
function asTransform(format) {
  return function reporter() {
    const [source] = arguments;
    if (!new.target && source?.[Symbol.asyncIterator]) return asGenerator(format)(source);
    const formatter = format.createFormatter(streamWantsColor(process.stdout));
    return new streams.Transform({
      writableObjectMode: true,
      /** @type {(event: TestEvent, encoding: string, done: Function) => void} */
      transform: (event, _encoding, done) => done(null, formatter.format(event)),
      flush: (/** @type {Function} */ done) => done(null, formatter.end()),
    });
  };
}

module.exports = {
  dot: asGenerator(dot),
  junit: asGenerator(junit),
  spec: asTransform(specFormat),
  tap: asGenerator(tap),
  lcov: asTransform(lcov),
};
