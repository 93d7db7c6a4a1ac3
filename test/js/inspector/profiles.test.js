'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const vm = require('node:vm');
const { project } = require('../project.js');

const readAll = (folder) => fs.readdirSync(folder)
  .map((name) => JSON.parse(fs.readFileSync(`${folder}/${name}`, 'utf8')));

test('a session in the process takes the coverage of a script, as Vitest does', async () => {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  vm.runInNewContext('function f() {} f(); f();', {}, '/made up.js');
  const { result } = await session.post('Profiler.takePreciseCoverage');
  await assert.rejects(session.post('No.such'), { code: 'ERR_INSPECTOR_COMMAND' });
  session.disconnect();
  const { functions } = result.find(({ url }) => url === 'file:///made%20up.js');
  assert.deepEqual(functions[1].ranges, [{ startOffset: 0, endOffset: 15, count: 2 }]);
});

test('NODE_V8_COVERAGE follows children and workers, however they end', () => {
  const app = project({
    'main.js': `const { Worker } = require('node:worker_threads');
      const { spawnSync } = require('node:child_process');
      spawnSync(process.execPath, [__dirname + '/child.js'], { env: {}, cwd: '/' });
      new Worker('./ended.js').on('message', function() {
        this.terminate().then(() => new Worker('./left.js').on('message', () => process.exit()));
      });`,
    'child.js': 'throw 1;\n//# sourceMappingURL=child.map',
    'child.map': { version: 3, sources: ['child.ts'], mappings: 'AAAA' },
    'ended.js': 'require("node:worker_threads").parentPort.postMessage(0); for (;;);',
    'left.js': 'require("./ended.js");',
  });
  assert.equal(app.run(['main.js'], { env: { NODE_V8_COVERAGE: 'out' } }).stderr, '');
  const reports = readAll(app.file('out'));
  const own = reports.map(({ result }) => result.find(({ url }) => url.startsWith('file:')).url);
  assert.deepEqual(own.sort(), ['child.js', 'ended.js', 'left.js', 'main.js'].map(app.url));
  const maps = reports.find((report) => report['source-map-cache'])['source-map-cache'];
  assert.deepEqual(maps[app.url('child.js')].data.sources, [app.url('child.ts')]);
});

for (const flags of [[], ['--seed=1']]) {
  test(`the thread of module hooks gives its coverage too, with [${flags}]`, () => {
    const app = project({
      'main.js': `require('node:module').register('./hooks.mjs', 'file://' + __filename);
        import('node:os');`,
      'hooks.mjs': 'export const load = (url, context, next) => next(url, context);',
    });
    app.run([...flags, 'main.js'], { env: { NODE_V8_COVERAGE: 'out' } });
    const urls = readAll(app.file('out')).flatMap(({ result }) => result.map(({ url }) => url));
    assert.ok(urls.includes(app.url('hooks.mjs')));
  });
}

test('--cpu-prof and --heap-prof write profiles that name the busy function', () => {
  const app = project({
    'main.js': `function busy() {
        const end = process.cpuUsage().user + 50_000;
        while (process.cpuUsage().user < end) global.kept = Array.from({ length: 1e4 }, Object);
      }
      busy();
      process.kill(process.pid, 'SIGINT');`,
  });
  const flags = ['--cpu-prof', '--heap-prof', '--heap-prof-interval=128', '--diagnostic-dir=out'];
  assert.equal(app.run([...flags, 'main.js']).signal, 'SIGINT');
  assert.match(fs.readdirSync(app.file('out')).sort().join(), /^CPU\S+cpuprofile,Heap\S+heapprofile$/);
  for (const profile of readAll(app.file('out'))) assert.match(JSON.stringify(profile), /"busy"/);
});

test('a profile that cannot be written, or is wrongly asked for, is reported', () => {
  const app = project({ taken: '' });
  assert.match(app.run(['--cpu-prof', '--cpu-prof-dir=taken', '-e', '0']).stderr, /could not write/);
  assert.match(app.run(['--cpu-prof-dir=x', '-e', '0']).stderr, /must be used with --cpu-prof/);
  assert.equal(app.run(['--heap-prof', '--heap-prof-interval=x', '-e', '0']).status, 9);
});
