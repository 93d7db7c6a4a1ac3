'use strict';
const N = 73;
let s = 0;
function tmp() {
  const fs = require('fs'),
    d = fs.mkdtempSync(require('os').tmpdir() + '/bench-');
  process.on('exit', () => fs.rmSync(d, { recursive: true }));
  return d;
}
(async () => {
  const fs = require('fs'),
    d = tmp();
  for (let i = 0; i < 20; i++) {
    fs.mkdirSync(d + '/d' + i);
    for (let j = 0; j < 30; j++) fs.writeFileSync(`${d}/d${i}/f${j}.js`, '');
  }
  for (let i = 0; i < N; i++) s += fs.globSync('**/*.js', { cwd: d }).length;
  console.log('fs-glob', s);
})();
