'use strict';

// Reads the pieces that src/trace/page.cc writes. A piece is the name of a loop, and then records.
// Each is an array of its type and the parameters below. An id of 0 means none.

/**
 * @typedef {[order: number, time: number, cause: number, stack: number, site: number]} RawMoment
 */

class Reader {
  /** @type {Trace} */
  trace;
  /** @type {Map<string, Moment>} By mark. */
  sent = new Map();
  /** @type {Map<Run, string>} */
  received = new Map();
  /** @type {Script[]} */
  #scripts = [];
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Frame[][]} */
  #stacks = [[]];
  /** @type {Map<number, Wait>} */
  #waits = new Map();

  /** @param {[program: string, pid: number, worker: number, laterBy: number]} name */
  constructor([program, pid, , laterBy]) {
    this.trace = {
      program, pid, laterBy, runs: [], byNumber: [], waits: [], outputs: [], throws: [], sleeps: [],
      duration: 0,
    };
  }

  /**
   * @param {RawMoment} raw
   * @returns {Moment}
   */
  #moment([order, time, cause, stack, site]) {
    return { order, time, cause, stack: this.#stacks[stack], site: this.#frames[site] };
  }

  /** @type {Record<string, (...fields: any[]) => void>} */
  types = {
    begin: () => {},
    script: (id, name, isUsers) => {
      this.#scripts[id] = { name, isUsers: isUsers === 1 };
    },
    source: (id, source) => {
      this.#scripts[id].source = source;
    },
    frame: (id, script, name, line, column) => {
      this.#frames[id] = { script: this.#scripts[script], name, line, column };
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
      queued, pool, work, asked, mark,
    ) => {
      const wait = this.#waits.get(waitId);
      const scheduled = asked === 0 ? wait?.scheduled : this.#moment(asked);
      const caused = queued === 0 ? wait.scheduled : this.#moment(queued);
      /** @type {Run} */
      const run = {
        number, kind, name, request, wait, phase, iteration, order, start, endOrder, end,
        callee: this.#frames[callee],
        scheduled, queued: caused, caused, work: work || undefined, trace: this.trace,
        waited: wait ? start - Math.max(wait.runs.at(-1)?.end ?? 0, scheduled.time) : 0,
        pool: pool === 0 ? undefined : { thread: pool[0], start: pool[1], end: pool[2] },
        index: 0, step: 0, cause: undefined,
      };
      wait?.runs.push(run);
      if (mark !== 0) this.received.set(run, mark);
      this.trace.runs.push(run);
      this.trace.byNumber[number] = run;
    },
    output: (fd, text, raw) => {
      const moment = this.#moment(raw);
      this.trace.outputs.push({ order: moment.order, fd, text, moment });
    },
    send: (mark, raw) => {
      this.sent.set(mark, this.#moment(raw));
    },
    throw: (error, raw) => {
      this.trace.throws.push({ error, moment: this.#moment(raw) });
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
      if (cause?.order < run.order) run.cause = cause;
    });
    trace.entry = this.#scripts.find((script) => script?.name === trace.program) ??
      this.#scripts.find((script) => script?.isUsers) ??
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

/**
 * @param {string[]} pieces Of one run of the program.
 * @returns {Trace[]} In the order that the loops began.
 */
function readLoops(pieces) {
  /** @type {Map<string, Reader>} */
  const byName = new Map();
  for (const piece of pieces) {
    const [name, ...records] = JSON.parse(piece);
    if (!byName.has(`${name}`)) byName.set(`${name}`, new Reader(name));
    const { types } = byName.get(`${name}`);
    for (const record of records) types[record.shift()](...record);
  }
  const readers = [...byName.values()];
  const traces = readers.map((reader) => reader.finish());
  const senders = new Map(readers.flatMap(({ sent, trace }) => (
    [...sent].map(([mark, caused]) => [mark, { caused, cause: trace.byNumber[caused.cause] }]))));
  for (const [run, mark] of readers.flatMap(({ received }) => [...received])) {
    if (senders.get(mark)?.cause) Object.assign(run, senders.get(mark));
  }
  return traces.sort((a, b) => a.laterBy - b.laterBy);
}

module.exports = { readLoops };
