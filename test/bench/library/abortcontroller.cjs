'use strict';
const N = 20000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const c = new AbortController();
    AbortSignal.any([c.signal]).addEventListener('abort', () => s++, { once: true });
    c.abort();
  }
  console.log('abortcontroller', s);
})();
