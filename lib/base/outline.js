'use strict';

// A quick look at an object's hidden class, which can show that it has no symbols and nothing else
// that is slow to look for. An outline is one number: see src/runtime/outline.h.

const { outlineOf } = binding('values');

const KIND_BITS = 3;
/** Each is also the outline of such an object that has no named properties. */
const Kind = { UNKNOWN: 0, OBJECT: 1, ARRAY: 2, DATE: 3, MAP: 4, SET: 5 };

/** @param {number} outline */
const kindIn = (outline) => outline & (2 ** KIND_BITS - 1);

/**
 * Whether the object has no own property but those that `Object.keys` listed.
 * @param {number} outline Not an array's.
 * @param {unknown[]} keys
 */
const hasOnly = (outline, keys) => outline !== Kind.UNKNOWN && outline >> KIND_BITS === keys.length;

module.exports = { Kind, hasOnly, kindIn, outlineOf };
