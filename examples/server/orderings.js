// The classic ordering examples. Each runs inside a request handler and logs `lines` lines.
const fs = require('node:fs');

module.exports = [
  {
    title: 'Three plain calls',
    why: 'Each call returns before the next begins. The event loop plays no part.',
    lines: 3,
    run(log) {
      log('first');
      log('second');
      log('third');
    },
  },
  {
    title: 'A zero-delay timer',
    why: 'A timer waits for the timers phase, and that waits for the running code to end.',
    lines: 3,
    run(log) {
      log('before');
      setTimeout(() => log('timeout'), 0);
      log('after');
    },
  },
  {
    title: 'setTimeout, then setImmediate',
    why: 'Requests are handled in the poll phase. The check phase is next, and timers come later.',
    lines: 2,
    run(log) {
      setTimeout(() => log('timeout'), 0);
      setImmediate(() => log('immediate'));
    },
  },
  {
    title: 'setImmediate, then setTimeout',
    why: 'The phases decide, so the order of the two calls makes no difference.',
    lines: 2,
    run(log) {
      setImmediate(() => log('immediate'));
      setTimeout(() => log('timeout'), 0);
    },
  },
  {
    title: 'nextTick against the loop',
    why: 'Ticks run as soon as the handler returns, before the loop moves on.',
    lines: 4,
    run(log) {
      setImmediate(() => log('immediate'));
      process.nextTick(() => log('tick'));
      setTimeout(() => log('timeout'), 0);
      log('handler');
    },
  },
  {
    title: 'Ticks and promises',
    why: 'Each queue is emptied whole, ticks first. A tick from a promise waits for all promises.',
    lines: 4,
    run(log) {
      Promise.resolve().then(() => {
        log('promise 1');
        process.nextTick(() => log('tick from promise 1'));
      });
      Promise.resolve().then(() => log('promise 2'));
      process.nextTick(() => log('tick'));
    },
  },
  {
    title: 'Reading a file',
    why: 'A read takes several trips to the thread pool, and the check phase comes round first.',
    lines: 3,
    run(log) {
      fs.readFile(__filename, () => log('file read'));
      setImmediate(() => log('immediate'));
      log('handler');
    },
  },
];
