// Nothing interrupts running JavaScript. The timer is due after 1 ms and the read ends about as
// soon, but both wait for the computation. The timer then goes first, because the loop starts with
// one pass over the timers.
const fs = require('node:fs');

fs.readFile(__filename, () => console.log('read'));
setTimeout(() => console.log('timeout'), 1);

const end = performance.now() + 50;
while (performance.now() < end);
console.log('computation done');

// Output:
// computation done
// timeout
// read
