'use strict';

// Reads what src/explore/journal.h writes: entries of a type, a time, an actor and that type's
// fields.

const { Sites } = require('./sites.js');

const DAMAGED = "gyre cannot read the run's journal, which is a fault of its own";

/** @type {Record<string, string[]>} */
const FIELDS = {
  start: ['folder'],
  task: ['key', 'label', 'site', 'durationMs', 'own'],
  drop: ['task'],
  run: ['key', 'label', 'task', 'sender'],
  resume: ['key'],
  listener: ['site'],
  rejected: [],
  effect: ['task', 'writes', 'path', 'source'],
  point: ['key', 'kind', 'subject', 'delay', 'alias', 'site'],
  stampRead: ['subject'],
  draw: [],
  unhandled: [],
  party: ['key'],
  input: ['party'],
  arrival: ['party', 'channel', 'size', 'inputs', 'gap'],
  missed: ['party'],
  note: ['what', 'site'],
  shares: ['what'],
  service: ['what'],
  map: ['script', 'url'],
  own: ['script'],
  runtime: ['pid', 'program', 'command', 'leadsToActor'],
  full: ['mebibytes'],
  hang: ['reason'],
  refusal: ['reason'],
};

/**
 * Each run has a temporary folder of its own, which is no difference between them.
 * @param {Explore.Journal} journal
 * @param {string} text
 */
function hideFolder({ folder }, text) {
  return text.replaceAll(folder, () => '$TMPDIR');
}

class Reader {
  /** @type {Explore.Journal} */
  journal = {
    folder: '', tasks: new Map(), events: [], points: [], arrivals: [], inputTimes: [], notes: [],
    runtimes: [], hasOwnCode: false, endTime: 0, readStamps: new Set(), unhandledRejections: 0,
  };

  time = 0;
  position = 0;
  actor = 0;
  /** @type {Map<number, Explore.Event>} By actor, the one that runs or ran last. */
  #callbacks = new Map();
  #sites = new Sites();
  /** @type {Map<string, Explore.Runtime>} By process id. */
  #runtimes = new Map();
  /** @type {Set<Explore.Task>} */
  #begun = new Set();
  /** @type {Map<string, number[]>} By party. */
  #inputTimes = new Map();

