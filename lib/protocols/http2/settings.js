'use strict';

// Settings as objects, as ids with values, and as the payload of a frame; and a session's limits.

const { Buffer } = require('../../core/buffer/index.js');
const { invalidArgType } = require('../../base/errors.js');
const { isTypedArray } = require('../../base/types.js');
const validate = require('../../base/validate.js');
const { constants } = require('./constants.js');
const { http2Error, invalidSetting } = require('./errors.js');

/** @typedef {Record<string, any>} Settings */

const UINT32 = { min: 0, max: 2 ** 32 - 1 };
const CUSTOM_IDS = { min: 0, max: 0xffff };
const MAX_CUSTOM_SETTINGS = 10;
const ENTRY_SIZE = 6;

/** A switch has no range. @type {[name: string, id: number, range?: typeof UINT32][]} */
const KNOWN = [
  ['headerTableSize', 1, UINT32],
  ['enablePush', 2],
  ['initialWindowSize', 4, { min: 0, max: constants.MAX_INITIAL_WINDOW_SIZE }],
  ['maxFrameSize', 5, { min: constants.MIN_MAX_FRAME_SIZE, max: constants.MAX_MAX_FRAME_SIZE }],
  ['maxConcurrentStreams', 3, UINT32],
  ['maxHeaderListSize', 6, UINT32],
  ['maxHeaderSize', 6, UINT32],
  ['enableConnectProtocol', 8],
];

/** The options that the engine takes, with their defaults. */
const LIMITS = {
  maxDeflateDynamicTableSize: 4096,
  maxHeaderListPairs: 128,
  maxOutstandingPings: 10,
  maxOutstandingSettings: 10,
  maxOriginSetSize: 128,
  maxReservedRemoteStreams: 200,
  maxSendHeaderBlockLength: 65536,
  maxSessionInvalidFrames: 1000,
  maxSessionMemory: 10,
  maxSessionRejectedStreams: 100,
  maxSettings: 32,
  paddingStrategy: constants.PADDING_STRATEGY_NONE,
  peerMaxConcurrentStreams: 100,
  streamResetBurst: 1000,
  streamResetRate: 33,
};
const REQUEST_PSEUDOHEADER_COUNT = 4;

/**
 * @param {Http2Options} options
 * @param {boolean} isServer
 * @returns {Record<string, number>}
 */
function readLimits(options, isServer) {
  const limits = Object.fromEntries(Object.entries(LIMITS).map(([name, usual]) => {
    const given = typeof options[name] === 'number' ? options[name] : usual;
    return [name, Math.min(Math.max(given, 0), UINT32.max) >>> 0];
  }));
  for (const name of ['maxSettings', 'maxSessionMemory', 'streamResetBurst', 'streamResetRate']) {
    limits[name] ||= 1;
  }
  limits.maxHeaderListPairs =
    Math.max(limits.maxHeaderListPairs, isServer ? REQUEST_PSEUDOHEADER_COUNT : 1);
  limits.strictFieldWhitespaceValidation =
    Number(options.strictFieldWhitespaceValidation !== false);
  return limits;
}

/**
 * Checks the options that every session takes, and copies them.
 * @param {Http2Options} [given]
 * @returns {Http2Options}
 */
