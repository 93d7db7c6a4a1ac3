'use strict';

// A session's pings and settings, each of which waits for the peer's answer.

const { Buffer } = require('../../core/buffer/index.js');
const { now } = require('../../prelude/clock.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { nextTick } = require('../../prelude/ticks.js');
const { HandleResource } = require('../../core/async/handle-resource.js');
const { LIBRARY, http2Error, libraryError } = require('./errors.js');
const { getDefaultSettings, isCustom, toEntries, toSettings } = require('./settings.js');

const native = binding('http2');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */
/** @typedef {import('./settings.js').Settings} Settings */

/** @typedef {[id: number, value: number]} Entry */

const PING_SIZE = 8;

/** What holds until a SETTINGS frame says otherwise. */
const INITIAL_ENTRIES = toEntries({
  ...getDefaultSettings(), maxHeaderSize: 2 ** 32 - 1, maxHeaderListSize: 2 ** 32 - 1,
});

/** A callback that waits for an answer. */
class Wait {
  startTime = now();
  #context = getContext();
  #resource;
  #callback;

  /**
   * @param {string} type For async hooks.
   * @param {Function} [callback]
   */
  constructor(type, callback) {
    this.#resource = HandleResource.ifWatched({}, type);
    this.#callback = callback;
  }

  /** @param {...unknown} args */
  finish(...args) {
    const call = () => this.#callback?.call(undefined, ...args);
    setContext(this.#context);
    this.#resource?.destroy();
    if (this.#resource) this.#resource.run(call);
    else call();
  }
}

/** One side's settings. They are followed here, since the engine may be some frames ahead. */
class Side {
  #values = new Map(INITIAL_ENTRIES);

  /** @type {Map<number, number>} */
  #custom = new Map();

  /** @type {Settings | undefined} */
  #shown;

  get settings() {
    return (this.#shown ??= toSettings((id) => this.#values.get(id), this.#custom));
  }

  /** @param {Entry[]} entries */
  apply(entries) {
    for (const entry of entries) (isCustom(entry) ? this.#custom : this.#values).set(...entry);
    this.#shown = undefined;
  }
}

class Controls {
  /** Oldest first. @type {Wait[]} */
  #pings = [];

  /** @type {{ wait: Wait, entries: Entry[] }[]} */
  #changes = [];

  /** Changes of settings that wait for the socket. */
  #unsentChanges = 0;

  #local = new Side();
  #remote = new Side();
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  get awaitsSettingsAck() {
    return this.#changes.length + this.#unsentChanges > 0;
  }

  /**
   * @param {boolean} remote
   * @returns {Settings}
   */
  settings(remote) {
    if (this.#connection.wire === null) return {};
    return (remote ? this.#remote : this.#local).settings;
  }

  /**
   * @param {Settings} settings
   * @param {Function} [callback]
   */
  sendSettings(settings, callback) {
    const entries = toEntries(settings);
    const connection = this.#connection;
    this.#unsentChanges++;
    connection.whenConnected(() => {
      this.#unsentChanges--;
      if (this.#changes.length >= connection.limits.maxOutstandingSettings) {
        if (callback) nextTick(callback, http2Error('SETTINGS_CANCEL'));
        return connection.destroy(http2Error('MAX_PENDING_SETTINGS_ACK'));
      }
      const wire = connection.openWire();
      const status = native.submitSettings(wire.engine, entries.flat());
      if (status < 0) return connection.destroy(libraryError(status));
      this.#local.apply(entries.filter(isCustom));
      this.#changes.push({ wait: new Wait('HTTP2SETTINGS', callback), entries });
      wire.noteNews();
    });
  }

  onSettingsAck() {
    const change = this.#changes.shift();
    if (change === undefined) return this.#connection.destroy(libraryError(LIBRARY.PROTOCOL));
    this.#local.apply(change.entries);
    const { settings } = this.#local;
    change.wait.finish(null, settings, now() - change.wait.startTime);
    this.#connection.session.emit('localSettings', settings);
  }

  /** @param {number[]} numbers Ids and values in turn. */
  onSettings(numbers = []) {
    const { options, session } = this.#connection;
    for (let at = 0; at < numbers.length; at += 2) {
      /** @type {Entry} */
      const entry = [numbers[at], numbers[at + 1]];
      if (!isCustom(entry) || options.remoteCustomSettings.includes(entry[0])) {
        this.#remote.apply([entry]);
      }
    }
    session.emit('remoteSettings', this.settings(true));
  }

  /**
   * @param {ArrayBufferView | undefined} payload
   * @param {Function} callback
   * @returns {boolean | undefined} Whether it was sent, if the session could send one at all.
   */
  ping(payload, callback) {
    const { isClosed, limits, wire } = this.#connection;
    if (wire === null || isClosed) return void nextTick(callback, http2Error('PING_CANCEL'));
    const wait = new Wait('HTTP2PING', callback);
    if (this.#pings.length >= limits.maxOutstandingPings) {
      wait.finish(http2Error('PING_CANCEL'));
      return false;
    }
    const bytes = Buffer.alloc(PING_SIZE);
    if (payload) bytes.set(new Uint8Array(payload.buffer, payload.byteOffset, PING_SIZE));
    else bytes.writeDoubleBE(wait.startTime);
    native.ping(wire.engine, bytes);
    this.#pings.push(wait);
    wire.noteNews();
    return true;
  }

  /**
   * @param {boolean} isAnswer
   * @param {string} text
   */
  onPing(isAnswer, text) {
    const connection = this.#connection;
    const payload = Buffer.alloc(PING_SIZE, text, 'latin1');
    if (!isAnswer) return void connection.session.emit('ping', payload);
    const ping = this.#pings.shift();
    if (ping === undefined) return connection.destroy(libraryError(LIBRARY.PROTOCOL));
    connection.figures.pingRTT = now() - ping.startTime;
    ping.finish(null, connection.figures.pingRTT, payload);
  }

  cancel() {
    for (const ping of this.#pings.splice(0)) {
      setImmediate(() => ping.finish(http2Error('PING_CANCEL')));
    }
  }
}

module.exports = { Controls, PING_SIZE };