  get #callback() {
    return this.#callbacks.get(this.actor);
  }

  /** @param {string[]} fields */
  start([folder]) {
    this.journal.folder = folder;
  }

  /** @param {string[]} fields */
  task([key, label, site, durationMs, own]) {
    this.journal.tasks.set(+key, {
      key: +key,
      label,
      site: this.#sites.original(site),
      actor: this.actor,
      own: +own,
      duration: +durationMs * 1000,
      parent: this.#callback?.key ?? 0,
      created: this.time,
      position: this.position,
      dropped: Infinity,
      callbacks: [],
    });
  }

  /** @param {string[]} fields */
  drop([task]) {
    this.journal.tasks.get(+task).dropped = this.position;
  }

  /** @param {string[]} fields */
  run([key, label, taskKey, sender]) {
    const { time, position, actor } = this;
    const task = this.journal.tasks.get(+taskKey);
    const event = {
      id: key, task, label, site: task.site, time, position, key: +key, sender: +sender, actor,
      own: task.own,
    };
    this.journal.events.push(event);
    task.callbacks.push(event);
    this.#callbacks.set(actor, event);
  }

  /** @param {string[]} fields Another piece of a reply has come. */
  resume([key]) {
    this.#callbacks.set(this.actor, this.journal.events.findLast(({ id }) => id === key));
  }

  /** @param {string[]} fields */
  listener([site]) {
    this.#callback.site = this.#sites.original(site);
  }

  rejected() {
    this.#callback.rejects = true;
  }

  /** @param {string[]} fields */
  effect([taskKey, writes, path, source]) {
    const task = this.journal.tasks.get(+taskKey);
    if (task === undefined) return;
    const isFirstStep = !this.#begun.has(task);
    this.#begun.add(task);
    const step = isFirstStep ? 'takes effect' : 'moves its bytes';
    this.journal.events.push({
      id: `${taskKey} ${step}`,
      task,
      label: task.label.endsWith('Sync') && isFirstStep ? task.label : `${task.label} ${step}`,
      site: task.site,
      time: this.time,
      position: this.position,
      actor: this.actor,
      own: task.own,
      paths: (source ? [path, source] : [path]).map((each) => hideFolder(this.journal, each)),
      writes: writes === '1',
    });
  }

  /** @param {string[]} fields */
  point([key, kind, subject, delay, alias, site]) {
    const { time, position, actor } = this;
    const next = this.journal.events.length;
    this.journal.points.push({
      key: +key, alias: +alias, kind, subject: +subject, delay: +delay, time, position, next, actor,
      site: site ? this.#sites.original(site) : undefined,
    });
  }

  /** @param {string[]} fields */
  stampRead([subject]) {
    this.journal.readStamps.add(+subject);
  }

  draw() {
    this.journal.draws = true;
  }

  unhandled() {
    this.journal.unhandledRejections++;
  }

  /** @param {string[]} fields */
  party([key]) {
    this.#inputTimes.set(key, []);
  }

  /** @param {string[]} fields */
  input([party]) {
    this.#inputTimes.get(party)?.push(this.time);
  }

  /** @param {string[]} fields */
  arrival([party, channel, size, inputs, gap]) {
    this.journal.arrivals.push([+party, +channel, +size, +inputs, +gap]);
  }

  /** @param {string[]} fields The party's last arrival was due, but had nothing to deliver. */
  missed([party]) {
    const { arrivals } = this.journal;
    arrivals.splice(arrivals.findLastIndex(([key]) => key === +party), 1);
  }

  /** @param {string[]} fields */
  note([what, site]) {
    this.journal.notes.push([what, this.#sites.original(site)]);
  }

  /** @param {string[]} fields */
  shares([what]) {
    this.journal.shares ??= what;
  }

  /** @param {string[]} fields */
  service([what]) {
    this.journal.service ??= what;
  }

  /** @param {string[]} fields */
  map([script, url]) {
    this.#sites.addMap(script, url);
  }

  own() {
    this.journal.hasOwnCode = true;
  }

  /** @param {string[]} fields */
  runtime([pid, program, command, leads]) {
    const leadsToActor = leads === '1' || Boolean(this.#runtimes.get(pid)?.leadsToActor);
    this.#runtimes.set(pid, { program, command, leadsToActor });
  }

  /** @param {string[]} fields */
  full([mebibytes]) {
    this.journal.overflow = `its journal passed the limit of ${mebibytes} MiB`;
  }

  /** @param {string[]} fields */
  hang([reason]) {
    this.journal.hang = reason;
  }

  /** @param {string[]} fields */
  refusal([reason]) {
    this.journal.refusal = reason;
  }

  finish() {
    const { journal, time } = this;
    journal.endTime = time;
    journal.runtimes = [...this.#runtimes.values()];
    for (const [key, times] of this.#inputTimes) journal.inputTimes.push([+key, ...times, time]);
    return journal;
  }
}

/** @param {string} text It may stop anywhere, if the run was killed. */
function readJournal(text) {
  const words = text.split('\0');
  const reader = new Reader();
  for (let at = 0; at < words.length - 1; reader.position++) {
    const type = /** @type {'start'} */ (words[at]);
    // A search that knew only part of a run would claim too much.
    if (!Object.hasOwn(FIELDS, type)) return { ...reader.finish(), refusal: DAMAGED };
    const end = at + 3 + FIELDS[type].length;
    if (end >= words.length) break;
    reader.time = +words[at + 1];
    reader.actor = +words[at + 2];
    reader[type](words.slice(at + 3, end));
    at = end;
  }
  return reader.finish();
}

/**
 * Whether the order of two effects can matter: one writes, and they touch one file, or a folder and
 * something in it.
 * @param {Explore.Event} a
 * @param {Explore.Event} b
 */
function conflicts(a, b) {
  if (!a.paths || !b.paths || !(a.writes || b.writes) || a.task === b.task) return false;
  return a.paths.some((x) => b.paths.some(
    (y) => x === y || x.startsWith(`${y}/`) || y.startsWith(`${x}/`)));
}

/** @param {Explore.Journal} journal Equal for runs whose events came in the same order. */
function orderOf({ events }) {
  let low = 0;
  let high = 0;
  for (const { key, task, own } of events) {
    if (own === 0) continue;
    const value = key ?? task.key;
    low = Math.imul(low ^ value, 0x01000193) ^ (low >>> 15);
    high = Math.imul(high ^ (value / 2 ** 16), 0x2c1b3c6d) ^ (high >>> 13);
  }
  return `${low} ${high}`;
}

module.exports = { conflicts, hideFolder, orderOf, readJournal };
