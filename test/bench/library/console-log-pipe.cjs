'use strict';
const N = 100000;
let s = 0;
(async () => {
  s = require('child_process').spawnSync(
    process.execPath,
    ['-e', `for(let i=0;i<${N};i++)console.log('line number '+i)`],
    { maxBuffer: 1e9 },
  ).stdout.length;
  console.log('console-log-pipe', s);
})();
