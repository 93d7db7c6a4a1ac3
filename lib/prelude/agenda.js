'use strict';

// The memory of loop::Agenda, through which the queues tell the loop what it waits for.

const { shareAgenda } = binding('scheduler');

const TIMER_WAKE = 0;
const REF_TIMERS = 1;
const HAS_IMMEDIATES = 2;
const REF_IMMEDIATES = 3;

const agenda = { cells: new Float64Array(0) };

/** A snapshot cannot hold a view of C++ memory, so each process makes its own. */
function attachAgenda() {
  agenda.cells = new Float64Array(shareAgenda());
}

module.exports = { agenda, attachAgenda, TIMER_WAKE, REF_TIMERS, HAS_IMMEDIATES, REF_IMMEDIATES };
