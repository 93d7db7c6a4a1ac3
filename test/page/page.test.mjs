// What the trace page shows, and how it is moved through.
/* global document, getComputedStyle */

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { TRIP, open, openRace, page, position, press, text, texts } from './fixture.mjs';

test('a step shows the phase, the queues, the stack, the causes and the output', async () => {
  await open(`\ufeff${TRIP}`);
  await press('ArrowDown');
  await press('ArrowRight', 5);
  assert.equal(await text('.headline'), 'The program prints queued');
  assert.deepEqual(await texts('.stop.lit'), ['poll']);
  for (const [queue, names] of Object.entries({
    timers: ['timer'], check: ['immediate'], microtasks: ['job'], ticks: ['tick'], close: [],
  })) {
    assert.deepEqual(await texts(`.queue.${queue} .chip code`), names);
  }
  assert.deepEqual(await texts('.stack .frame'), ['stattedmain.js:6']);
  assert.deepEqual(await texts('.causes .run code'), ['statted', 'main.js']);
  assert.deepEqual(await texts('.printed'), ['queued\n']);
  await press('ArrowLeft');
  assert.deepEqual(await texts('.printed'), []);
  await press('ArrowLeft');
  assert.deepEqual(await texts('.queue.ticks .chip'), []);
});

test('the running and the scheduling line are marked, and c goes to the cause', async () => {
  await open(TRIP);
  await page.click('.order .run:has-text("immediate")');
  assert.deepEqual(await texts('.stop.lit'), ['check']);
  assert.equal(await text('.line.running'), '8function immediate() {}');
  assert.equal(await text('.line.scheduled'), '3  setImmediate(immediate);');
  await press('c');
  assert.equal(await text('.headline'), 'immediate joins the immediates');
});

test('an await is in no queue until its promise settles', async () => {
  await open(`const { promise, resolve } = Promise.withResolvers();
    (async function waiter() { await promise; })();
    setImmediate(function settler() { resolve(); });`);
  const places = async () => [await texts('.promises .chip code'),
    await texts('.queue.microtasks .chip code')];
  await press('ArrowDown');
  assert.deepEqual(await places(), [['waiter from line 2'], []]);
  await press('ArrowRight');
  assert.deepEqual(await places(), [[], ['waiter from line 2']]);
});

test('it plays to the end, and back to the start', async () => {
  await open(TRIP);
  await page.selectOption('.transport select', '60');
  await page.getByTitle('Play (Space)').click();
  await page.waitForSelector('.headline:has-text("ends with exit code 0")');
  await press('Shift+Space');
  await page.waitForSelector('.headline:has-text("The script starts")');
});

test('the timeline zooms, and a click on it moves the step', async () => {
  await open(TRIP);
  const span = async () => parseFloat(await text('.range'));
  const whole = await span();
  await press('+', 2);
  assert.ok(Math.abs(await span() / whole - 0.25) < 0.02);
  await press('0');
  await page.click('canvas', { position: { x: 1412, y: 5 } });
  assert.match(await text('.headline'), /The process ends/);
});

test('source, names and output stay text', async () => {
  const markup = '</script><!--<script><img src=x onerror="console.log(1)">/* modules */$&\u00e9';
  const source = `setImmediate({ '${markup}'() { console.log('${markup}'); } }['${markup}']);`;
  const name = '<img src=x>&amp;.js';
  await open(source, { name });
  await press('ArrowDown');
  assert.equal(await text('.headline code'), markup);
  await press('End');
  assert.equal(await text('.line code'), source);
  assert.equal(await text('.output pre'), `${markup}\n`);
  assert.equal(await text('.top h1'), name);
  assert.equal(await page.locator('img').count(), 0);
});

test('it follows the system theme, and can be switched', async () => {
  const isDark = async () => await page.locator('body').evaluate((body) => (
    parseInt(getComputedStyle(body).backgroundColor.slice('rgb('.length)))) < 128;
  await open('');
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.equal(await isDark(), true);
  await page.getByTitle('light and dark').click();
  assert.equal(await isDark(), false);
});

