// One trip around the event loop. Each line is numbered in the order that it prints.
const fs = require('node:fs');

console.log('1. script: runs to its end before any callback');

fs.readFile(__filename, () => {
  console.log('4. poll phase: the file has been read');

  setTimeout(() => console.log('8. timers phase: setTimeout'), 0);
  setImmediate(() => console.log('7. check phase: setImmediate'));

  // Both queues are emptied after every callback, not only between phases.
  Promise.resolve().then(() => console.log('6.   then its microtasks'));
  process.nextTick(() => console.log('5.   then its ticks'));
});

Promise.resolve().then(() => console.log('3.   then its microtasks'));
process.nextTick(() => console.log('2.   then its ticks'));

process.on('exit', () => console.log('9. exit: nothing is left to wait for'));

// Output:
// 1. script: runs to its end before any callback
// 2.   then its ticks
// 3.   then its microtasks
// 4. poll phase: the file has been read
// 5.   then its ticks
// 6.   then its microtasks
// 7. check phase: setImmediate
// 8. timers phase: setTimeout
// 9. exit: nothing is left to wait for
