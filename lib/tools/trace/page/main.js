'use strict';

// Starts the page: one viewer, or one for each run of a comparison.

const { button, h } = require('./dom.js');
const { findParting } = require('./parting.js');
const { readTrace } = require('./records.js');
const { Viewer } = require('./viewer.js');

/** @type {Record<string, (viewer: Viewer, event: KeyboardEvent) => void>} */
const KEYS = {
  'ArrowRight': (viewer) => viewer.step(1),
  'ArrowLeft': (viewer) => viewer.step(-1),
  'ArrowDown': (viewer) => viewer.skip(1),
  'ArrowUp': (viewer) => viewer.skip(-1),
  'Home': (viewer) => viewer.go(0),
  'End': (viewer) => viewer.go(Infinity),
  ' ': (viewer, event) => viewer.transport.toggle(event.shiftKey ? -1 : 1),
  'c': (viewer) => viewer.showCause(),
  '+': (viewer) => viewer.timeline.zoom(0.5),
  '=': (viewer) => viewer.timeline.zoom(0.5),
  '-': (viewer) => viewer.timeline.zoom(2),
  '0': (viewer) => viewer.timeline.zoom(Infinity),
};

const KEY_HINTS = [
  ['\u2190 \u2192', 'step'], ['\u2191 \u2193', 'callback'], ['space', 'play'], ['c', 'cause'],
];

/** @param {Viewer[]} viewers */
function listenForKeys(viewers) {
  addEventListener('keydown', (event) => {
    const action = KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    for (const viewer of viewers) action(viewer, event);
  });
}

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme
    ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
}

function extras() {
  return h('div.extras',
    ...KEY_HINTS.map(([keys, action]) => h('span.key', h('kbd', keys), action)),
    button('', 'Switch between light and dark', toggleTheme, '\u25d0'));
}

/** @param {Trace} trace */
function showOne(trace) {
  const viewer = new Viewer(trace, trace.program);
  viewer.header.append(extras());
  document.body.append(h('main.single', viewer.element));
  viewer.show(0);
  return [viewer];
}

/**
 * @param {Trace[]} traces
 * @param {{ labels: string[], explanation: string }} comparison
 */
function showComparison(traces, { labels, explanation }) {
  const parting = traces.length === 2 ? findParting(traces[0], traces[1]) : undefined;
  const viewers = traces.map((trace, i) => new Viewer(trace, labels[i], parting));
  const showParting = () => {
    viewers.forEach((viewer, i) => viewer.go(traces[i].runs[parting]?.step ?? Infinity));
  };
  document.body.append(
    h('header.summary', h('div', h('h1', traces[0].program), h('pre', explanation.trimEnd())),
      parting !== undefined && button('.wide', '', showParting, 'Go to where they part'), extras()),
    h('main.several', ...viewers.map((viewer) => viewer.element)));
  showParting();
  return viewers;
}

function main() {
  const traces = [...document.querySelectorAll('script.trace')]
    .map((data) => readTrace(data.textContent));
  const comparison = document.getElementById('comparison');
  document.title = `${traces[0].program} - gyre trace`;
  listenForKeys(
    comparison ? showComparison(traces, JSON.parse(comparison.textContent)) : showOne(traces[0]));
}

module.exports = { main };
