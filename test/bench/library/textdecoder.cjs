'use strict';
const N = 300000;
let s = 0;
(async () => {
  const d = new TextDecoder(),
    e = new TextEncoder(),
    o = new Uint8Array(99);
  for (let i = 0; i < N; i++) {
    s += d.decode(e.encode('héllo wörld ' + i)).length + e.encodeInto('abc é', o).written;
  }
  console.log('textdecoder', s);
})();
