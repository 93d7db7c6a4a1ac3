'use strict';

const { defineLazy } = require('../../base/lazy.js');
const { systemError } = require('../../base/system-errors.js');
const { validateInt32 } = require('../../base/validate.js');

const native = binding('os');

const HIGHEST_PRIORITY = -20;
const LOWEST_PRIORITY = 19;

/**
 * @template T
 * @param {T | number} result  a negative libuv code on failure
 * @param {string} syscall
 */
function checked(result, syscall) {
  if (typeof result === 'number' && result < 0) throw systemError({ errno: result, syscall });
  return /** @type {T} */ (result);
}

const uname = () => checked(native.uname(), 'uv_os_uname');

/** @param {string} netmask */
function prefixLength(netmask) {
  const radix = netmask.includes(':') ? 16 : 10;
  const bits = netmask.split(/[.:]/).map((part) => parseInt(part || '0', radix).toString(2));
  return bits.join('').replaceAll('0', '').length;
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const byName = {};
  const rows = checked(native.interfaces(), 'uv_interface_addresses');
  for (const [name, address, netmask, mac, internal, scopeid] of rows) {
    (byName[name] ??= []).push({
      address,
      netmask,
      family: scopeid < 0 ? 'IPv4' : 'IPv6',
      mac: mac.map((byte) => byte.toString(16).padStart(2, '0')).join(':'),
      internal,
      cidr: `${address}/${prefixLength(netmask)}`,
      ...(scopeid >= 0 && { scopeid }),
    });
  }
  return byName;
}

/** @param {{encoding?: string} | null} [options] */
function userInfo(options) {
  const { Buffer } = require('../../core/buffer/index.js');
  const encoding = options?.encoding;
  const [uid, gid, texts] = checked(native.currentAccount(), 'uv_os_get_passwd');
  const [username, homedir, shell] = texts.map((text) => {
    const bytes = Buffer.from(text);
    if (encoding === 'buffer') return bytes;
    return bytes.toString(Buffer.isEncoding(encoding) ? encoding : 'utf8');
  });
  return Object.assign(Object.create(null), { uid, gid, username, homedir, shell });
}

function getPriority(pid = 0) {
  validateInt32(pid, 'pid');
  const [status, priority] = native.getPriority(pid);
  checked(status, 'uv_os_getpriority');
  return priority;
}

/**
 * @param {number} pid  or the priority, for this process
 * @param {number} [priority]
 */
function setPriority(pid, priority) {
  const [target, value] = priority === undefined ? [0, pid] : [pid, priority];
  validateInt32(target, 'pid');
  validateInt32(value, 'priority', HIGHEST_PRIORITY, LOWEST_PRIORITY);
  checked(native.setPriority(target, value), 'uv_os_setpriority');
}

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || '/tmp').replace(/(?<=.)\/$/s, '');
}

/** Functions that stand for their result where a primitive is wanted, as in `${os.hostname}`. */
const facts = {
  arch: () => process.arch,
  availableParallelism: () => native.capacity()[2],
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => native.capacity()[1],
  homedir: () => checked(native.homedir(), 'uv_os_homedir'),
  hostname: () => checked(native.hostname(), 'uv_os_gethostname'),
  machine: () => uname()[3],
  platform: () => process.platform,
  release: () => uname()[1],
  tmpdir,
  totalmem: () => native.capacity()[0],
  type: () => uname()[0],
  uptime: () => checked(native.uptime(), 'uv_uptime'),
  version: () => uname()[2],
};
for (const fact of Object.values(facts))
  Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

const os = {
  ...facts,
  cpus: () => native.cpus().map(([model, speed, [user, nice, sys, idle, irq]]) => (
    { model, speed, times: { user, nice, sys, idle, irq } })),
  getPriority,
  loadavg: () => native.loadAverages(),
  networkInterfaces,
  setPriority,
  userInfo,
  EOL: '\n',
  devNull: '/dev/null',
};
Object.defineProperties(os, { EOL: { writable: false }, devNull: { writable: false } });
defineLazy(os, 'constants', () => require('../../base/os-constants.js'));

module.exports = os;
