// An unpacked archive and an installed prefix work alone: in an odd place, with no environment.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, test } from 'node:test';

import { root } from '../../tools/lib/paths.mjs';
import certificates from '../js/tls/certificates.js';
import { makeFolder, runTool } from './fixtures/tool.mjs';

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gyre's é & 日本 #1 ")));
const home = path.join(folder, 'unpacked');
const gyre = path.join(home, 'bin/gyre');

function run(program, args, options) {
  return spawnSync(program, args, { cwd: folder, encoding: 'utf8', env: {}, ...options });
}

function outputOf(program, args, options) {
  const { status, stdout, stderr } = run(program, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  return name;
}

before(() => {
  const { status, stderr } = runTool('package', ['--no-build', '--out', 'gyre.tar'], folder);
  assert.equal(status, 0, stderr);
  fs.mkdirSync(home);
  outputOf('tar', ['-xf', '../gyre.tar', '--strip-components=1'], { cwd: home, env: process.env });
});
after(() => fs.rmSync(folder, { recursive: true }));

test('every library but the C library is loaded from the archive', () => {
  const code = 'fs.readFileSync("/proc/self/maps", "utf8")';
  const loaded = outputOf(gyre, ['-p', code]).match(/\/.*\.so\b.*/g);
  assert.ok(loaded.some((file) => file.startsWith(`${home}/lib/gyre/libnode`)));
  const isGlibc = (file) => /\/(ld-linux[^/]*|lib(c|m|dl|rt|pthread))\.so[.\d]*$/.test(file);
  assert.deepEqual(loaded.filter((file) => !file.startsWith(home) && !isGlibc(file)), []);
});

test('no file links to or names the toolchain', () => {
  const toolchain = path.join(root, '.prefix/toolchain');
  for (const entry of fs.readdirSync(home, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    assert.ok(entry.isFile(), entry.name);
    const bytes = fs.readFileSync(path.join(entry.parentPath, entry.name));
    for (const name of [toolchain, fs.realpathSync(toolchain)]) {
      assert.ok(!bytes.includes(name), entry.name);
    }
  }
});

test('the licences of the libraries and of the bundled packages are there', () => {
  const licences = path.join(home, 'share/gyre/licences');
  const { dependencies } = JSON.parse(fs.readFileSync(path.join(root, 'deps/package.json')));
  const bundled = Object.entries(dependencies).map(([name, version]) => `npm/${name}-${version}`);
  const libraries = ['nodejs-*', 'libuv-*', 'openssl-*', 'icu-*', 'libstdcxx-*'];
  for (const name of ['gyre', ...libraries, ...bundled]) {
    assert.notDeepEqual(fs.globSync(`${name}/*`, { cwd: licences }), [], name);
  }
});

test("an addon loads, and binds to gyre's Node-API", () => {
  const addon = path.join(folder, 'addon.node');
  fs.copyFileSync(path.join(root, 'out/release/addons/self_registering.node'), addon);
  assert.equal(outputOf(gyre, ['-p', 'require("./addon.node")']), '42\n');
});

test('a script runs, with a built-in module and a child of its own', () => {
  const script = write('main.mts', `
    import { execFileSync } from 'node:child_process';
    const answer: string = execFileSync(process.execPath, ['-p', '6 * 7'], { encoding: 'utf8' });
    console.log(answer.trim());`);
  assert.equal(outputOf(gyre, [script]), '42\n');
});

test('#!/usr/bin/env gyre works through a link on PATH', () => {
  fs.mkdirSync(path.join(folder, 'links'));
  fs.symlinkSync(gyre, path.join(folder, 'links/gyre'));
  const script =
    write('greet', '#!/usr/bin/env gyre\nconsole.log(process.execPath, process.argv[2])');
  const env = { PATH: path.join(folder, 'links') };
  assert.equal(outputOf(`./${script}`, ['--é'], { env }), `${gyre} --é\n`);
});

test('Intl has its locales and time zones', () => {
  const code = `const date = new Date('2026-07-01T12:00Z');
    [date.getHours(), date.toLocaleString('de', { timeZone: 'Asia/Tokyo', dateStyle: 'long',
      timeStyle: 'short' }), new TextDecoder('shift_jis').decode(Buffer.of(0x93, 0xfa))].join('|')`;
  const env = { TZ: 'America/New_York' };
  assert.equal(outputOf(gyre, ['-p', code], { env }), '8|1. Juli 2026 um 21:00|日\n');
});

test('the REPL evaluates', () => {
  assert.match(outputOf(gyre, ['-i'], { input: 'const a = await 6\na * 7\n' }), /> 42\n/);
});

test('an HTTPS request is verified and answered', () => {
  const { authority, localhost: { key, cert } } = certificates;
  const script = write('https.js', `
    const https = require('node:https');
    const server = https.createServer(${JSON.stringify({ key, cert })});
    server.on('request', (_, response) => response.end('hi'));
    server.listen(0, '127.0.0.1', () => {
      const url = 'https://127.0.0.1:' + server.address().port;
      https.get(url).on('error', ({ code }) => {
        console.log(code);
        https.get(url, { ca: ${JSON.stringify(authority.cert)} }, (response) => {
          response.on('end', () => server.close()).pipe(process.stdout);
        });
      });
    });`);
  assert.equal(outputOf(gyre, [script]), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE\nhi');
});

test('a trace is printed, and written as a page', () => {
  const script = write('traced.js', 'setImmediate(function whenIdle() {})');
  assert.match(run(gyre, ['--trace-loop', script]).stderr, /immediate +whenIdle/);
  outputOf(gyre, ['--trace-loop=trace.html', script]);
  assert.match(fs.readFileSync(path.join(folder, 'trace.html'), 'utf8'), /<html[^]*whenIdle/);
});

test('an exploration finds a race, which then replays', () => {
  const race = fs.readFileSync(path.join(root, 'test/races/immediate-vs-timeout.cjs'));
  const script = write('race.cjs', race);
  const found = run(gyre, ['--explore', '--schedule-out=found.json', script]);
  assert.match(found.stdout + found.stderr, /Found a failure/);
  assert.match(run(gyre, ['--replay=found.json', script]).stderr, /AssertionError[^]*0 !== 40/);
});

test('tools/install replaces its own files in a prefix and no others', (t) => {
  const prefix = makeFolder(t, { 'bin/gyre': '', 'lib/gyre/old.so': '', 'lib/other.so': '' });
  const { status, stderr } = runTool('install', ['--no-build', '--prefix', prefix]);
  assert.equal(status, 0, stderr);
  assert.equal(outputOf(path.join(prefix, 'bin/gyre'), ['-p', '6 * 7']), '42\n');
  assert.deepEqual(fs.readdirSync(path.join(prefix, 'lib')), ['gyre', 'other.so']);
  assert.ok(!fs.existsSync(path.join(prefix, 'lib/gyre/old.so')));
});

test('tools/install names a prefix that is missing or unusable', () => {
  assert.match(runTool('install', []).stderr, /--prefix/);
  const { status, stderr } = runTool('install', ['--prefix', `${write('file', '')}/below`], folder);
  assert.equal(status, 2);
  assert.match(stderr, /not a directory.*file\/below/);
});
