'use strict';

// Recognises what kind of object a value is and says how that kind is printed.

const { isError } = require('../../base/kinds.js');
const { Kind, hasOnly, outlineOf } = require('../../base/outline.js');
const collections = require('./collections.js');
const { describeError } = require('./error-text.js');
const { stylizeNoColor } = require('./inspect.js');
const intrinsics = require('./intrinsics.js');
const { primitiveText } = require('./primitives.js');

const values = binding('values');
const { hasOwn, isArray, isEnumerable, keysOf, namesOf, prototypeOf, symbolsOf } = intrinsics;

/** @typedef {import('./printer.js').Printer} Printer */
/** @typedef {import('./naming.js').Identity} Identity */

/**
 * @typedef {object} ShapeParts
 * @property {PropertyKey[]} keys The properties to print after the items.
 * @property {(level: number) => string[]} [items]
 * @property {string} [bare] The whole text if there are no properties. Absent if there are items.
 * @property {string[]} [inherited] Getters on the prototype that are printed as if own.
 * @typedef {import('./layout.js').Frame & ShapeParts} Shape
 */

/**
 * @param {object} value
 * @param {boolean} showHidden
 * @returns {PropertyKey[]}
 */
function listKeys(value, showHidden) {
  /** @type {PropertyKey[]} */
  let keys;
  try {
    keys = showHidden ? namesOf(value) : keysOf(value);
  } catch (error) {
    // A namespace with an export not yet initialised refuses to say which keys are enumerable.
    if (!values.isModuleNamespaceObject(value)) throw error;
    keys = namesOf(value);
  }
  if (hasOnly(outlineOf(value), keys)) return keys;
  const symbols = symbolsOf(value);
  for (let i = 0; i < symbols.length; i++) {
    if (showHidden || isEnumerable(value, symbols[i])) keys.push(symbols[i]);
  }
  return keys;
}

/**
 * A value printed as `label { items, properties }`.
 * @param {string} label
 * @param {PropertyKey[]} keys
 * @param {Shape['items']} [items]
 * @returns {Shape}
 */
function container(label, keys, items) {
  const open = label === '' ? '{' : `${label} {`;
  return { lead: '', open, close: '}', keys, items, bare: items ? undefined : `${open}}` };
}

/**
 * A value printed as `label [ items, properties ]`.
 * @param {string} label
 * @param {ArrayLike<unknown>} list
 * @param {PropertyKey[]} keys
 * @param {Shape['items']} [items]
 * @returns {Shape}
 */
function sequence(label, list, keys, items) {
  const open = label === '' ? '[' : `${label} [`;
  return { lead: '', open, close: ']', keys, items, bare: items ? undefined : `${open}]`, list };
}

/**
 * A value with a text of its own, which properties may follow in braces.
 * @param {string} lead
 * @param {PropertyKey[]} keys
 * @param {string} [bare]
 * @returns {Shape}
 */
function atom(lead, keys, bare = lead) {
  return { lead, open: '{', close: '}', keys, bare };
}

