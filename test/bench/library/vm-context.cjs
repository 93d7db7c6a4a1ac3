'use strict';
const N = 500;
let s = 0;
(async () => {
  const vm = require('vm');
  for (let i = 0; i < N; i++) s += vm.runInNewContext('a+1', { a: i });
  console.log('vm-context', s);
})();