test('a page is written when a signal ends the program, with what still waits', async () => {
  await open('setInterval(function beat() {}, 9999); process.kill(process.pid);');
  await press('End');
  assert.equal(await text('.headline'), 'The process ends with SIGTERM');
  assert.deepEqual(await texts('.queue.timers .chip code'), ['beat']);
});

test('every step of a server, with internals, can be shown', async () => {
  await open(`const server = require('http').createServer((request, response) => {
      request.pipe(response);
    }).listen(0, '127.0.0.1', () => {
      const options = { host: '127.0.0.1', port: server.address().port, method: 'POST' };
      require('http').request(options, (reply) => reply.resume().on('end', () => {
        server.close();
        throw new Error('last words');
      })).end('body');
    });`, { flags: ['--trace-loop=t.html', '--trace-internals'] });
  const headlines = await page.locator('[type=range]').evaluate((slider) => (
    Array.from({ length: Number(slider.max) + 1 }, (_, index) => {
      slider.valueAsNumber = index;
      slider.dispatchEvent(new Event('input'));
      return document.querySelector('.narration').textContent;
    })));
  assert.ok(headlines.length > 30);
  assert.deepEqual(headlines.filter((line) => /undefined|NaN/.test(line)), []);
  assert.match(await text('.output pre'), /Error: last words/);
});

test('a long trace is cut at the limit, says so, and keeps the page small', async () => {
  const { stdout, stderr } = await open(`let left = 260_000;
    (function again() { if (left--) process.nextTick(again); else console.log('done'); })();`);
  assert.equal(stdout, 'done\n');
  assert.match(stderr, /cut at its limit of 250,000 callbacks/);
  assert.equal(await text('.cut'), 'Cut at the limit of 250,000 callbacks');
  await press('End');
  assert.match(await text('.headline'), /The trace was cut here/);
  await press('ArrowUp');
  assert.equal(await text('.badge b'), '#250000');
  assert.ok(await page.locator('*').count() < 2000);
});

test('a passing and a failing run open where they part, and stay aligned', async () => {
  const { status, stderr } = await openRace();
  assert.equal(status, 1, stderr);
  assert.equal(await page.locator('.transport').count(), 1);
  const state = async () => [await texts('.order .current.parting code'), await texts('.headline')];
  const atFirst = await state();
  assert.deepEqual(atFirst[0], ['prepare', 'use']);
  const start = await position();
  await press('End');
  assert.deepEqual(await texts('.headline'),
    ['The process ends with exit code 0', 'The process ends with exit code 1']);
  await press('ArrowLeft', await position() - start);
  assert.deepEqual(await state(), atFirst);
});

test('the delay that the schedule adds is a step of the failing run', async () => {
  await openRace();
  const isThere = async () => (await texts('.badge b')).includes('delay');
  while (await position() > 1 && !await isThere()) await press('ArrowLeft');
  const [passing, failing] = await texts('.headline');
  assert.match(failing, /stat \(main.js:4\).* ms/);
  assert.doesNotMatch(passing, /late/);
});

