'use strict';

// Reads the records that src/trace/page.cc writes. Each is an array whose first item is its type,
// and whose other items are the parameters below. An id of 0 means none.

/**
 * @typedef {[order: number, time: number, cause: number, stack: number, site: number]} RawMoment
 */

class Reader {
  /** @type {Trace} */
  trace = { program: '', runs: [], byNumber: [], waits: [], outputs: [], sleeps: [], duration: 0 };
  /** @type {Script[]} */
  #scripts = [];
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Frame[][]} */
  #stacks = [[]];
  /** @type {Map<number, Wait>} */
  #waits = new Map();

  /**
   * @param {RawMoment} raw
   * @returns {Moment}
   */
  #moment([order, time, cause, stack, site]) {
    return { order, time, cause, stack: this.#stacks[stack], site: this.#frames[site] };
  }

  /** @type {Record<string, (...fields: any[]) => void>} */
  types = {
    'gyre-page': (version, program) => {
      this.trace.program = program;
    },
    script: (id, name) => {
      this.#scripts[id] = { name };
    },
    source: (id, source) => {
      this.#scripts[id].source = source;
    },
    frame: (id, script, name, line) => {
      this.#frames[id] = { script: this.#scripts[script], name, line };
    },
    stack: (id, /** @type {number[]} */ frames) => {
      this.#stacks[id] = frames.map((frame) => this.#frames[frame]);
    },
    wait: (id, kind, request, delay, callee, scheduled, repeats, holdsLoop) => {
      this.#waits.set(id, {
        kind, request, delay, callee: this.#frames[callee], scheduled: this.#moment(scheduled),
        repeats: repeats === 1, holdsLoop: holdsLoop === 1, runs: [], gone: undefined,
      });
    },
    gone: (id, moment) => {
      this.#waits.get(id).gone = this.#moment(moment);
    },
    run: (
      number, kind, name, request, waitId, callee, phase, iteration, order, start, endOrder, end,
      queued, pool,
    ) => {
      const wait = this.#waits.get(waitId);
      /** @type {Run} */
      const run = {
        number, kind, name, request, wait, phase, iteration, order, start, endOrder, end,
        callee: this.#frames[callee],
        queued: queued === 0 ? wait.scheduled : this.#moment(queued),
        waited: wait ? start - (wait.runs.at(-1)?.end ?? wait.scheduled.time) : 0,
        pool: pool === 0 ? undefined : { thread: pool[0], start: pool[1], end: pool[2] },
        index: 0, step: 0, depth: 0, cause: undefined,
      };
      wait?.runs.push(run);
      this.trace.runs.push(run);
      this.trace.byNumber[number] = run;
    },
    output: (fd, text, raw) => {
      const moment = this.#moment(raw);
      this.trace.outputs.push({ order: moment.order, fd, text, moment });
    },
    sleep: (order, start, end, iteration) => {
      this.trace.sleeps.push({ order, start, end, iteration });
    },
    cut: (limit) => {
      this.trace.cut = limit;
    },
    end: (order, time, how) => {
      if (!this.trace.cut) this.trace.end = { order, time, how };
    },
  };

  finish() {
    const { trace } = this;
    trace.waits = [...this.#waits.values()].filter((wait) => !isUnusedListener(wait));
    trace.runs.sort((a, b) => a.order - b.order);
    trace.runs.forEach((run, index) => {
      run.index = index;
      const cause = trace.byNumber[run.queued.cause];
      if (cause?.order < run.order) Object.assign(run, { cause, depth: cause.depth + 1 });
    });
    trace.entry = this.#scripts.find((script) => script?.name === trace.program) ??
      trace.runs.find((run) => run.callee?.script)?.callee.script;
    trace.duration = trace.end?.time ?? trace.runs.at(-1)?.end ?? 0;
    return trace;
  }
}

/**
 * Every stream has a callback for reads, even stdout and servers, which never read.
 * @param {Wait} wait
 */
function isUnusedListener(wait) {
  return wait.runs.length === 0 && ['pipe', 'terminal', 'server', 'signal'].includes(wait.request);
}

/** @param {string} json */
function readTrace(json) {
  const reader = new Reader();
  for (const record of JSON.parse(json)) reader.types[record.shift()](...record);
  return reader.finish();
}

module.exports = { readTrace };
