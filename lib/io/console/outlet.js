'use strict';

// One of a console's two outputs: formats arguments for it and writes lines to it.

const { descriptorWantsColor, streamWantsColor } = require('../../core/inspect/color-support.js');
const { formatArguments } = require('../../core/inspect/format.js');
const { indexIn } = require('../../core/inspect/intrinsics.js');
const { isObject, isStackOverflow } = require('../../base/kinds.js');
const { withoutPatches } = require('../../base/pristine.js');
const { writeDirect } = require('../../base/stdio-write.js');

const COLORED = { colors: true };

function ignore() {}

class Outlet {
  /** @type {any} */
  #stream;
  #fd;
  /** @type {'auto' | boolean} */
  colorMode = 'auto';
  /** @type {Record<string, unknown> | undefined} */
  inspectOptions = undefined;
  ignoresErrors = true;

  /** @param {object | 1 | 2} target A stream, or a descriptor whose stream is made on demand. */
  constructor(target) {
    if (typeof target === 'number') this.#fd = target;
    else this.#stream = target;
  }

  get stream() {
    return (this.#stream ??= this.#fd === 1 ? process.stdout : process.stderr);
  }

  set stream(stream) {
    this.#stream = stream;
  }

  /** @param {string} text */
  #tryDirect(text) {
    return this.#stream === undefined && writeDirect(/** @type {number} */ (this.#fd), text);
  }

  /** The options with which values are printed here. */
  currentOptions() {
    let colors = this.colorMode;
    if (colors === 'auto') {
      colors = this.#tryDirect('')
        ? descriptorWantsColor(/** @type {number} */ (this.#fd))
        : streamWantsColor(this.stream);
    }
    if (this.inspectOptions === undefined) return colors ? COLORED : undefined;
    return { ...this.inspectOptions, colors: this.inspectOptions.colors ?? colors };
  }

  /**
   * A spy on a built-in method often logs, and would recurse if formatting called it. Joining
   * uncoloured primitives calls no such method.
   * @param {unknown[]} args
   */
  format(args) {
    let onlyStrings = true;
    let onlyJoins = args.length < 2 || typeof args[0] !== 'string' || indexIn(args[0], '%') === -1;
    for (let i = 0; i < args.length; i++) {
      if (typeof args[i] !== 'string') onlyStrings = false;
      if (isObject(args[i]) || typeof args[i] === 'symbol') onlyJoins = false;
    }
    const options = onlyJoins && onlyStrings ? undefined : this.currentOptions();
    if (onlyJoins && options === undefined) return formatArguments(options, args);
    return withoutPatches(() => formatArguments(options, args));
  }

  /** @param {string} text */
  write(text) {
    if (this.#tryDirect(text)) return;
    const { stream } = this;
    if (!this.ignoresErrors) {
      stream.write(text);
      return;
    }
    // A failure may be thrown, emitted during the call, or emitted after the callback.
    try {
      if (stream.listenerCount?.('error') === 0) stream.once('error', ignore);
      stream.write(text, this.#afterWrite);
    } catch (error) {
      if (isStackOverflow(error)) throw error;
    } finally {
      stream.removeListener?.('error', ignore);
    }
  }

  /** @param {unknown} error */
  #afterWrite = (error) => {
    const { stream } = this;
    if (!error || stream._writableState?.errorEmitted) return;
    if (stream.listenerCount('error') === 0) stream.once('error', ignore);
  };
}

module.exports = { Outlet };
