'use strict';

const { streamWantsColor } = require('../../internal/color-support.js');
const { unsupported } = require('../../internal/errors.js');
const dot = require('../../internal/test/reporters/dot.js');
const junit = require('../../internal/test/reporters/junit.js');
const specFormat = require('../../internal/test/reporters/spec.js');
const tap = require('../../internal/test/reporters/tap.js');
const streams = require('../stream.js');

/** @typedef {import('../../internal/test/report.js').TestEvent} TestEvent */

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

/** Works with `new`, as a plain call, and handed to `compose()` or `pipeline()` as it is. */
function spec() {
  const formatter = specFormat.createFormatter(streamWantsColor(process.stdout));
  if (!new.target && arguments[0]?.[Symbol.asyncIterator]) {
    return asGenerator(specFormat)(arguments[0]);
  }
  return new streams.Transform({
    writableObjectMode: true,
    /** @type {(event: TestEvent, encoding: string, done: Function) => void} */
    transform: (event, _encoding, done) => done(null, formatter.format(event)),
    flush: (/** @type {Function} */ done) => done(null, formatter.end()),
  });
}

module.exports = {
  dot: asGenerator(dot),
  junit: asGenerator(junit),
  spec,
  tap: asGenerator(tap),
  lcov() { throw unsupported('The lcov reporter'); },
};
