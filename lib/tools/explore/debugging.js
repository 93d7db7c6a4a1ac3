'use strict';

// A debugger for a replay. It attaches to the process or worker where the race is, and the program
// sees neither its flags nor its output.

const { option } = require('../../base/options.js');
const { Refusal, refuse } = require('./flags.js');

const native = binding('replayDebugger');
const inspector = binding('inspector');

const LIBRARY = '^node:';
const PACKAGES = '/node_modules/';

/**
 * What the command line asks of the run's actors.
 * @param {Explore.RaceEvent[]} race
 * @returns {Explore.Debugging | undefined}
 */
function debuggingFromFlags(race) {
  const stopsAtRace = Boolean(option('--break-at-race'));
  const stopsAtStart = Boolean(option('--inspect-brk'));
  const waits = stopsAtRace || stopsAtStart || Boolean(option('--inspect-wait'));
  if (!waits && !option('--inspect')) return undefined;
  if (stopsAtRace && race.length === 0) {
    throw new Refusal('--break-at-race needs a schedule that names two events. Use --inspect-brk');
  }
  const address = require('../inspector/flags.js').readAddress();
  return { ...address, race, waits, stopsAtRace, stopsAtStart };
}

/** @param {Explore.Debugging} debugging */
function attach({ host, port, waits }) {
  // A race between two processes needs two ports.
  const wanted = port && port + native.takeNumber('port');
  const { startServer } = require('../inspector/listening.js');
  const url = startServer({ host, port: wanted, isQuiet: true });
  if (url === undefined) {
    native.say(`cannot listen for a debugger on ${host}:${wanted}. Give --inspect another port`);
    refuse(new Refusal('cannot listen for a debugger'));
  }
  native.say(`Debugger listening on ${url}`);
  if (waits) inspector.waitForDebugger();
}

/**
 * In each actor.
 * @param {Explore.Debugging} debugging
 */
function awaitDebugging(debugging) {
  const { race, stopsAtRace, stopsAtStart } = debugging;
  let isAttached = false;

  /**
   * With no race to go by, it is the first actor that runs the program's own code. Otherwise it is
   * known from its start, before Vitest asks `inspector.url()` whether to inline source maps.
   * @param {number | undefined} key
   */
  function isChosen(key) {
    if (race.length === 0) return key === undefined && native.takeNumber('choice') === 0;
    return race.some(({ actor }) => actor === native.actor());
  }

  native.watch(race.map(({ event }) => event), (key) => {
    const reached = race.find(({ event }) => event === key);
    if (!isAttached && (reached || isChosen(key))) {
      isAttached = true;
      attach(debugging);
    }
    if (!isAttached) return;
    if (reached && stopsAtRace) {
      native.say(`stopping at the first line that runs after ${reached.means}`);
      const isInPackage = reached.means.includes(PACKAGES.slice(1));
      inspector.pauseOutside(isInPackage ? [LIBRARY] : [LIBRARY, PACKAGES], 'other');
    } else if (key === undefined && stopsAtStart) {
      inspector.pauseOutside([LIBRARY, PACKAGES], 'Break on start');
    }
  });
}

module.exports = { awaitDebugging, debuggingFromFlags };
