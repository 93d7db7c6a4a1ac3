'use strict';

// Walks a value for `inspect`: depth, cycles, proxies, custom inspectors and properties.

const { isObject, isStackOverflow } = require('../../base/kinds.js');
const { describeOwn, hasOwn, ownKeys, prototypeOf } = require('./intrinsics.js');
const { layOut } = require('./layout.js');
const { Identity, STANDARD_CLASSES, findClass, findTag } = require('./naming.js');
const { escapeText, primitiveText, quote } = require('./primitives.js');
const { shapeOf } = require('./shapes.js');
const { textWidth } = require('./width.js');

const { className, isModuleNamespaceObject, proxyParts } = binding('values');

/** @typedef {import('./defaults.js').Settings} Settings */
/** @typedef {import('./shapes.js').Shape} Shape */

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
/** Past this many characters at one indentation, objects are no longer opened. */
const OUTPUT_LIMIT = 2 ** 27;
const PROTOTYPES_SHOWN = 3;

/** @param {string} name A loop is quicker than a pattern on such short text. */
function isBareKey(name) {
  for (let i = 0; i < name.length; i++) {
    const code = name.charCodeAt(i);
    const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
    if (!isLetter && code !== 0x5f && !(i > 0 && code >= 0x30 && code <= 0x39)) return false;
  }
  return name !== '';
}

class Printer {
  /** @type {object[]} The objects being printed, outermost first. */
  ancestors = [];
  indent = 0;
  /** The level of the object whose entries were started last. */
  lastOpened = 0;
  /** @type {Map<object, number> | undefined} The number given to each target of a cycle. */
  #references;
  /** @type {number[]} */
  #printedByIndent = [];
  #inspect;

  /**
   * @param {Settings} settings
   * @param {(value: unknown, options?: object) => string} inspect
   */
  constructor(settings, inspect) {
    this.settings = settings;
    this.#inspect = inspect;
  }

  /**
   * @param {any} value
   * @param {number} level How many objects enclose the value.
   * @returns {string}
   */
  print(value, level) {
    if (!isObject(value)) return primitiveText(value, this.settings, this.indent);
    const { stylize, showProxy } = this.settings;
    let target = value;
    let wrappers = 0;
    let parts = proxyParts(value);
    for (; parts !== undefined && parts[0] !== null; parts = proxyParts(target)) {
      if (showProxy) return this.#printProxy(parts, level);
      target = parts[0];
      wrappers++;
    }
    let text;
    if (parts !== undefined) {
      text = stylize('<Revoked Proxy>', 'special');
    } else {
      const custom = this.#printCustom(target, value, level);
      if (custom !== undefined) return custom;
      text = this.#printObject(target, level);
    }
    while (wrappers-- > 0) text = stylize('Proxy(', 'special') + text + stylize(')', 'special');
    return text;
  }

  /**
   * @param {unknown} value
   * @param {number} level
   * @param {number} [by]
   */
  printIndented(value, level, by = 2) {
    this.indent += by;
    const text = this.print(value, level);
    this.indent -= by;
    return text;
  }

  /**
   * An element of an array, which may be an accessor.
   * @param {object} owner
   * @param {PropertyKey} key
   * @param {number} level
   */
  printSlot(owner, key, level) {
    return this.#printDescribed(owner, describeOwn(owner, key) ?? {}, level, 2);
  }

  /** @param {string} text Printed as if at the left margin. */
  reindent(text) {
    return this.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }

