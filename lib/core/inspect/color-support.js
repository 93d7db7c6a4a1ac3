'use strict';

const { withoutPatches } = require('../../base/pristine.js');
const { isTerminal } = require('../../base/stdio-write.js');

/** The colour depth that the environment allows a terminal. */
function environmentDepth() {
  return withoutPatches(() => require('./color-depth.js').getColorDepth());
}

/**
 * Whether output to a stream should be coloured. FORCE_COLOR overrides what the stream is.
 * @param {{ isTTY?: boolean, getColorDepth?: () => number } | undefined} stream
 */
function streamWantsColor(stream) {
  if (process.env.FORCE_COLOR !== undefined) return environmentDepth() > 2;
  if (!stream?.isTTY) return false;
  return withoutPatches(() => typeof stream.getColorDepth !== 'function' ||
    stream.getColorDepth() > 2);
}

/**
 * The same for standard output or error, without creating its stream.
 * @param {number} fd
 */
function descriptorWantsColor(fd) {
  return (process.env.FORCE_COLOR !== undefined || isTerminal(fd)) && environmentDepth() > 2;
}

module.exports = { descriptorWantsColor, streamWantsColor };
