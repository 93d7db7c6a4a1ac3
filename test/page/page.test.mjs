// Drives the trace page in headless Chromium. It runs on the pinned Node, which Playwright needs.
/* global document, getComputedStyle */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { after, afterEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';

const root = path.resolve(import.meta.dirname, '../..');
const gyre = path.join(root, 'out/release/gyre');
const { chromium } = createRequire(`${root}/deps/`)('playwright-core');

const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));
assert.ok(executablePath, 'these tests need chromium on PATH');

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-page-'));
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
page.setDefaultTimeout(120_000);

const faults = [];
page.on('pageerror', (error) => faults.push(error.stack));
page.on('console', (message) => faults.push(message.text()));
page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  await browser.close();
  fs.rmSync(cwd, { recursive: true });
});

async function open(source, { name = 'main.js', flags = ['--trace-loop=t.html'] } = {}) {
  fs.writeFileSync(path.join(cwd, name), source);
  fs.rmSync(path.join(cwd, 't.html'), { force: true });
  const result = spawnSync(gyre, [...flags, name], { cwd, encoding: 'utf8', timeout: 120_000 });
  await page.goto(pathToFileURL(path.join(cwd, 't.html')).href);
  return result;
}

const texts = (selector) => page.locator(selector).allTextContents();
const text = (selector) => page.locator(selector).textContent();

async function press(key, times = 1) {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
}

const TRIP = [
  "require('fs').stat('.', function statted() {",
  '  setTimeout(function timer() {}, 5);',
  '  setImmediate(immediate);',
  '  Promise.resolve().then(function job() {});',
  '  process.nextTick(function tick() {});',
  "  console.log('queued');",
  '});',
  'function immediate() {}',
].join('\r\n');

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
  assert.equal(await text('.output pre'), 'queued\n');
  await press('ArrowLeft');
  assert.equal(await text('.output pre'), '');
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
  await page.selectOption('select', '60');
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
  assert.equal(await text('h1'), name);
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
  const headlines = await page.locator('input').evaluate((slider) => (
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

test('a passing and a failing run open side by side, where they part', async () => {
  const { status, stderr } = await open(`const fs = require('fs');
    let ready = false;
    setImmediate(function start() {
      fs.stat('.', function prepare() { ready = true; });
      fs.stat('.', function use() { if (!ready) process.exit(1); });
    });`, { flags: ['--explore', '--explore-report=t.html'] });
  assert.equal(status, 1, stderr);
  assert.deepEqual(await texts('.order .current.parting code'), ['prepare', 'use']);
  await press('End');
  assert.deepEqual(await texts('.headline'),
    ['The process ends with exit code 0', 'The process ends with exit code 1']);
});
