'use strict';

// What keeps the process alive, under Node's names for it.

const { agenda, REF_IMMEDIATES, REF_TIMERS } = require('../../prelude/agenda.js');
const { describeLoop } = require('../loop-state.js');

/** @type {Record<string, string>} By the module that an operation belongs to. */
const REQUEST_TYPES = { fs: 'FSReqCallback', dns: 'GetAddrInfoReqWrap' };

function _getActiveRequests() {
  return describeLoop().requests
    .map((request) => ({ type: REQUEST_TYPES[request.operation.split('.')[0]], ...request }))
    .filter(({ type }) => type !== undefined);
}

function _getActiveHandles() {
  return describeLoop().handles.filter(({ ref }) => ref);
}

function getActiveResourcesInfo() {
  return [
    ...[..._getActiveRequests(), ..._getActiveHandles()].map(({ type }) => type),
    ...Array(agenda.cells[REF_TIMERS]).fill('Timeout'),
    ...Array(agenda.cells[REF_IMMEDIATES]).fill('Immediate'),
  ];
}

/** @param {'ref' | 'unref'} name */
function forwarder(name) {
  return (/** @type {any} */ target) => {
    const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
    if (typeof method === 'function') method.call(target);
  };
}

module.exports = {
  getActiveResourcesInfo,
  _getActiveHandles,
  _getActiveRequests,
  ref: forwarder('ref'),
  unref: forwarder('unref'),
};
