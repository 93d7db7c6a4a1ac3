'use strict';

// Elliptic curves, their points and the keys made of them.

const { codedError } = require('../../base/errors.js');
const { AsymmetricKey } = require('./material.js');
const { checked } = require('./jobs.js');

const native = binding('numbers');

/** @typedef {{name: string, nistName: string | undefined}} Curve */

/** OpenSSL's POINT_CONVERSION constants. */
const POINT_FORMS = { compressed: 2, uncompressed: 4, hybrid: 6 };

/** @type {Map<string, Curve>} */
const curves = new Map();

/** @param {string} name OpenSSL's or NIST's. */
function findCurve(name) {
  if (!curves.has(name)) {
    const found = native.findCurve(name);
    if (found) curves.set(name, { name: found[0], nistName: found[1] });
  }
  return curves.get(name);
}

/** @param {string} name */
function getCurve(name) {
  const curve = findCurve(name);
  if (curve) return curve;
  throw codedError(TypeError, 'ERR_CRYPTO_INVALID_CURVE', 'Invalid EC curve name');
}

/**
 * @param {Curve} curve
 * @param {Uint8Array} point
 * @param {keyof POINT_FORMS} [form]
 * @returns {Uint8Array | undefined} Unless it is not on the curve.
 */
function convertPoint(curve, point, form = 'uncompressed') {
  const converted = native.convertPoint(curve.name, point, POINT_FORMS[form]);
  return converted && new Uint8Array(converted);
}

/**
 * @param {Curve} curve
 * @param {Uint8Array} scalar
 * @returns {Uint8Array | undefined} Unless the scalar is out of range.
 */
function publicPoint(curve, scalar) {
  const point = native.publicPoint(curve.name, scalar);
  return point && new Uint8Array(point);
}

/**
 * @param {Curve} curve
 * @param {Uint8Array} point It must be on the curve.
 * @param {Uint8Array} [scalar]
 */
function curveKey(curve, point, scalar = undefined) {
  const parts = ['group', curve.name, 'pub', point, 'priv', scalar && [scalar]];
  return new AsymmetricKey(scalar ? 'private' : 'public',
    checked(binding('keys').fromParts('EC', parts)));
}

function getCurves() {
  return native.curveNames().sort();
}

module.exports = {
  POINT_FORMS, convertPoint, curveKey, findCurve, getCurve, getCurves, publicPoint,
};
