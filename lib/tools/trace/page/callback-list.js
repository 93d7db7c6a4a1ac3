'use strict';

// Every callback, in order or by duration, with a search. Only the rows in view exist.

const { button, h, panel, update } = require('./dom.js');
const { runRow } = require('./lists.js');
const { count, place, runName } = require('./names.js');

const ROW_HEIGHT = 22;
const SPARE_ROWS = 8;

/** @param {Run} run */
function wordsOf(run) {
  const { number, kind, request, work = '', callee, scheduled } = run;
  return [`#${number}`, kind, runName(run), request, work, place(callee), place(scheduled?.site)]
    .join('\n').toLowerCase();
}

class CallbackList {
  search = Object.assign(document.createElement('input'),
    { type: 'search', placeholder: 'Search', ariaLabel: 'Search the callbacks' });

  #sorter = button('', 'Sort by duration', () => this.#sort(), 'slowest');
  #title = h('span');
  #rows = h('div');
  #sheet = h('div', this.#rows);
  #scroller = h('div.list', this.#sheet);
  element = panel('order', h('span.bar', this.#title, this.search, this.#sorter), this.#scroller);
  #runs;
  #controls;
  #parting;
  /** @type {string[] | undefined} */
  #words;
  /** @type {Run[]} */
  #listed = [];
  /** @type {Step | undefined} */
  #step;

  /**
   * @param {Trace} trace
   * @param {Controls} controls
   * @param {number} [parting]
   */
  constructor({ runs }, controls, parting) {
    this.#runs = runs;
    this.#controls = controls;
    this.#parting = parting;
    this.#sorter.ariaPressed = 'false';
    this.search.oninput = () => this.#list();
    this.search.onkeydown = ({ key }) => {
      if (key === 'Escape') this.search.blur();
      if (key !== 'Enter' || this.#listed.length === 0) return;
      controls.showRun(this.#listed[this.#listed.indexOf(this.#step.run) + 1] ?? this.#listed[0]);
    };
    this.#scroller.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    this.#list();
  }

  #sort() {
    this.#sorter.ariaPressed = `${this.#sorter.ariaPressed !== 'true'}`;
    this.#list();
  }

  #list() {
    const terms = this.search.value.toLowerCase().split(' ').filter(Boolean);
    if (terms.length > 0) this.#words ??= this.#runs.map(wordsOf);
    this.#listed =
      this.#runs.filter((run, i) => terms.every((term) => this.#words[i].includes(term)));
    if (this.#sorter.ariaPressed === 'true') {
      this.#listed.sort((a, b) => (b.end - b.start) - (a.end - a.start));
    }
    const { length } = this.#listed;
    this.#title.textContent = `${count(length)} callback${length === 1 ? '' : 's'}`;
    this.#sheet.style.height = `${length * ROW_HEIGHT}px`;
    this.#scroller.scrollTop = 0;
    this.#draw();
  }

  /** @param {Step} step */
  show(step) {
    this.#step = step;
    const top = this.#listed.indexOf(step.run) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top >= 0 && (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight)) {
      this.#scroller.scrollTop = top - (clientHeight - ROW_HEIGHT) / 2;
    }
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    this.#rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    update(this.#rows, ...this.#listed.slice(first, end).map((run) => runRow(run, this.#controls,
      (run === this.#step?.run ? '.current' : run.order > this.#step?.order ? '.later' : '') +
      (run.index === this.#parting ? '.parting' : ''))));
  }
}

module.exports = { CallbackList };
