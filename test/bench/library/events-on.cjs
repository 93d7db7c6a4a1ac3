'use strict';
const N = 930000;
let s = 0;
(async () => {
  const E = require('events'),
    e = new E();
  async () => {
    for (let i = 0; i < N; i++) {
      e.emit('a', i);
      if (i % 100 === 0) await new Promise(setImmediate);
    }
    e.emit('z');
  };
  const it = E.on(e, 'a', { close: ['z'] });
  for (let i = 0; i < N; i++) e.emit('a', i);
  e.emit('z');
  for await (const [x] of it) s += x % 3;
  console.log('events-on', s);
})();
