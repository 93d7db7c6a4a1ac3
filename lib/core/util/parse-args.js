'use strict';

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const {
  validateArray,
  validateBoolean,
  validateObject,
  validateString,
} = require('../../base/validate.js');

/**
 * @typedef {object} OptionSpec
 * @property {'string' | 'boolean'} type
 * @property {string} [short]
 * @property {boolean} [multiple]
 * @property {unknown} [default]
 *
 * @typedef {object} OptionToken
 * @property {'option'} kind
 * @property {string} name
 * @property {string} rawName
 * @property {number} index
 * @property {string | undefined} value
 * @property {boolean | undefined} inlineValue
 *
 * @typedef {OptionToken
 *   | { kind: 'positional', index: number, value: string }
 *   | { kind: 'option-terminator', index: number }} Token
 * @typedef {Map<string, OptionSpec>} Specs
 */

/**
 * Only own properties count, so that a polluted prototype cannot change the parse.
 * @param {object} object
 * @returns {Record<string, any>}
 */
function ownProperties(object) {
  return Object.assign(Object.create(null), object);
}

/**
 * @param {string} name
 * @param {object} given
 * @returns {OptionSpec}
 */
function readSpec(name, given) {
  const path = `options.${name}`;
  validateObject(given, path);
  const spec = ownProperties(given);
  if (spec.type !== 'string' && spec.type !== 'boolean') {
    throw invalidArgType(`${path}.type`, "('string|boolean')", spec.type);
  }
  if ('short' in spec) {
    validateString(spec.short, `${path}.short`);
    if (spec.short.length !== 1) {
      throw invalidArgValue(`${path}.short`, spec.short, 'must be a single character');
    }
  }
  if ('multiple' in spec) validateBoolean(spec.multiple, `${path}.multiple`);
  if (spec.default !== undefined) {
    const validate = spec.type === 'string' ? validateString : validateBoolean;
    if (spec.multiple) {
      validateArray(spec.default, `${path}.default`);
      for (const [i, item] of spec.default.entries()) validate(item, `${path}.default[${i}]`);
    } else {
      validate(spec.default, `${path}.default`);
    }
  }
  return /** @type {OptionSpec} */ (spec);
}

/** @param {unknown} arg */
function looksLikeOption(arg) {
  return typeof arg === 'string' && arg.length > 1 && arg[0] === '-';
}

/**
 * @param {string[]} args
 * @param {Specs} specs
 * @returns {Token[]}
 */
function tokenize(args, specs) {
  /** @type {Token[]} */
  const tokens = [];
  let index = 0;
  let isPastTerminator = false;

  /** @type {(name: string, rawName: string, inline?: string) => void} */
  const addOption = (name, rawName, inline) => {
    const takesNext = inline === undefined && specs.get(name)?.type === 'string';
    const value = takesNext ? (args[index + 1] ?? undefined) : inline;
    const inlineValue = value === undefined ? undefined : !takesNext;
    tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
    if (inlineValue === false) index++;
  };
  /** @param {string} letters */
  const addShortOptions = (letters) => {
    for (let i = 0; i < letters.length; i++) {
      const name = [...specs].find(([, spec]) => spec.short === letters[i])?.[0] ?? letters[i];
      const takesRest = specs.get(name)?.type === 'string' && i + 1 < letters.length;
      addOption(name, `-${letters[i]}`, takesRest ? letters.slice(i + 1) : undefined);
      if (takesRest) return;
    }
  };

  for (; index < args.length; index++) {
    const arg = args[index];
    if (isPastTerminator || !looksLikeOption(arg)) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      isPastTerminator = true;
    } else if (arg[1] !== '-') {
      addShortOptions(arg.slice(1));
    } else if (arg.includes('=', 3)) {
      const equals = arg.indexOf('=');
      addOption(arg.slice(2, equals), arg.slice(0, equals), arg.slice(equals + 1));
    } else {
      addOption(arg.slice(2), arg);
    }
  }
  return tokens;
}

/** @param {string} message */
function badValue(message) {
  return codedError(TypeError, 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message);
}

/**
 * @param {OptionToken} token
 * @param {Specs} specs
 * @param {{ allowNegative: boolean, allowPositionals: boolean }} config
 */
function checkUsage({ name, rawName, value, inlineValue }, specs, config) {
  const mayNegate = config.allowNegative && name.startsWith('no-') && !specs.has(name);
  const known = mayNegate ? name.slice(3) : name;
  const spec = specs.get(known);
  if (spec === undefined || (mayNegate && spec.type !== 'boolean')) {
    const advice = config.allowPositionals
      ? ". To specify a positional argument starting with a '-', place it at the end of the " +
        `command after '--', as in '-- ${JSON.stringify(rawName)}`
      : '';
    const message = `Unknown option '${rawName}'${advice}`;
    throw codedError(TypeError, 'ERR_PARSE_ARGS_UNKNOWN_OPTION', message);
  }
  const spelling = `${spec.short ? `-${spec.short}, ` : ''}--${known}`;
  if (spec.type === 'string' && typeof value !== 'string') {
    throw badValue(`Option '${spelling} <value>' argument missing`);
  }
  if (spec.type === 'boolean' && value !== undefined) {
    throw badValue(`Option '${spelling}' does not take an argument`);
  }
  if (!inlineValue && looksLikeOption(value)) {
    const short = rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`;
    throw badValue(
      `Option '${rawName}' argument is ambiguous.\n` +
        `Did you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use '--${name}=-XYZ'${short}.`,
    );
  }
}

function scriptArguments() {
  const hasNoScript = process.execArgv.some((flag) =>
    /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(flag),
  );
  return process.argv.slice(hasNoScript ? 1 : 2);
}

/** @param {object} given */
function readConfig(given) {
  const own = ownProperties(given);
  const strict = own.strict ?? true;
  const flags = {
    strict,
    allowPositionals: own.allowPositionals ?? !strict,
    tokens: own.tokens ?? false,
    allowNegative: own.allowNegative ?? false,
  };
  const args = own.args ?? scriptArguments();
  const options = own.options ?? {};
  validateArray(args, 'args');
  for (const [name, value] of Object.entries(flags)) validateBoolean(value, name);
  validateObject(options, 'options');
  const specs = new Map(
    Object.entries(options).map(([name, spec]) => [name, readSpec(name, spec)]),
  );
  return { ...flags, args, specs };
}

/** @param {object} [given] */
function parseArgs(given = {}) {
  const config = readConfig(given);
  const { specs } = config;
  const tokens = tokenize(config.args, specs);
  /** @type {Record<string, any>} */
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!config.allowPositionals) {
        const message =
          `Unexpected argument '${token.value}'. ` +
          'This command does not take positional arguments';
        throw codedError(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', message);
      }
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      if (config.strict) checkUsage(token, specs, config);
      const isNegated =
        config.allowNegative && token.name.startsWith('no-') && token.value === undefined;
      if (isNegated) token.name = token.name.slice(3);
      if (token.name === '__proto__') continue;
      const value = token.value ?? !isNegated;
      if (specs.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, spec] of specs) {
    if (spec.default !== undefined && name !== '__proto__') values[name] ??= spec.default;
  }
  return config.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
