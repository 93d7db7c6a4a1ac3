'use strict';

// The controls, and the viewers of the loop that is chosen: one for each run of the program.

const { recall, remember } = require('./address.js');
const { fill, h } = require('./dom.js');
const { loopName } = require('./names.js');
const { findParting, pairLoops } = require('./parting.js');
const { Player } = require('./player.js');
const { Transport } = require('./transport.js');
const { Viewer } = require('./viewer.js');

/** @param {Trace} trace */
function hasOwnCode({ runs }) {
  return runs.some(({ callee }) => callee?.script?.isUsers);
}

class Stage {
  /** @type {Viewer[]} */
  viewers = [];
  /** @type {Player} */
  player;
  transport = new Transport(this);
  chooser = Object.assign(document.createElement('select'), { ariaLabel: 'Process or worker' });
  element = h('main');
  #runs;
  #commentary;
  /** @type {{ traces: Trace[], parting?: number }[]} */
  #loops;
  #chosen = -1;

  /**
   * @param {Trace[][]} runs Each run's loops.
   * @param {Commentary} [commentary]
   */
  constructor(runs, commentary) {
    this.#runs = runs;
    this.#commentary = commentary;
    this.#loops = pairLoops(runs).map((traces) => (
      { traces, parting: traces.length === 2 ? findParting(traces[0], traces[1]) : undefined }));
    this.element.className = runs.length > 1 ? 'several' : 'single';
    for (const { traces } of this.#loops) this.chooser.add(new Option(loopName(traces[0])));
    this.chooser.hidden = this.#loops.length === 1;
    this.chooser.onchange = () => {
      this.#choose(this.chooser.selectedIndex);
      this.showParting();
    };
  }

  get hasParting() {
    return this.#loops.some(({ parting }) => parting !== undefined);
  }

  /** With nothing in the address, opens the user's code, where the runs part. */
  followAddress() {
    const merits = this.#loops.map(({ traces, parting }) => (
      2 * Number(hasOwnCode(traces[0])) + Number(parting !== undefined)));
    const [loop, step] = ['loop', 'step'].map((name) => parseInt(recall(name)) - 1);
    this.#choose(loop in this.#loops ? loop : merits.indexOf(Math.max(...merits)));
    if (Number.isNaN(step)) this.showParting();
    else this.go(step);
  }

  /** @param {number} index */
  #choose(index) {
    if (index === this.#chosen) return;
    this.#chosen = this.chooser.selectedIndex = index;
    const { traces, parting } = this.#loops[index];
    this.viewers = traces.map((trace, i) => new Viewer(trace, this, {
      ...this.#commentary?.runs[i],
      parting,
      // A runner prints for its children.
      printer: [trace, ...this.#runs[i]].find(({ outputs }) => outputs.length > 0),
    }));
    this.player = new Player(this.viewers, () => {
      this.transport.show();
      remember({ ...this.#loops.length > 1 && { loop: index + 1 }, step: this.player.index + 1 });
    });
    fill(this.element, ...this.viewers.map((viewer) => viewer.element));
  }

  /**
   * A move by the reader, which ends playing.
   * @param {number} row
   */
  go(row) {
    this.transport.pause();
    this.player.show(row);
  }

  /** @param {number} direction */
  step(direction) {
    this.go(this.player.index + direction);
  }

  /** @param {number} direction To the start of a callback. */
  skip(direction) {
    this.go(this.player.nextStart(direction));
  }

  showParting() {
    const { parting } = this.#loops[this.#chosen];
    this.go(parting === undefined ? 0 : this.player.rowOfRun(parting));
  }

  /**
   * @param {Trace} trace Of any loop.
   * @param {(viewer: Viewer) => number} findStep
   */
  visit(trace, findStep) {
    const index = this.#loops.findIndex(({ traces }) => traces.includes(trace));
    if (index === -1) return;
    this.#choose(index);
    const viewer = this.viewers.find((each) => each.trace === trace);
    this.go(this.player.rowOf(viewer, findStep(viewer)));
  }
}

module.exports = { Stage };
