'use strict';
const N = 5;
let s = 0;
(async () => {
  const g = new AbortController().signal;
  require('events').setMaxListeners(0, g);
  for (let r = 0; r < N; r++) {
    const a = Array.from({ length: 5000 }, () => () => {});
    for (const f of a) g.addEventListener('abort', f);
    for (const f of a) g.removeEventListener('abort', f);
    s += a.length;
  }
  console.log('signal-many-listeners', s);
})();
