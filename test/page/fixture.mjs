// Opens traces in headless Chromium. It runs on the pinned Node, which Playwright needs.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { after, afterEach } from 'node:test';
import { pathToFileURL } from 'node:url';

const root = path.resolve(import.meta.dirname, '../..');
const gyre = path.join(root, 'out/release/gyre');
const { chromium } = createRequire(`${root}/deps/`)('playwright-core');

const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));
assert.ok(executablePath, 'these tests need chromium on PATH');

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-page-'));
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
export const page =
  await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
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

export async function open(source, { name = 'main.js', flags = ['--trace-loop=t.html'] } = {}) {
  fs.writeFileSync(path.join(cwd, name), source);
  fs.rmSync(path.join(cwd, 't.html'), { force: true });
  const result = spawnSync(gyre, [...flags, name], { cwd, encoding: 'utf8', timeout: 120_000 });
  await page.goto('about:blank');
  await page.goto(pathToFileURL(path.join(cwd, 't.html')).href);
  return result;
}

export const texts = (selector) => page.locator(selector).allTextContents();
export const text = (selector) => page.locator(selector).textContent();

export async function press(key, times = 1) {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
}

export const TRIP = [
  "require('fs').stat('.', function statted() {",
  '  setTimeout(function timer() {}, 5);',
  '  setImmediate(immediate);',
  '  Promise.resolve().then(function job() {});',
  '  process.nextTick(function tick() {});',
  "  console.log('queued');",
  '});',
  'function immediate() {}',
].join('\r\n');

export const RACE = `const fs = require('fs');
  let ready = false;
  setImmediate(function start() {
    fs.stat('.', function prepare() { ready = true; });
    fs.stat('.', function use() { console.log('ready:', ready); if (!ready) process.exit(1); });
  });
  setTimeout(() => console.log('over'), 20);`;

export const openRace = () => open(RACE, { flags: ['--explore', '--explore-report=t.html'] });

export const position = async () => Number(/\d+/.exec(await text('.position')));