/** @param {Function} fn */
function isClass(fn) {
  const source = intrinsics.functionSource(fn);
  // A method may be named `class`, or have a name that starts so.
  return source.endsWith('}') && /^class(?![\w$]|(?:\s|\/\*[^]*?\*\/|\/\/.*)*\()/.test(source);
}

/**
 * @param {Function} fn
 * @param {Identity} identity
 */
function classText(fn, { name, tag }) {
  let text = `class ${String((hasOwn(fn, 'name') && fn.name) || '(anonymous)')}`;
  if (name !== null && name !== 'Function') text += ` [${name}]`;
  if (tag !== '') text += ` [${tag}]`;
  const parent = name === null ? '[null prototype]' : prototypeOf(fn).name;
  return parent ? `[${text} extends ${String(parent)}]` : `[${text}]`;
}

/**
 * @param {Printer} printer
 * @param {Function} fn
 * @param {Identity} identity
 */
function functionText(printer, fn, identity) {
  if (isClass(fn)) return classText(fn, identity);
  const { name, tag } = identity;
  const kind =
    (values.isAsyncFunction(fn) ? 'Async' : '') +
    (values.isGeneratorFunction(fn) ? 'GeneratorFunction' : 'Function');
  let own = ' (anonymous)';
  if (fn.name !== '')
    own = `: ${typeof fn.name === 'string' ? fn.name : printer.print(fn.name, 0)}`;
  let text = `[${kind}${name === null ? ' (null prototype)' : ''}${own}]`;
  if (name !== null && name !== kind) text += ` ${name}`;
  return tag === '' ? text : `${text} [${tag}]`;
}

/**
 * @param {Printer} printer
 * @param {object} box
 * @param {Identity} identity
 * @param {PropertyKey[]} keys
 */
function boxShape(printer, box, { name, tag }, keys) {
  /** @type {keyof typeof intrinsics.unbox} */
  let kind = 'Symbol';
  if (values.isNumberObject(box)) kind = 'Number';
  else if (values.isStringObject(box)) kind = 'String';
  else if (values.isBooleanObject(box)) kind = 'Boolean';
  else if (values.isBigIntObject(box)) kind = 'BigInt';
  const inner = intrinsics.unbox[kind](box);
  const origin = name === kind ? '' : ` (${name ?? 'null prototype'})`;
  const shown = primitiveText(inner, printer.settings, printer.indent, stylizeNoColor);
  const text = `[${kind}${origin}: ${shown}]${tag === '' ? '' : ` [${tag}]`}`;
  const named = kind === 'String' ? keys.slice(inner.length) : keys;
  return atom(text, named, printer.settings.stylize(text, kind.toLowerCase()));
}

/**
 * @param {Printer} printer
 * @param {any} value
 * @param {Identity} identity
 * @returns {Shape | undefined}
 */
function iterableShape(printer, value, identity) {
  const { showHidden } = printer.settings;
  if (isArray(value)) {
    const isPlain = identity.name === 'Array' && identity.tag === '';
    return sequence(
      isPlain ? '' : identity.label('Array', value.length),
      value,
      !showHidden && outlineOf(value) === Kind.ARRAY ? [] : values.namedKeys(value, showHidden),
      value.length > 0 ? (level) => collections.arrayItems(printer, value, level) : undefined,
    );
  }
  const viewKind = intrinsics.typedArrayKind(value);
  if (viewKind !== undefined) {
    const length = intrinsics.typedArrayLength(value);
    const view =
      identity.name === null ? new /** @type {any} */ (globalThis)[viewKind](value) : value;
    /** @param {number} level */
    const items = (level) => collections.typedArrayItems(printer, view, length, level);
    const keys = values.namedKeys(value, showHidden);
    const label = identity.label(viewKind, length);
    return sequence(label, value, keys, length > 0 || showHidden ? items : undefined);
  }
  const keys = listKeys(value, showHidden);
  if (values.isSet(value) || values.isMap(value)) {
    const isMap = values.isMap(value);
    const size = isMap ? intrinsics.mapSize(value) : intrinsics.setSize(value);
    /** @param {number} level */
    const items = (level) =>
      isMap
        ? collections.mapItems(printer, value, level)
        : collections.setItems(printer, value, level);
    return container(identity.label(isMap ? 'Map' : 'Set', size), keys, size ? items : undefined);
  }
  if (values.isMapIterator(value) || values.isSetIterator(value)) {
    const kind = values.isMapIterator(value) ? 'Map' : 'Set';
    const isRetagged = identity.tag !== '' && identity.tag !== `${kind} Iterator`;
    const yields = values.previewEntries(value)[1] ? 'Entries' : 'Iterator';
    const label = `${isRetagged ? `[${identity.tag}] ` : ''}[${kind} ${yields}]`;
    return container(label, keys, (level) => collections.iteratorItems(printer, value, level));
  }
  return undefined;
}

/**
 * @param {Printer} printer
 * @param {any} value
 * @param {Identity} identity
 * @param {PropertyKey[]} keys
 * @param {boolean} isTooDeep
 * @returns {Shape | undefined}
 */
function atomShape(printer, value, identity, keys, isTooDeep) {
  const { stylize } = printer.settings;
  /** @type {(kind: string, text: string) => string} */
  const labelled = (kind, text) => {
    const label = identity.label(kind);
    return label === kind ? text : `${label} ${text}`;
  };
  if (values.isRegExp(value)) {
    const literal = intrinsics.regExpText(identity.name === null ? new RegExp(value) : value);
    const text = stylize(labelled('RegExp', literal), 'regexp');
    return atom(text, isTooDeep ? [] : keys);
  }
  if (values.isDate(value)) {
    const isValid = !Number.isNaN(intrinsics.dateTime(value));
    const text = labelled('Date', isValid ? intrinsics.dateText(value) : 'Invalid Date');
    return atom(text, keys, stylize(text, 'date'));
  }
  if (isError(value)) {
    const described = describeError(printer, value, identity, keys);
    return atom(described.text, described.keys);
  }
  if (values.isBoxedPrimitive(value)) return boxShape(printer, value, identity, keys);
  if (identity.name === 'URL' && !isTooDeep && require('../url/file-url.js').isURL(value)) {
    return atom(
      value.href,
      keys.filter((key) => typeof key === 'string'),
    );
  }
  return undefined;
}

/**
 * @param {Printer} printer
 * @param {any} value
 * @param {Identity} identity
 * @param {PropertyKey[]} keys
 * @returns {Shape}
 */
function holderShape(printer, value, identity, keys) {
  if (values.isAnyArrayBuffer(value)) {
    const label = identity.label(values.isArrayBuffer(value) ? 'ArrayBuffer' : 'SharedArrayBuffer');
    const items = () => collections.bufferItems(printer, value);
    return { ...container(label, keys, items), inherited: ['byteLength'] };
  }
  if (ArrayBuffer.isView(value) && intrinsics.typedArrayKind(value) === undefined) {
    const shape = container(identity.label('DataView'), keys, () => []);
    return { ...shape, inherited: ['byteLength', 'byteOffset', 'buffer'] };
  }
  if (values.isPromise(value)) {
    const label = identity.label('Promise');
    return container(label, keys, (level) => collections.promiseItems(printer, value, level));
  }
  if (values.isWeakSet(value) || values.isWeakMap(value)) {
    const label = identity.label(values.isWeakSet(value) ? 'WeakSet' : 'WeakMap');
    return container(label, keys, (level) => collections.weakItems(printer, value, level));
  }
  if (values.isModuleNamespaceObject(value)) {
    return container(identity.label('Module'), keys, () => []);
  }
  if (values.isExternal(value)) {
    return atom('', [], printer.settings.stylize('[External]', 'special'));
  }
  return container(identity.plainLabel(), keys);
}

/**
 * @param {Printer} printer
 * @param {object} value
 * @param {Identity} identity
 * @param {boolean} isTooDeep
 * @returns {Shape}
 */
function shapeOf(printer, value, identity, isTooDeep) {
  if (Symbol.iterator in value || identity.name === null) {
    const shape = iterableShape(printer, value, identity);
    if (shape !== undefined) return shape;
  }
  const keys = listKeys(value, printer.settings.showHidden);
  if (typeof value === 'function') {
    const text = functionText(printer, value, identity);
    return atom(text, keys, printer.settings.stylize(text, 'special'));
  }
  if (identity.name === 'Object') {
    if (values.isArgumentsObject(value)) return container('[Arguments]', keys);
    return container(identity.tag === '' ? '' : identity.label('Object'), keys);
  }
  return (
    atomShape(printer, value, identity, keys, isTooDeep) ??
    holderShape(printer, value, identity, keys)
  );
}

module.exports = { shapeOf };
