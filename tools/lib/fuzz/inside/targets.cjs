// Finds what to call, and keeps the objects that calls give back to use in later ones.
'use strict';

const { builtinModules } = require('node:module');
const { isPromise, isProxy } = require('node:util').types;
const vm = require('node:vm');

const { note } = require('./journal.cjs');
const { below, pick } = require('./random.cjs');
const { isCallable } = require('./restraints.cjs');

/**
 * A target is `{name, fn, owner}`, where `owner` is the object or prototype that has the function.
 * The list grows, in random order, as results show more classes.
 */
const targets = [];

const MODULES = [...builtinModules.map((name) => name.replace(/^(node:)?/, 'node:')), 'globals'];

const LANGUAGE = vm.runInNewContext('Object.getOwnPropertyNames(globalThis)')
  .filter((name) => name !== 'console');
const LARGEST_KEPT = 1 << 20;
const KEPT_OF_EACH_CLASS = 6;
const DEEPEST_EXPORT = 3;

const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

/** Objects that are not to be searched: the language's, the fuzzer's, and those already done. */
const searched = new WeakSet([globalThis]);
/** Objects that are never used as arguments. */
const withheld = new WeakSet([globalThis, process]);
/** The latest objects of each class, by its prototype. */
const kept = new Map();
const names = new Set();

const isObject = (value) => Object(value) === value;

function* chainOf(object) {
  for (let link = object; link !== null && !isProxy(link); link = getPrototypeOf(link)) yield link;
}

const languageSamples = [[].values(), (function* () {})(), (async function* () {})()];
for (const value of [...LANGUAGE.map((name) => globalThis[name]), ...languageSamples]) {
  if (!isObject(value)) continue;
  for (const link of [...chainOf(value), ...chainOf(value.prototype ?? null)]) searched.add(link);
}

/** Marks one of the fuzzer's own values, whose functions are not targets. */
function disown(value) {
  if (isObject(value)) withheld.add(value);
  return value;
}

function isPublic(key) {
  if (typeof key === 'string') return !key.startsWith('_') && key !== 'constructor';
  return key.description?.startsWith('Symbol.') || Symbol.keyFor(key) !== undefined;
}

function addTarget(name, fn, owner) {
  if (names.has(name) || withheld.has(fn) || !isCallable(fn)) return;
  names.add(name);
  note('found', name);
  targets.splice(below(targets.length + 1), 0, { name, fn, owner });
}

function addMembers(label, owner) {
  for (const key of ownKeys(owner).filter(isPublic)) {
    const { value, get, set } = getOwnPropertyDescriptor(owner, key);
    const name = `${label}${typeof key === 'string' ? key : `[${key.description}]`}`;
    if (typeof value === 'function') addTarget(name, value, owner);
    if (get) addTarget(`get ${name}`, get, owner);
    // A module's setters only replace its exports.
    if (set && label.endsWith('#')) addTarget(`set ${name}`, set, owner);
  }
}

function className(prototype) {
  const constructor = getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  return (
    constructor?.name || getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value || 'object'
  );
}

function addClass(prototype) {
  for (const link of chainOf(prototype)) {
    if (searched.has(link)) return;
    searched.add(link);
    addMembers(`${className(link)}#`, link);
  }
}

function addExports(label, exports, depth = 0) {
  if (!isObject(exports) || searched.has(exports) || isProxy(exports)) return;
  searched.add(exports);
  // Reading a lazy export makes it an ordinary one.
  const keys = Object.getOwnPropertyNames(exports).filter(isPublic);
  const values = keys.map((key) => attempt(() => exports[key]));
  addMembers(`${label}.`, exports);
  if (typeof exports !== 'function') keep(exports);
  keys.forEach((key, index) => {
    if (key === 'prototype' && isObject(values[index])) addClass(values[index]);
    else if (depth < DEEPEST_EXPORT) addExports(`${label}.${key}`, values[index], depth + 1);
  });
}

function addModule(subject) {
  // Nearly every module gives Buffers, whose many methods would take its calls.
  if (subject !== 'node:buffer') searched.add(Buffer.prototype);
  if (subject !== 'globals') {
    const exports = require(subject);
    const label = subject.slice('node:'.length);
    if (typeof exports === 'function') addTarget(label, exports, undefined);
    addExports(label, disown(exports));
    return;
  }
  const own = Object.getOwnPropertyNames(globalThis)
    .filter((name) => !LANGUAGE.includes(name) && name !== 'process');
  addExports('global', disown(Object.fromEntries(own.map((name) => [name, globalThis[name]]))));
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function store(object) {
  const prototype = getPrototypeOf(object);
  const objects = kept.get(prototype) ?? [];
  kept.set(prototype, objects);
  if (objects.includes(object)) return false;
  objects[objects.length < KEPT_OF_EACH_CLASS ? objects.length : below(objects.length)] = object;
  if (prototype !== null) addClass(prototype);
  return true;
}

/** Takes a result or a callback's argument, with the objects that it holds or promises. */
function keep(value, depth = 0) {
  if (typeof value !== 'object' || value === null || withheld.has(value) || isProxy(value)) return;
  // Patching a prototype would break the fuzzer rather than the runtime.
  if (Object.hasOwn(value, 'constructor')) return;
  attempt(() => {
    if (isPromise(value)) {
      value.then((result) => keep(result), () => {});
    } else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
      if (value.byteLength <= LARGEST_KEPT) store(value);
    } else if (store(value) && depth === 0 && !(value.length > KEPT_OF_EACH_CLASS)) {
      for (const key of ownKeys(value).filter(isPublic)) {
        keep(getOwnPropertyDescriptor(value, key).value, depth + 1);
      }
    }
  });
}

/** Takes what `target` gave, which may bring functions of its own. */
function keepResult(target, result) {
  if (!isObject(result) || withheld.has(result) || isProxy(result) || searched.has(result)) return;
  keep(result);
  if (target.name.includes('()')) return;
  if (typeof result === 'function') addTarget(`${target.name}()`, result, undefined);
  else if ([null, Object.prototype].includes(getPrototypeOf(result)))
    addMembers(`${target.name}().`, result);
}

/** A kept object that inherits from `prototype`, or with none given, any kept object. */
function keptObject(prototype) {
  const inherits = (own) =>
    own === prototype || Object.prototype.isPrototypeOf.call(prototype, own);
  const classes = [...kept.keys()].filter((own) => prototype === undefined || inherits(own));
  return classes.length > 0 ? pick(kept.get(pick(classes))) : undefined;
}

module.exports = {
  MODULES, addModule, attempt, disown, keep, keepResult, keptObject, targets,
};
