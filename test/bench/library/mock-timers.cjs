'use strict';
const N = 24;
let s = 0;
(async () => {
  const { mock } = require('node:test');
  for (let r = 0; r < N; r++) {
    mock.timers.enable({ apis: ['setTimeout'] });
    for (let i = 0; i < 10000; i++) setTimeout(() => s++, (i * 7919) % 10000);
    mock.timers.tick(20000);
    mock.timers.reset();
  }
  console.log('mock-timers', s);
})();
