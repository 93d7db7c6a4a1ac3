'use strict';

const util = require('node:util');
const show = require('./show.cjs');

const { MIMEType, parseArgs, styleText } = util;
const options = {
  all: { type: 'boolean', short: 'a' },
  name: { type: 'string', short: 'n', default: 'none' },
  tag: { type: 'string', multiple: true },
};
const parse = (line, more) => parseArgs({ args: line.split(' '), options, ...more });
const styled = (format, text = 'x') =>
  JSON.stringify(styleText(format, text, { validateStream: false }));
const kinds = (value) =>
  Object.keys(util.types)
    .filter((name) => util.types[name](value))
    .sort()
    .join();

show([
  () => parse('-anX --tag=1 --tag 2'),
  () => parse('-an X rest -- --all', { allowPositionals: true, tokens: true }),
  () => parse('--no-all', { allowNegative: true }),
  () => parse('--other=1 -xy --name', { strict: false }),
  () => parse('--other'),
  () => parse('--other', { allowPositionals: true }),
  () => parse('rest'),
  () => parse('--name'),
  () => parse('-n --all'),
  () => parse('--all=1'),
  () => parseArgs({ options: { a: { type: 'number' } } }),
  () => parseArgs({ options: { a: { type: 'string', short: 'ab' } } }),
  () => parseArgs({ options: { a: { type: 'string', multiple: true, default: 'a' } } }),
  () => styled('red'),
  () => styled(['bold', 'bgBlue', 'none']),
  () => styled('red', 'a\x1b[34mb\x1b[39mc'),
  () => styled(['bold', 'dim'], 'a\x1b[22mb'),
  () => styled('#f80'),
  () => styled('pink').length,
  () => styled('red', 1),
  () => styleText('red', 'plain', { stream: new (require('node:stream').PassThrough)() }),
  () => util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://a\x07b\x1b]8;;\x07\x1b[2K'),
  () => util.parseEnv('A=1 # c\nexport B="x\\ny"\r\nC=\'a\nb\'\n#D=1\nE=\nF=`q`\nbad\nA=2'),
  () =>
    ((type) => [type.essence, [...type.params], `${type}`])(
      new MIMEType('Text/HTML; A="b c";a=2;x'),
    ),
  () =>
    ((type) => (type.params.set('q', '"'), (type.subtype = 'X'), JSON.stringify(type)))(
      new MIMEType('a/b'),
    ),
  () => new MIMEType('text'),
  () => new MIMEType('a b/c'),
  () => util.diff('kitten', 'sitting'),
  () => util.diff(['a', 'b', 'c'], ['b', 'd']),
  () => util.diff('a', 'a'),
  () => util.diff(1, 'a'),
  () => [
    util.getSystemErrorName(-2),
    util.getSystemErrorMessage(-2),
    util.getSystemErrorMap().get(-13),
  ],
  () => util.getSystemErrorName(2),
  () => util.convertProcessSignalToExitCode('SIGTERM'),
  () => util.toUSVString('a\ud800'),
  () =>
    [
      new Map(),
      new Uint8Array(),
      Object(1n),
      async function* () {},
      new Proxy({}, {}),
      new Error(),
    ].map(kinds),
  () => [util.promisify(Math.max), util.callbackify(async (a) => a).length],
  () => util.promisify(1),
  () => util.inherits(class {}, {}),
  () => util.deprecate(() => {}, 'm', 1),
  () => Object.keys(util.getCallSites(1)[0]).sort(),
  () => [util.debuglog('none').enabled, util.isDeepStrictEqual([NaN], [NaN])],
]);