  /** @param {number} level */
  #isTooDeep(level) {
    return this.settings.depth !== null && level > this.settings.depth;
  }

  /**
   * @param {unknown[]} parts
   * @param {number} level
   */
  #printProxy(parts, level) {
    if (this.#isTooDeep(level)) return this.settings.stylize('Proxy [Array]', 'special');
    const entries = parts.map((part) => this.printIndented(part, level + 1));
    const frame = { lead: '', open: 'Proxy [', close: ']' };
    return layOut(frame, entries, this.indent, this.lastOpened - level - 1, this.settings);
  }

  /**
   * @param {any} target
   * @param {object} receiver The target, or a proxy of it.
   * @param {number} level
   * @returns {string | undefined} Undefined if the value has no opinion.
   */
  #printCustom(target, receiver, level) {
    if (!this.settings.customInspect) return undefined;
    const custom = target[CUSTOM];
    if (typeof custom !== 'function' || custom === this.#inspect) return undefined;
    // A class's prototype has the method but not the state that it reads.
    if (describeOwn(target, 'constructor')?.value?.prototype === target) return undefined;

    const depth = this.settings.depth === null ? null : this.settings.depth - level;
    const isForeign = receiver !== target || !(target instanceof Object);
    const options = isForeign ? this.#inertSettings() : { stylize: undefined, ...this.settings };
    const result = Reflect.apply(custom, receiver, [depth, options, this.#inspect]);
    if (result === receiver) return undefined;
    return typeof result === 'string' ? this.reindent(result) : this.print(result, level);
  }

  /** Settings that give code in another context no object of this one. */
  #inertSettings() {
    const inert = Object.create(null);
    for (const [key, value] of Object.entries(this.settings)) {
      if (!isObject(value)) inert[key] = value;
    }
    /** @type {Settings['stylize']} */
    const stylize = (text, style) => {
      try {
        return `${this.settings.stylize(text, style)}`;
      } catch {
        return text;
      }
    };
    inert.stylize = Object.setPrototypeOf(stylize, null);
    return inert;
  }

  /**
   * @param {object} value
   * @param {string | undefined} classFound
   * @param {number} level
   */
  #identify(value, classFound, level) {
    /** @type {string | null} */
    let name = classFound ?? null;
    const prototype = name === null ? prototypeOf(value) : null;
    if (prototype !== null) {
      let parent = 'Complex prototype';
      if (!this.#isTooDeep(level)) {
        parent =
          this.#identify(prototype, findClass(prototype)?.name, level + 1).name ??
          this.#inspect(prototype, { ...this.settings, customInspect: false, depth: -1 });
      }
      name = `${className(value)} <${parent}>`;
    }
    return new Identity(value, name, findTag(value, name, this.settings.showHidden));
  }

  /**
   * @param {object} value
   * @param {number} level
   */
  #printObject(value, level) {
    const { stylize, showHidden } = this.settings;
    if (this.ancestors.includes(value)) {
      this.#references ??= new Map();
      if (!this.#references.has(value)) this.#references.set(value, this.#references.size + 1);
      return stylize(`[Circular *${this.#references.get(value)}]`, 'special');
    }
    const found = findClass(value);
    const identity = this.#identify(value, found?.name, level);
    const isTooDeep = this.#isTooDeep(level);
    const showsInherited = showHidden && !isTooDeep && found !== undefined &&
      !(found.holder === prototypeOf(value) && STANDARD_CLASSES.has(found.name));
    const inherited = showsInherited ? this.#printPrototypes(value, level) : [];
    const shape = shapeOf(this, value, identity, isTooDeep);
    if (shape.bare !== undefined && shape.keys.length + inherited.length === 0) return shape.bare;
    if (isTooDeep) {
      const label = identity.plainLabel();
      return stylize(identity.name === null ? label : `[${label}]`, 'special');
    }

    const { indent } = this;
    const depth = this.ancestors.push(value) - 1;
    this.lastOpened = level + 1;
    let entries;
    try {
      entries = this.#printEntries(value, shape, inherited, level + 1);
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      this.indent = indent;
      const reason = 'Inspection interrupted prematurely. Maximum call stack size exceeded.';
      return stylize(`[${identity.plainLabel()}: ${reason}]`, 'special');
    } finally {
      while (this.ancestors.length > depth) this.ancestors.pop();
    }
    return this.#finish(value, shape, entries, level + 1);
  }

  /**
   * @param {object} value
   * @param {Shape} shape
   * @param {string[]} inherited
   * @param {number} level
   */
  #printEntries(value, shape, inherited, level) {
    const { sorted, stylize } = this.settings;
    const items = shape.items?.(level) ?? [];
    let properties = shape.inherited?.map((key) => {
      const shown = this.printIndented(readOrUndefined(value, key), level);
      return `${stylize(`[${key}]`, 'string')}: ${shown}`;
    }) ?? [];
    const { keys } = shape;
    for (let i = 0; i < keys.length; i++) {
      properties.push(this.#printProperty(value, value, keys[i], level, shape.list !== undefined));
    }
    if (inherited.length > 0) properties = properties.concat(inherited);
    if (properties.length === 0 && !sorted) return items;
    if (!sorted) return items.length === 0 ? properties : items.concat(properties);
    const compare = sorted === true ? undefined : sorted;
    if (shape.list !== undefined) return items.concat(properties.sort(compare));
    return items.concat(properties).sort(compare);
  }

  /**
   * @param {object} value
   * @param {Shape} shape
   * @param {string[]} entries
   * @param {number} level
   */
  #finish(value, shape, entries, level) {
    const { settings, indent } = this;
    const reference = this.#references?.get(value);
    if (reference !== undefined) {
      const mark = settings.stylize(`<ref *${reference}>`, 'special');
      if (settings.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.lead = shape.lead === '' ? mark : `${mark} ${shape.lead}`;
    }
    const text = layOut(shape, entries, indent, this.lastOpened - level, settings);
    this.#printedByIndent[indent] = (this.#printedByIndent[indent] ?? 0) + text.length;
    if (this.#printedByIndent[indent] > OUTPUT_LIMIT) settings.depth = -1;
    return text;
  }

  /**
   * The data and accessors that the nearest prototypes of user-made classes give the value.
   * @param {object} value
   * @param {number} level
   */
  #printPrototypes(value, level) {
    const entries = [];
    const shadowed = new Set();
    let holder = prototypeOf(value);
    this.ancestors.push(value);
    for (let i = 0; i < PROTOTYPES_SHOWN && holder !== null; i++, holder = prototypeOf(holder)) {
      if (STANDARD_CLASSES.has(describeOwn(holder, 'constructor')?.value?.name)) break;
      for (const key of ownKeys(holder)) {
        const isShadowed = hasOwn(value, key) || shadowed.has(key);
        shadowed.add(key);
        if (isShadowed || key === 'constructor') continue;
        if (typeof describeOwn(holder, key)?.value === 'function') continue;
        const entry = this.#printProperty(holder, value, key, level, false);
        entries.push(this.settings.colors ? `\x1b[2m${entry}\x1b[22m` : entry);
      }
    }
    this.ancestors.pop();
    return entries;
  }

  /**
   * @param {any} holder
   * @param {object} receiver
   * @param {PropertyKey} key
   * @param {number} level
   * @param {boolean} isInList
   */
  #printProperty(holder, receiver, key, level, isInList) {
    const { compact, breakLength, stylize } = this.settings;
    let descriptor;
    try {
      descriptor = describeOwn(holder, key) ?? { value: holder[key], enumerable: true };
    } catch (error) {
      if (!isModuleNamespaceObject(holder)) throw error;
      return `${this.#printKey(key, true)}: ${stylize('<uninitialized>', 'special')}`;
    }
    const isDense = compact === true && !isInList;
    const text = this.#printDescribed(receiver, descriptor, level, isDense ? 3 : 2);
    const wraps = isDense && descriptor.value !== undefined && textWidth(text) > breakLength;
    const gap = wraps ? `\n${' '.repeat(this.indent + 3)}` : ' ';
    return `${this.#printKey(key, descriptor.enumerable)}:${gap}${text}`;
  }

  /**
   * @param {PropertyKey} key
   * @param {boolean | undefined} isEnumerable
   */
  #printKey(key, isEnumerable) {
    const { stylize } = this.settings;
    const name = String(key);
    let text;
    if (typeof key === 'symbol') text = stylize(escapeText(name), 'symbol');
    else if (!isBareKey(name)) text = stylize(quote(name), 'string');
    else text = name === '__proto__' ? "['__proto__']" : stylize(name, 'name');
    return isEnumerable ? text : `[${text}]`;
  }

  /**
   * @param {object} receiver
   * @param {PropertyDescriptor} descriptor
   * @param {number} level
   * @param {number} indentBy
   */
  #printDescribed(receiver, { value, get, set }, level, indentBy) {
    if (value !== undefined || (!get && !set)) return this.printIndented(value, level, indentBy);
    const { getters, stylize } = this.settings;
    if (!get) return stylize('[Setter]', 'special');
    const label = set ? 'Getter/Setter' : 'Getter';
    if (getters !== true && getters !== (set ? 'set' : 'get')) {
      return stylize(`[${label}]`, 'special');
    }
    let shown;
    const { indent } = this;
    try {
      const result = Reflect.apply(get, receiver, []);
      shown = this.printIndented(result, level);
      if (isObject(result)) return `${stylize(`[${label}]`, 'special')} ${shown}`;
    } catch (error) {
      this.indent = indent;
      shown = `<Inspection threw (${this.printIndented(error, level)})>`;
    }
    return `${stylize(`[${label}:`, 'special')} ${shown}${stylize(']', 'special')}`;
  }
}

/**
 * The getters of a detached DataView throw.
 * @param {any} view
 * @param {string} key
 */
function readOrUndefined(view, key) {
  try {
    return view[key];
  } catch {
    return view.buffer?.[key];
  }
}

module.exports = { Printer };
