'use strict';

// Who the process runs as, and the permissions of the files that it makes.

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateUint32 } = require('../../base/validate.js');

const native = binding('credentials');
const systemErrors = binding('systemErrors');

/** @typedef {number | string} Identity An id or a name. */

/**
 * @param {unknown} identity
 * @param {string} name
 */
function validateIdentity(identity, name) {
  if (typeof identity === 'number') validateUint32(identity, name);
  else if (typeof identity !== 'string') throw invalidArgType(name, ['number', 'string'], identity);
}

/**
 * @param {'User' | 'Group'} kind
 * @param {Identity} identity
 * @param {string} name
 */
function toId(kind, identity, name) {
  validateIdentity(identity, name);
  if (typeof identity === 'number') return identity;
  const id = kind === 'User' ? native.userId(identity) : native.groupId(identity);
  if (id !== undefined) return id;
  const message = `${kind} identifier does not exist: ${identity}`;
  throw codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', message);
}

/**
 * @param {number} errno
 * @param {string} syscall
 */
function check(errno, syscall) {
  if (errno === 0) return;
  const code = systemErrors.name(errno);
  const message = systemErrors.message(errno).replace(/^./, (letter) => letter.toUpperCase());
  throw Object.assign(new Error(`${code}, ${message}`), { errno: -errno, code, syscall });
}

/**
 * @param {'setuid' | 'seteuid' | 'setgid' | 'setegid'} syscall
 * @param {'User' | 'Group'} kind
 */
function setter(syscall, kind) {
  return (/** @type {Identity} */ id) => check(native[syscall](toId(kind, id, 'id')), syscall);
}

/** @param {Identity[]} groups */
function setgroups(groups) {
  validateArray(groups, 'groups');
  const ids = groups.map((group, i) => toId('Group', group, `groups[${i}]`));
  check(native.setgroups(ids), 'setgroups');
}

/**
 * @param {Identity} user
 * @param {Identity} extraGroup
 */
function initgroups(user, extraGroup) {
  validateIdentity(user, 'user');
  const group = toId('Group', extraGroup, 'extraGroup');
  const name = typeof user === 'string' ? user : native.userName(user);
  if (name === undefined) {
    throw codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', `User identifier does not exist: ${user}`);
  }
  check(native.initgroups(name, group), 'initgroups');
}

function getgroups() {
  return [...new Set([...native.getgroups(), native.getegid()])];
}

/** @param {number | string} [mask] */
function umask(mask) {
  if (mask === undefined) {
    const current = native.umask(0);
    native.umask(current);
    return current;
  }
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask)) {
    throw invalidArgValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  }
  const bits = typeof mask === 'string' ? parseInt(mask, 8) : mask;
  validateUint32(bits, 'mask');
  return native.umask(bits);
}

const { getuid, geteuid, getgid, getegid } = native;

module.exports = {
  getuid, geteuid, getgid, getegid, getgroups, setgroups, initgroups, umask,
  setuid: setter('setuid', 'User'),
  seteuid: setter('seteuid', 'User'),
  setgid: setter('setgid', 'Group'),
  setegid: setter('setegid', 'Group'),
};
