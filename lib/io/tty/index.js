'use strict';

const { codedError } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { TerminalHandle } = require('../net/handles.js');
const { Socket } = require('../net/socket.js');
const { errnoError, systemError } = require('../../base/system-errors.js');
const { getColorDepth, hasColors } = require('../../core/inspect/color-depth.js');
const ansi = require('./ansi.js');
const { restoreStdioOnExit } = require('./restore.js');

/**
 * @param {unknown} fd
 * @returns {fd is number}
 */
const isDescriptor = (fd) => typeof fd === 'number' && fd === (fd | 0) && fd >= 0;

/** @param {unknown} fd */
function isatty(fd) {
  return isDescriptor(fd) && binding('stdio').descriptorKind(fd) === 'TTY';
}

/** @param {unknown} fd */
function openTerminal(fd) {
  if (!isDescriptor(fd)) {
    throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${fd}`);
  }
  restoreStdioOnExit();
  return new TerminalHandle(fd, (errno) =>
    systemError(
      { errno, syscall: 'uv_tty_init' },
      'ERR_TTY_INIT_FAILED',
      'TTY initialization failed',
    ),
  );
}

/**
 * @this {TerminalStream}
 * @param {number} fd
 * @param {SocketOptions} [options]
 */
function ReadStream(fd, options) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [fd, options]);
  const handle = openTerminal(fd);
  Socket.call(this, { readableHighWaterMark: 0, handle, manualStart: true, ...options });
  this.isRaw = false;
  this.isTTY = true;
}

/**
 * @this {TerminalStream}
 * @param {number} fd
 */
function WriteStream(fd) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [fd]);
  const handle = openTerminal(fd);
  Socket.call(this, { readableHighWaterMark: 0, handle, manualStart: true });
  // Writes to a terminal are synchronous (S46).
  handle.setBlocking(true);
  /** @type {number[]} */
  const size = [];
  if (handle.getWindowSize(size) === 0) [this.columns, this.rows] = size;
}

module.exports = {
  isatty,

  ReadStream: inherit(ReadStream, Socket, {
    /** @param {boolean} mode */
    setRawMode(mode) {
      const status = this._handle?.setRawMode(Boolean(mode));
      if (status) this.emit('error', errnoError(status, 'setRawMode'));
      else this.isRaw = Boolean(mode);
      return this;
    },
  }),

  WriteStream: inherit(WriteStream, Socket, {
    isTTY: true,
    getColorDepth,
    hasColors,

    _refreshSize() {
      /** @type {number[]} */
      const size = [];
      const status = this._handle?.getWindowSize(size);
      if (status) {
        this.emit('error', errnoError(status, 'getWindowSize'));
      } else if (size[0] !== this.columns || size[1] !== this.rows) {
        [this.columns, this.rows] = size;
        this.emit('resize');
      }
    },

    getWindowSize() {
      return [this.columns, this.rows];
    },

    /**
     * @param {number} x
     * @param {number} [y]
     * @param {() => void} [callback]
     */
    cursorTo(x, y, callback) {
      return ansi.cursorTo(this, x, y, callback);
    },

    /**
     * @param {number} dx
     * @param {number} dy
     * @param {() => void} [callback]
     */
    moveCursor(dx, dy, callback) {
      return ansi.moveCursor(this, dx, dy, callback);
    },

    /**
     * @param {number} direction
     * @param {() => void} [callback]
     */
    clearLine(direction, callback) {
      return ansi.clearLine(this, direction, callback);
    },

    /** @param {() => void} [callback] */
    clearScreenDown(callback) {
      return ansi.clearScreenDown(this, callback);
    },
  }),
};