test('every callback is in the list, which can be searched and sorted by duration', async () => {
  await open(`for (let i = 0; i < 500; i++) setImmediate(function quick() {});
    setImmediate(function slow() {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 9000);
    });`, { flags: ['--trace-loop=t.html', '--virtual-time'] });
  await page.locator('.order .list').evaluate((list) => list.scrollTo(0, 1e6));
  await page.waitForSelector('.order .run:has-text("#502")');
  await page.getByTitle('Sort by duration').click();
  const first = page.locator('.order .run').first();
  assert.match(await first.getAttribute('title'),
    /^#502 immediate: slow\n[^]*waited .* ran 9000 ms$/);
  await press('/');
  await page.keyboard.type('quick #25');
  assert.equal(await text('.order h2 span span'), '11 callbacks');
  await press('Enter');
  assert.equal(await text('.headline'), 'An immediate runs: quick');
});

test('a click on output goes to the step that printed it, even one still to come', async () => {
  await open(TRIP);
  await page.click('.output a');
  assert.equal(await text('.headline'), 'The program prints queued');
});

test('a reload keeps the step and the theme', async () => {
  await page.emulateMedia({ colorScheme: 'light' });
  await open(TRIP);
  await press('ArrowRight', 3);
  await page.getByTitle('light and dark').click();
  await page.waitForURL(/step=4&theme=dark/);
  await page.reload();
  assert.equal(await position(), 4);
  assert.equal(await page.evaluate(() => document.documentElement.style.colorScheme), 'dark');
});

test('keys work after a speed is picked, and press the control that has the focus', async () => {
  await open(TRIP);
  await page.focus('.transport select');
  await page.selectOption('.transport select', '3');
  await press('ArrowRight');
  assert.equal(await position(), 2);
  await page.getByTitle('Next step').focus();
  await press('Space');
  await press('Enter');
  assert.equal(await position(), 4);
  for (const [key, name] of [['Space', 'tick'], ['Enter', 'job']]) {
    await page.focus(`.order .run:has(code:text-is("${name}"))`);
    await press(key);
    assert.equal(await text('.order .run.current:focus code'), name);
  }
});

test('the zoom buttons keep what is in view, when the step is not', async () => {
  await open('setTimeout(() => {}, 8000);', { flags: ['--trace-loop=t.html', '--virtual-time'] });
  const middle = async () => {
    const [span, from] = (await text('.range')).match(/[\d.]+(?= ms)/g).map(Number);
    return from + span / 2;
  };
  await page.hover('canvas', { position: { x: 1200, y: 30 } });
  await page.mouse.wheel(0, -600);
  await page.waitForFunction(() => parseFloat(document.querySelector('.range').textContent) < 2000);
  const before = await middle();
  await page.getByTitle('Zoom in').click();
  assert.ok(before > 4000 && Math.abs(await middle() - before) < 2, `${before}`);
});

test('an anonymous function is named only after its own body', async () => {
  await open(`Promise.reject(1).then(() => 'success', function () { return 'failure'; });
    Promise.reject(2).then(() => 'passed', () => 'caught');
    setTimeout(function () { console.log([1].map((x) => x * 2)); }, 2);`);
  assert.deepEqual(await texts('.order code'), ['main.js', 'then', "'caught'", 'setTimeout 2 ms']);
});

test('in a module, the narration has the tick wait for the microtasks', async () => {
  await open(fs.readFileSync(new URL('../../examples/module-order.mjs', import.meta.url)),
    { name: 'main.mjs' });
  await page.click('.order .run:has-text("(module body)")');
  await press('ArrowRight');
  assert.match(await text('.reason'), /the tick waits until the whole microtask queue is empty/);
  await press('ArrowDown');
  assert.match(await text('.words'), /'promise'.*goes ahead of any tick that waits/);
  await press('ArrowDown');
  assert.match(await text('.words'), /'tick'.*has waited until that queue was empty/);
});

test('an uncaught error marks the line that threw it', async () => {
  await open('setTimeout(function boom() {\n  const x = null;\n  x.y;\n});');
  await press('End');
  assert.equal(await text('.line.threw'), '3  x.y;');
});

test('a tree has one page, and a chain of causes crosses from a worker to its parent', async () => {
  await open(`const { Worker, isMainThread, parentPort } = require('worker_threads');
    if (isMainThread) new Worker(__filename).on('message', function heard() {});
    else setTimeout(function speak() { parentPort.postMessage(1); });`);
  await page.click('.order .run:has-text("heard")');
  assert.match((await texts('.causes .link'))[0], /^sent at main.js:3 in worker 1/);
  await press('c');
  assert.match(await text('.title option:checked'), /^worker 1/);
  assert.equal(await text('.order .current code'), 'speak');
});
