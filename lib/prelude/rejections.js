'use strict';

// Tracks rejected promises that have no handler (S30, S32). What to do about one is decided in
// loader/process/rejection-report.js.

const { getContext, setContext } = require('./context.js');
const { reporters } = require('./reporters.js');

/**
 * @typedef {object} Rejection
 * @property {Promise<unknown>} promise
 * @property {unknown} reason
 * @property {unknown} context
 * @property {number} id
 * @property {boolean} reported
 * @property {boolean} handled
 */

const { call } = Function.prototype;
const { setPrototypeOf } = Object;

/** @type {WeakMap<Promise<unknown>, Rejection>} */
const rejections = new WeakMap();
/** @type {(map: typeof rejections, key: object) => Rejection | undefined} */
const lookUp = call.bind(WeakMap.prototype.get);
/** @type {(map: typeof rejections, key: object, value: Rejection) => void} */
const remember = call.bind(WeakMap.prototype.set);

/** @returns {Rejection[]} An array that patches to Array.prototype cannot reach. */
const newList = () => setPrototypeOf([], null);

const state = { any: false, lastId: 0, unhandled: newList(), handledLate: newList() };

/**
 * V8 calls this when a promise is rejected with no handler, and when it later gets one.
 * @param {Promise<unknown>} promise
 * @param {boolean} rejected
 * @param {unknown} reason
 */
function trackRejection(promise, rejected, reason) {
  const { unhandled, handledLate } = state;
  if (rejected) {
    const id = ++state.lastId;
    const context = getContext();
    const rejection = { promise, reason, context, id, reported: false, handled: false };
    remember(rejections, promise, rejection);
    unhandled[unhandled.length] = rejection;
    state.any = true;
    return;
  }
  const rejection = lookUp(rejections, promise);
  if (rejection === undefined) return;
  rejection.handled = true;
  if (rejection.reported) {
    handledLate[handledLate.length] = rejection;
    state.any = true;
  } else if (unhandled[unhandled.length - 1] === rejection) {
    // The usual case. Without this, a long loop that catches rejections would keep them all.
    unhandled.length--;
  }
}

function hasRejections() {
  return state.any;
}

/** Returns whether it ran any listener, which may have queued more work. */
function reportRejections() {
  if (!state.any) return false;
  const { handledLate, unhandled } = state;
  state.any = false;
  state.handledLate = newList();
  state.unhandled = newList();
  // The batch is fixed before any listener runs.
  const batch = newList();
  for (let i = 0; i < unhandled.length; i++) {
    if (!unhandled[i].handled) batch[batch.length] = unhandled[i];
  }
  if (batch.length + handledLate.length === 0) return false;

  const report = reporters.rejections();
  for (let i = 0; i < handledLate.length; i++) report.reportHandledLate(handledLate[i]);
  for (let i = 0; i < batch.length; i++) {
    batch[i].reported = true;
    setContext(batch[i].context);
    report.reportUnhandled(batch[i]);
  }
  return true;
}

module.exports = { trackRejection, hasRejections, reportRejections };
