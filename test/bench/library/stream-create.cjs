'use strict';
const N = 2800;
let s = 0;
(async () => {
  const { Readable, PassThrough, Writable, promises: p } = require('stream');
  for (let i = 0; i < N; i++)
    await p.pipeline(
      Readable.from(['a', 'b']),
      new PassThrough(),
      new Writable({
        write(c, e, k) {
          s += c.length;
          k();
        },
      }),
    );
  console.log('stream-create', s);
})();
