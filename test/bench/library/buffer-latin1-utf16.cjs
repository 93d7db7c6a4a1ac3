'use strict';
const N = 3200;
let s = 0;
(async () => {
  const t = 'héllo wörld plain ascii text here. '.repeat(4000);
  for (let i = 0; i < N; i++) {
    for (const e of ['latin1', 'utf16le', 'ascii']) s += Buffer.from(t, e).toString(e).length;
  }
  console.log('buffer-latin1-utf16', s);
})();
