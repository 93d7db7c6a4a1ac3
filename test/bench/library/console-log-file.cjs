'use strict';
const N = 63000;
let s = 0;
function tmp() {
  const fs = require('fs'),
    d = fs.mkdtempSync(require('os').tmpdir() + '/bench-');
  process.on('exit', () => fs.rmSync(d, { recursive: true }));
  return d;
}
(async () => {
  const fs = require('fs'),
    f = tmp() + '/o';
  require('child_process').spawnSync(
    process.execPath,
    ['-e', `for(let i=0;i<${N};i++)console.log('line',i,{a:i})`],
    { stdio: ['ignore', fs.openSync(f, 'w'), 'inherit'] },
  );
  s = fs.statSync(f).size;
  console.log('console-log-file', s);
})();
