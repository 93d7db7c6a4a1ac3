'use strict';

// The ring, with each queue beside the phase that serves it.

const { button, h, update } = require('./dom.js');
const { count, describeRun, duration, place, runName, shortPlace, waitName } =
  require('./names.js');
const { Queues, queueOf } = require('./queues.js');
const { Ring } = require('./ring.js');

const MOST_CHIPS = 8;

const BOXES = [
  ['timers', 'Timers', 'from setTimeout and setInterval'],
  ['poll', 'I/O, pool', 'from files, sockets and children'],
  ['close', 'Closing', 'from closing a socket or port'],
  ['check', 'Immediates', 'from setImmediate'],
  ['ticks', 'Ticks', 'from process.nextTick'],
  ['microtasks', 'Microtasks', 'from then, await and queueMicrotask'],
  ['promises', 'Waiting for a promise', 'in no queue until it settles'],
];

/**
 * @param {Stay} stay
 * @param {number} now
 */
function stateOf({ wait, run, due }, now) {
  const unref = wait.holdsLoop ? '' : 'unref';
  if (wait.kind === 'timer') return `${unref} ${due > now ? `in ${duration(due - now)}` : 'due'}`;
  if (wait.kind === 'immediate') return unref;
  if (!run?.pool) return '';
  if (now < run.pool.start) return 'queued';
  return now < run.pool.end ? `thread ${run.pool.thread}` : 'done';
}

/**
 * @param {Trace} trace
 * @param {Controls} controls
 * @returns {Panel}
 */
function loopPanel(trace, controls) {
  const queues = new Queues(trace);
  const ring = new Ring();
  const boxes = BOXES.map(([queue, title, hint]) => {
    const total = h('span.total');
    const list = h('div.chips');
    const element = h(`div.queue.${queue}`, h('h3', h('span', title), total), list);
    return { queue, hint, total, list, element };
  });

  /**
   * @param {string} classes
   * @param {Wait} wait
   * @param {Run | undefined} run
   * @param {string} state
   */
  function chip(classes, wait, run, state) {
    const { site } = wait.scheduled;
    const name = state === 'running' ? runName(run) : waitName(wait);
    const go = () => run ? controls.showRun(run) : site && controls.showSource(site);
    const where = site && site.script === trace.entry ? `line ${site.line}` : shortPlace(site);
    const title = run ? describeRun(run) : `${name}\n${wait.request} ${place(site)}`;
    return button(`.chip${classes}`, title, go,
      h('code', name), h('small', h('span', where), h('span.state', state)));
  }

  return {
    element: h('section.panel.loop', h('div.ring-cell', ring.element),
      ...boxes.slice(0, 4).map((box) => box.element),
      h('div.checkpoint', ...boxes.slice(4).map((box) => box.element))),

    show(step) {
      ring.show(step, trace);
      const running = step.run?.wait && queueOf(step.run.wait);
      for (const { queue, hint, total, list, element } of boxes) {
        const { first, count: size } = queues.at(queue, step.order, MOST_CHIPS);
        const chips = first.map((stay) => chip(
          stay.from === step.order ? '.new' : '', stay.wait, stay.run, stateOf(stay, step.time)));
        if (queue === running) chips.unshift(chip('.running', step.run.wait, step.run, 'running'));
        if (size > first.length) chips.push(h('p.hint', `and ${count(size - first.length)} more`));
        update(list, ...chips, chips.length === 0 && h('p.hint.empty', hint));
        total.textContent = count(size);
        element.classList.toggle('busy', size > 0);
        element.classList.toggle('lit', queue === running);
      }
    },
  };
}

module.exports = { loopPanel };
