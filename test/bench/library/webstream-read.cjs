'use strict';
const N = 2600000;
let s = 0;
(async () => {
  let i = 0;
  for await (const x of new ReadableStream({
    pull(c) {
      i++ < N ? c.enqueue(i) : c.close();
    },
  }))
    s += x % 7;
  console.log('webstream-read', s);
})();
