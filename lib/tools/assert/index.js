'use strict';

const { AssertionError } = require('./assertion-error.js');
const { Assert, checkTruthy, methods, strictMethods } = require('./assertions.js');

/** @param {...unknown} args */
function assert(...args) {
  checkTruthy(undefined, assert, args);
}

/** @param {...unknown} args */
function strict(...args) {
  checkTruthy(undefined, strict, args);
}

const members = { AssertionError, ...methods, strict, Assert };
Object.assign(strict, members, strictMethods);

module.exports = Object.assign(assert, members);
