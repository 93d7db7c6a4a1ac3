'use strict';

// What `.loop` prints.

const { describeLoop } = require('../../core/async/loop-state.js');

/**
 * @typedef {ReturnType<typeof describeLoop>} LoopState
 * @typedef {{ kind: string, detail: string, holdsLoop: boolean }} Item
 */

/** @type {Record<string, string>} */
const HANDLE_KINDS = {
  FSEventWrap: 'file watcher',
  MessagePort: 'message port',
  PipeWrap: 'pipe',
  ProcessWrap: 'child',
  SignalWrap: 'signal listener',
  TCPServerWrap: 'TCP server',
  TCPSocketWrap: 'TCP socket',
  TTYWrap: 'terminal',
};
const ROWS_PER_PHASE = 20;

/** @param {number} ms */
function duration(ms) {
  return ms < 10_000 ? `${Math.round(ms)} ms` : `${Math.round(ms / 1000)} s`;
}

/** @type {(timer: LoopState['timers'][number]) => Item} */
function timerItem({ name, delay, dueIn, repeats, ref }) {
  const due = dueIn > 0 ? `in ${duration(dueIn)}` : 'due now';
  const detail = `${name && `${name} `}${due}${repeats ? `, every ${duration(delay)}` : ''}`;
  return { kind: repeats ? 'interval' : 'timeout', detail, holdsLoop: ref };
}

/** @type {(handle: LoopState['handles'][number]) => Item} */
function handleItem({ type, ref, closing }) {
  return { kind: HANDLE_KINDS[type] ?? type, detail: '', holdsLoop: ref || closing };
}

/**
 * @param {string[]} texts
 * @returns {[text: string, count: number][]} In order of first appearance.
 */
function tally(texts) {
  return [...Map.groupBy(texts, (text) => text)].map(([text, all]) => [text, all.length]);
}

/**
 * @param {string} phase
 * @param {Item[]} items
 */
function describePhase(phase, items) {
  const texts = items.map(({ kind, detail, holdsLoop }) => {
    return `${kind}${detail && ` ${detail}`}${holdsLoop ? '' : ' (unref)'}`;
  });
  const rows = tally(texts).map(([text, count]) => (count > 1 ? `${count} x ${text}` : text));
  const hidden = rows.splice(ROWS_PER_PHASE);
  if (hidden.length > 0) rows.push(`and ${hidden.length} more`);
  return `${phase}\n${(rows.length > 0 ? rows : ['-']).map((row) => `  ${row}\n`).join('')}`;
}

/** Made as the REPL starts, so that it can leave out the REPL's own handles. */
class LoopReport {
  #ownTypes = describeLoop().handles.map(({ type }) => type);

  describe() {
    const { handles, immediates, requests, timers } = describeLoop();
    // Handles are listed in the order of their making.
    const own = [...this.#ownTypes];
    const users = handles.filter(({ type }) => {
      return !own.includes(type) || own.splice(own.indexOf(type), 1).length === 0;
    });
    /** @type {Record<string, Item[]>} */
    const phases = {
      timers: timers.map(timerItem),
      poll: [
        ...users.filter(({ active, closing }) => active && !closing).map(handleItem),
        ...requests.map(({ operation, path }) => ({
          kind: operation,
          detail: path,
          holdsLoop: true,
        })),
      ],
      check: immediates.map(({ name, ref }) => ({
        kind: 'immediate',
        detail: name,
        holdsLoop: ref,
      })),
      close: users.filter(({ closing }) => closing).map(handleItem),
    };
    const holders = Object.values(phases)
      .flat()
      .filter(({ holdsLoop }) => holdsLoop);
    const reasons = tally(holders.map(({ kind }) => kind)).map(([kind, count]) =>
      count > 1 ? `${count} x ${kind}` : kind,
    );
    const listing = Object.entries(phases).map(([phase, items]) => describePhase(phase, items));
    return `${listing.join('')}Kept alive by: ${[...reasons, 'the prompt'].join(', ')}\n`;
  }
}

module.exports = { LoopReport };
