'use strict';
const N = 2;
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
  for (let i = 0; i < 1000; i++)
    fs.writeFileSync(
      `${d}/m${i}.js`,
      `require('path');${i % 50 ? `require('./m${i - 1}');` : ''}exports.v=${i};exports.f=function(a){return a+${i}}`,
    );
  for (let r = 0; r < N; r++) {
    for (let i = 0; i < 1000; i++) s += require(`${d}/m${i}`).v;
    for (const k in require.cache) if (k.startsWith(d)) delete require.cache[k];
  }
  console.log('require-1000', s);
})();
