'use strict';

// The value of the async context: a short list with one frame for each storage that has a store.
// Callbacks that are waiting share frames, so entering a store makes a new list.

class Frame {
  /**
   * @param {object | undefined} owner
   * @param {unknown} value
   * @param {Frame | undefined} rest
   */
  constructor(owner, value, rest) {
    this.owner = owner;
    this.value = value;
    this.rest = rest;
  }
}

/**
 * @param {Frame | undefined} frames
 * @param {object} owner
 */
function frameOf(frames, owner) {
  let frame = frames;
  while (frame !== undefined && frame.owner !== owner) frame = frame.rest;
  return frame;
}

/**
 * @param {Frame | undefined} frames
 * @param {object} owner
 * @returns {Frame | undefined}
 */
function without(frames, owner) {
  const unwanted = frameOf(frames, owner);
  if (unwanted === undefined) return frames;
  let kept = unwanted.rest;
  for (let frame = frames; frame !== undefined && frame !== unwanted; frame = frame.rest) {
    if (frame.owner !== undefined) kept = new Frame(frame.owner, frame.value, kept);
  }
  return kept;
}

/**
 * Leaves out the owner's former frame, so that an endless chain of contexts keeps no history.
 * @param {Frame | undefined} frames
 * @param {object} owner
 * @param {unknown} value
 */
function withValue(frames, owner, value) {
  return new Frame(owner, value, without(frames, owner));
}

module.exports = { frameOf, withValue };
