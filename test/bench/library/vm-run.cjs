'use strict';
const N = 20000;
let s = 0;
(async () => {
  const vm = require('vm'),
    c = vm.createContext({ a: 1 }),
    k = new vm.Script('for(var j=0;j<5;j++)a=(a+j)%99;a');
  for (let i = 0; i < N; i++) s += k.runInContext(c);
  console.log('vm-run', s);
})();
