'use strict';

// What keeps the process alive, under Node's names for it.

const { agenda, REF_IMMEDIATES, REF_TIMERS } = require('../../prelude/agenda.js');
const { describeLoop } = require('../../core/async/loop-state.js');
const { openHandles } = require('../../io/net/open-handles.js');

/** @type {Record<string, string>} By the module that an operation belongs to. */
const REQUEST_TYPES = { fs: 'FSReqCallback', dns: 'GetAddrInfoReqWrap' };

function _getActiveRequests() {
  return describeLoop().requests
    .map((request) => ({ type: REQUEST_TYPES[request.operation.split('.')[0]], ...request }))
    .filter(({ type }) => type !== undefined);
}

function _getActiveHandles() {
  return [...openHandles].filter((each) => each.hasRef()).map((each) => each.owner ?? each);
}

function getActiveResourcesInfo() {
  const handles = describeLoop().handles.filter(({ ref, type }) => ref && type !== 'Worker');
  return [
    ...[..._getActiveRequests(), ...handles].map(({ type }) => type),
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
