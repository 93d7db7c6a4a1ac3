// The parsers that take a string. Where one has an inverse or a twin, the two must agree.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const url = require('node:url');
const util = require('node:util');

const { inChunks } = require('./mutate.cjs');
const { pick } = require('./random.cjs');

const URLS = [
  'https://user:pass@example.test:8443/a/b/../c?d=e&f=%20#g',
  'http://127.0.0.1/',
  'http://[::1]:80/a',
  'file:///tmp/a%20b/c.js',
  'http://a.test/x/y.js?z',
  'data:text/plain;base64,AAAA',
  '//a.test/./b',
];

function parseUrl(input) {
  const parsed = new URL(input, pick([undefined, ...URLS.slice(0, 4)]));
  // A leading space changes nothing, but takes the URL off gyre's short path to the full parser.
  const fields = ({ href, origin, host, pathname, search, hash }) =>
    [href, origin, host, pathname, search, hash];
  assert.deepEqual(fields(new URL(parsed.href)), fields(new URL(` ${parsed.href}`)));
  url.fileURLToPath(parsed, { windows: pick([true, false]) });
}

function parseQuery(input) {
  const querystring = require('node:querystring');
  querystring.stringify(querystring.parse(input));
  const params = new URLSearchParams(input);
  assert.deepEqual([...new URLSearchParams(`${params}`)], [...params]);
}

function parsePath(input) {
  for (const style of [path.posix, path.win32]) {
    style.format(style.parse(input));
    style.relative(style.normalize(input), style.dirname(input));
    style.toNamespacedPath(input);
  }
  assert.equal(path.normalize(path.normalize(input)), path.normalize(input));
}

function parseMime(input) {
  const text = `${new util.MIMEType(input)}`;
  assert.equal(`${new util.MIMEType(text)}`, text);
}

function decodeText(input) {
  const { StringDecoder } = require('node:string_decoder');
  const encoding = pick(['utf8', 'utf16le', 'base64', 'hex']);
  const chunks = inChunks(input);
  const decoder = new StringDecoder(encoding);
  const whole = Buffer.concat(chunks);
  const pieces = chunks.map((chunk) => decoder.write(chunk));
  assert.equal(pieces.join('') + decoder.end(), whole.toString(encoding));
  const web = new TextDecoder(pick(['utf-8', 'utf-16be', 'gb18030']));
  const streamed =
    chunks.map((chunk) => web.decode(chunk, { stream: true })).join('') + web.decode();
  assert.equal(streamed, web.decode(whole));
  Buffer.from(input, encoding);
}

function parseAddress(input) {
  const { BlockList, SocketAddress, isIP } = require('node:net');
  isIP(input);
  SocketAddress.parse(input);
  new BlockList().fromJSON(input.split('\n'));
}

function parseSourceMap(mappings) {
  const { SourceMap } = require('node:module');
  new SourceMap({ version: 3, sources: ['a.ts'], names: ['f'], mappings }).findOrigin(2, 3);
}

function resolvePackages() {
  let count = 0;
  function parse(input) {
    const name = `package${count++}`;
    fs.mkdirSync(`node_modules/${name}`, { recursive: true });
    for (const file of ['package.json', 'a.js'])
      fs.writeFileSync(`node_modules/${name}/${file}`, input);
    const { resolve } = require('node:module').createRequire(
      path.resolve(`node_modules/${name}/a.js`),
    );
    resolve(pick([name, `${name}/a`, `${name}/lib/a`, '#a']));
  }
  const samples = [
    '{"main":"a","type":"module"}',
    '{"exports":[{"import":null},"./a.js"],"imports":{"#a":"./a.js"}}',
    '{"exports":{".":{"require":"./a.js"},"./lib/*":"./*.js","./a":["../a","./a.js"]}}',
  ];
  return { samples, parse, cost: 2 };
}

function typeKeys(input) {
  const { PassThrough } = require('node:stream');
  const keyboard = new PassThrough();
  const lines = require('node:readline').createInterface({
    input: keyboard,
    output: new PassThrough().resume(),
    terminal: true,
    completer: (line) => [[`${line}a`, `${line}b`], line],
  });
  // Ctrl+Z would otherwise stop the process.
  lines.on('SIGTSTP', () => {});
  for (const chunk of inChunks(input.slice(0, 500))) keyboard.emit('data', chunk);
  lines.close();
}

const of = (parse, ...samples) => () => ({ samples, parse });

module.exports = {
  'URL parser': of(parseUrl, ...URLS),
  'legacy URL parser': of((input) => url.parse(input, true, true).resolve(pick(URLS)), ...URLS),
  'query parser': of(parseQuery, 'a=1&b=%E2%82%AC&a=+&c', '?x=%zz&&=y'),
  'path parser': of(
    parsePath,
    '/a/../b/c.d',
    'C:\\a\\..\\b.c',
    '\\\\host\\share\\a',
    '\\\\?\\C:\\a',
  ),
  'MIME parser': of(parseMime, 'text/html; charset="utf-8"; a="b\\"c"', 'a/b+c;d=e'),
  '.env parser': of(util.parseEnv, 'A=1\nexport B="two\nlines" # note\r\nC=\'x\'\n# D=`y`\nE=`z`'),
  'parseArgs parser': of(
    (input) =>
      util.parseArgs({
        args: input.split(' '),
        options: { flag: { type: 'boolean', short: 'f' }, value: { type: 'string', short: 'v' } },
        strict: pick([true, false]),
        allowNegative: true,
        tokens: true,
      }),
    '-fv a --value=b --no-flag -- c',
    '--value -1 -vx',
  ),
  'text parser': of(
    decodeText,
    'a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80z',
    '\xff\xfe=\xd8\0\xde',
    'YWJj+/8=',
  ),
  'address parser': of(
    parseAddress,
    '[::ffff:127.0.0.1]:80',
    '127.0.0.1:1',
    'Subnet: IPv4 127.0.0.0/8\nRange: IPv6 ::1-::2\nAddress: IPv4 127.0.0.1',
  ),
  'source map parser': of(parseSourceMap, 'AAAA,SAASA;AACT,gBAAgB;;IAAI'),
  'package.json parser': resolvePackages,
  'key parser': () => ({
    samples: [
      'ab\x1b[D\x1b[1;5C\x7f\t\t\r\x1b[A\x17\x19\x1by\x1f',
      '\x1b[200~a\nb\x1b[201~\x1bOH\x0b',
    ],
    parse: typeKeys,
    cost: 4,
  }),
};
