'use strict';
const N = 300000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const b = Buffer.from('hello world ' + i);
    const c = Buffer.concat([b, b.subarray(2, 8)]);
    s += c.toString().length + c.indexOf('wor') + Buffer.byteLength('é' + i) + b.compare(c);
  }
  console.log('buffer-small', s);
})();
