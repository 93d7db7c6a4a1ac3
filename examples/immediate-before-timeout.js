// In an I/O callback, setImmediate always beats setTimeout(0): the check phase directly follows
// poll, and timers come after it. At the top of a script the same two calls race, because a zero
// delay is really 1 ms, which may or may not have passed when the loop starts.
const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('timeout'), 0);
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
  console.log('read');
});

// Output:
// read
// tick
// immediate
// timeout
