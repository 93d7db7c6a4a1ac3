'use strict';
const N = 2300000;
let s = 0;
(async () => {
  const { Readable, Transform, Writable, promises: p } = require('stream');
  let i = 0;
  const c = Buffer.alloc(100);
  await p.pipeline(
    new Readable({
      read() {
        this.push(i++ < N ? c : null);
      },
    }),
    new Transform({
      transform(c, e, k) {
        k(null, c);
      },
    }),
    new Writable({
      write(c, e, k) {
        s += c.length;
        k();
      },
    }),
  );
  console.log('stream-pipeline', s);
})();
