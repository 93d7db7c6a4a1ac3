'use strict';

// WebAssembly from a fetch Response. The whole body is read before compiling starts.

const { codedError, invalidArgType } = require('../../base/errors.js');

const Response = Reflect.get(require('./fetch.js'), 'Response');

/** @param {string} problem */
const unusable = (problem) =>
  codedError(TypeError, 'ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${problem}`);

/** @param {unknown} source A Response, or a promise of one. */
async function readModule(source) {
  /** @type {any} */
  const response = await source;
  if (!(response instanceof Response)) throw invalidArgType('source', 'Response', response);
  const type = response.headers.get('content-type');
  if (type !== 'application/wasm') throw unusable(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw unusable(`has status code ${response.status}`);
  if (response.bodyUsed) throw unusable('body has already been used');
  return response.arrayBuffer();
}

/** @type {any} */
const engine = Reflect.get(globalThis, 'WebAssembly');

/** @type {(source: unknown, ...rest: unknown[]) => Promise<object>} */
const compileStreaming = async (source, ...rest) =>
  engine.compile(await readModule(source), ...rest);

/** @type {(source: unknown, ...rest: unknown[]) => Promise<object>} */
const instantiateStreaming = async (source, ...rest) =>
  engine.instantiate(await readModule(source), ...rest);

module.exports = { compileStreaming, instantiateStreaming };
