'use strict';
const N = 6800;
let s = 0;
(async () => {
  const d = new TextDecoder('utf-8', { fatal: true }),
    b = Buffer.from('héllo wörld 日本語 ascii text goes here '.repeat(1500));
  for (let i = 0; i < N; i++) {
    s +=
      d.decode(b.subarray(0, 30001), { stream: true }).length +
      d.decode(b.subarray(30001), { stream: true }).length;
  }
  console.log('textdecoder-stream', s);
})();