function readSessionOptions(given = {}) {
  validate.validateObject(given, 'options');
  const options = { ...given };
  const { settings = {}, remoteCustomSettings = [], strictSingleValueFields = true } = options;
  validate.validateObject(settings, 'options.settings');
  validate.validateArray(remoteCustomSettings, 'options.remoteCustomSettings');
  if (remoteCustomSettings.length > MAX_CUSTOM_SETTINGS) {
    throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  }
  validate.validateBoolean(strictSingleValueFields, 'options.strictSingleValueFields');
  const counts = ['maxSessionInvalidFrames', 'maxSessionRejectedStreams', 'maxOriginSetSize'];
  for (const name of [...counts, 'unknownProtocolTimeout']) {
    if (options[name] !== undefined) validate.validateUint32(options[name], `options.${name}`);
  }
  toEntries(settings);
  return { ...options, settings: { ...settings }, remoteCustomSettings, strictSingleValueFields };
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {typeof UINT32} [range]
 */
function toNumber(name, value, range) {
  const isValid = range
    ? typeof value === 'number' && value >= range.min && value <= range.max
    : typeof value === 'boolean';
  if (!isValid) throw invalidSetting(name, value, range);
  return Number(value) >>> 0;
}

/**
 * Checks settings.
 * @param {Settings} [settings]
 * @returns {[id: number, value: number][]}
 */
function toEntries(settings = {}) {
  validate.validateObject(settings, 'settings');
  const { customSettings = {}, maxHeaderSize, maxHeaderListSize } = settings;
  if (typeof customSettings !== 'object' || customSettings === null) {
    throw invalidArgType('customSettings', 'Number', customSettings);
  }
  const custom = Object.entries(customSettings);
  if (custom.length > MAX_CUSTOM_SETTINGS) throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  /** @type {Map<number, number>} */
  const values = new Map();
  for (const [name, id, range] of KNOWN) {
    if (settings[name] !== undefined) values.set(id, toNumber(name, settings[name], range));
  }
  if ((maxHeaderSize ?? maxHeaderListSize) !== (maxHeaderListSize ?? maxHeaderSize)) {
    process.emitWarning('settings.maxHeaderSize overwrite settings.maxHeaderListSize');
  }
  for (const [id, value] of custom) {
    values.set(
      toNumber('customSettings:id', Number(id), CUSTOM_IDS),
      toNumber('customSettings:value', value, UINT32));
  }
  return [...values].sort((a, b) => a[0] - b[0]);
}

/**
 * @param {(id: number) => number | undefined} valueOf
 * @param {Map<number, number>} custom
 * @returns {Settings}
 */
function toSettings(valueOf, custom) {
  /** @type {Settings} */
  const settings = {};
  for (const [name, id, range] of KNOWN) {
    const value = valueOf(id);
    if (value !== undefined) settings[name] = range ? value : value !== 0;
  }
  if (custom.size > 0) settings.customSettings = Object.fromEntries(custom);
  return settings;
}

/** @param {[number, number]} entry */
const isCustom = ([id]) => !KNOWN.some((row) => row[1] === id);

/** @returns {Settings} */
function getDefaultSettings() {
  return {
    __proto__: null,
    headerTableSize: constants.DEFAULT_SETTINGS_HEADER_TABLE_SIZE,
    enablePush: true,
    initialWindowSize: constants.DEFAULT_SETTINGS_INITIAL_WINDOW_SIZE,
    maxFrameSize: constants.DEFAULT_SETTINGS_MAX_FRAME_SIZE,
    maxConcurrentStreams: constants.DEFAULT_SETTINGS_MAX_CONCURRENT_STREAMS,
    maxHeaderSize: constants.DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE,
    maxHeaderListSize: constants.DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE,
    enableConnectProtocol: false,
  };
}

/** @param {Settings} [settings] */
function getPackedSettings(settings) {
  const entries = toEntries(settings);
  const packed = Buffer.alloc(entries.length * ENTRY_SIZE);
  entries.forEach(([id, value], index) => {
    packed.writeUInt32BE(value, packed.writeUInt16BE(id, index * ENTRY_SIZE));
  });
  return packed;
}

/**
 * @param {Uint8Array} buf
 * @param {{ validate?: boolean } | null} [options]
 */
function getUnpackedSettings(buf, options) {
  if (!isTypedArray(buf)) throw invalidArgType('buf', ['Buffer', 'TypedArray'], buf);
  if (buf.length % ENTRY_SIZE !== 0) throw http2Error('INVALID_PACKED_SETTINGS_LENGTH');
  const packed = Buffer.from(buf);
  /** @type {Map<number, number>} */
  const values = new Map();
  for (let at = 0; at < packed.length; at += ENTRY_SIZE) {
    values.set(packed.readUInt16BE(at), packed.readUInt32BE(at + 2));
  }
  const settings = toSettings((id) => values.get(id), new Map([...values].filter(isCustom)));
  if (options?.validate) toEntries(settings);
  return settings;
}

module.exports = {
  getDefaultSettings, getPackedSettings, getUnpackedSettings, isCustom, readLimits,
  readSessionOptions, toEntries, toSettings,
};
