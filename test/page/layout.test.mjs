// The trace page at the widths of a phone and of small laptops, in both themes.
/* global document, getComputedStyle, innerWidth, innerHeight, OffscreenCanvas */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TRIP, open, openRace, page, press } from './fixture.mjs';

const WIDTHS = [390, 1024, 1280];

/** Those of the elements that are off the first screen, or under something else. */
function hidden(selector) {
  return page.locator(selector).evaluateAll((elements) => elements.filter((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return right > innerWidth || bottom > innerHeight || !element.contains(above);
  }).map((element) => element.title || element.className));
}

/** Each text whose contrast with what is behind it is under 4.5 to 1. */
function faintTexts() {
  return page.evaluate(() => {
    const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const luminance = (colours) => {
      for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
      return [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => {
        const part = pen.getImageData(0, 0, 1, 1).data[channel] / 255;
        return sum + weight * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
      }, 0.05);
    };
    return [...document.querySelectorAll('body *:not(script)')].flatMap((element) => {
      const hasText = [...element.childNodes].some(({ data }) => data?.trim());
      if (!hasText || !element.checkVisibility()) return [];
      const behind = [];
      for (let each = element; each; each = each.parentElement) {
        behind.unshift(getComputedStyle(each).backgroundColor);
      }
      const shape = element.matches('.stop text') && element.previousElementSibling;
      if (shape) behind.push(getComputedStyle(shape).fill);
      const { color, fill } = getComputedStyle(element);
      const [front, back] =
        [[...behind, element.closest('svg') ? fill : color], behind].map(luminance);
      return Math.max(front / back, back / front) < 4.5 ? [element.textContent] : [];
    });
  });
}

async function checkControls(width) {
  await page.setViewportSize({ width, height: 720 });
  assert.deepEqual(await hidden('.transport button, .transport input'), [], `at ${width}`);
  assert.ok((await page.locator('.transport input').boundingBox()).width > 100, `at ${width}`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
}

test('the controls and the narration fit at each width, and on a laptop all does', async () => {
  await open(TRIP);
  await press('ArrowDown');
  await press('ArrowRight');
  for (const width of WIDTHS) {
    await checkControls(width);
    const isCut =
      await page.locator('.headline').evaluate((line) => line.scrollWidth > line.clientWidth);
    assert.equal(isCut, false, `at ${width}`);
    assert.deepEqual(await hidden(width < 1000 ? '.narration' : '.queue, .panel'), [],
      `at ${width}`);
  }
});

test("a race's controls fit at each width, and on a laptop both outputs are in view", async () => {
  await openRace();
  for (const width of WIDTHS) {
    await checkControls(width);
    if (width > 1000) assert.deepEqual(await hidden('.output, .narration'), [], `at ${width}`);
  }
});

for (const colorScheme of ['light', 'dark']) {
  test(`all text has a contrast of 4.5 to 1 in the ${colorScheme} theme`, async () => {
    await page.setViewportSize({ width: 1440, height: 900 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await open(`${TRIP} // A comment.
      require('net').connect('nothing').on('error',
        (error) => setTimeout(() => { throw error; }, 50));`);
    await page.addStyleTag({ content: '* { transition: none !important }' });
    for (let left = await page.locator('.order .run').count(); left >= 0; left--) {
      assert.deepEqual(await faintTexts(), []);
      await press('ArrowDown');
    }
  });
}
