'use strict';

// Lets the clones of an object share its state, as Node's do, while they stay on one thread. A
// clone on another thread starts from a copy.

const { thread } = require('../../base/thread.js');

/** @type {WeakMap<object, string>} */
const tickets = new WeakMap();
/** @type {Map<string, WeakRef<object>>} */
const states = new Map();
const forget = new FinalizationRegistry((/** @type {string} */ ticket) => states.delete(ticket));
let issued = 0;

/**
 * @param {object} state
 * @returns {string} What a recipe carries besides a copy of the state.
 */
function ticketFor(state) {
  let ticket = tickets.get(state);
  if (ticket === undefined) {
    ticket = `${thread.id}:${++issued}`;
    tickets.set(state, ticket);
    states.set(ticket, new WeakRef(state));
    forget.register(state, ticket);
  }
  return ticket;
}

/**
 * @param {string} ticket
 * @returns {any} Undefined if the state is another thread's, or nothing else holds it.
 */
function stateFor(ticket) {
  return states.get(ticket)?.deref();
}

module.exports = { stateFor, ticketFor };
