'use strict';

// Starts the page, for one run or for a comparison.

const { onAddress, recall, remember } = require('./address.js');
const { button, h } = require('./dom.js');
const { readLoops } = require('./records.js');
const { Stage } = require('./stage.js');

/** @param {Stage} stage @param {number} factor */
function zoom({ viewers }, factor) {
  for (const { timeline } of viewers) timeline.zoom(factor);
}

/** @type {Record<string, (stage: Stage, event: KeyboardEvent) => void>} */
const KEYS = {
  'ArrowRight': (stage) => stage.step(1),
  'ArrowLeft': (stage) => stage.step(-1),
  'ArrowDown': (stage) => stage.skip(1),
  'ArrowUp': (stage) => stage.skip(-1),
  'Home': (stage) => stage.go(0),
  'End': (stage) => stage.go(Infinity),
  ' ': (stage, event) => stage.transport.toggle(event.shiftKey ? -1 : 1),
  'c': (stage) => stage.viewers.at(-1).showCause(),
  '/': (stage) => stage.viewers.at(-1).callbacks.search.focus(),
  '+': (stage) => zoom(stage, 0.5),
  '=': (stage) => zoom(stage, 0.5),
  '-': (stage) => zoom(stage, 2),
  '0': (stage) => zoom(stage, Infinity),
};

const KEY_HINTS = [
  ['\u2190 \u2192', 'step'], ['\u2191 \u2193', 'callback'], ['space', 'play'], ['c', 'cause'],
];

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key, shiftKey }) {
  if (target instanceof HTMLInputElement) return target.type === 'search';
  return target instanceof HTMLButtonElement && key === ' ' && !shiftKey;
}

/** @param {Stage} stage */
function listenForKeys(stage) {
  addEventListener('keydown', (event) => {
    const action = KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) {
      return;
    }
    event.preventDefault();
    action(stage, event);
  });
}

function applyTheme() {
  document.documentElement.style.colorScheme = recall('theme') ?? '';
}

function toggleTheme() {
  const theme = recall('theme');
  const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  remember({ theme: isDark ? 'light' : 'dark' });
  applyTheme();
}

/** Each run's pieces share a parent. */
function takeRuns() {
  const pieces = [...document.querySelectorAll('script.trace')];
  const runs = [...Map.groupBy(pieces, (piece) => piece.parentElement).values()]
    .map((own) => readLoops(own.map((piece) => piece.textContent)));
  for (const piece of pieces) piece.remove();
  return runs;
}

function main() {
  const runs = takeRuns();
  if (runs.length === 0) {
    document.body.append(h('p.explanation', 'Nothing ran under gyre, so the trace is empty.'));
    return;
  }
  /** @type {Commentary | undefined} */
  const commentary = JSON.parse(document.getElementById('commentary')?.textContent ?? 'null');
  const stage = new Stage(runs, commentary);
  const { program } = runs[0][0];
  document.title = `${program} - gyre trace`;
  const header = h('header.top',
    h('div.title', h('h1', program), stage.chooser,
      stage.hasParting && button('.wide', '', () => stage.showParting(), 'Go to where they part')),
    stage.transport.element,
    h('div.extras', ...KEY_HINTS.map(([keys, action]) => h('span.key', h('kbd', keys), action)),
      button('', 'Switch between light and dark', toggleTheme, '\u25d0')));
  const explanation = commentary ? [h('pre.explanation', commentary.explanation.trimEnd())] : [];
  document.body.append(header, ...explanation, stage.element);
  const followAddress = () => {
    applyTheme();
    stage.followAddress();
  };
  followAddress();
  onAddress(followAddress);
  listenForKeys(stage);
}

module.exports = { main };
