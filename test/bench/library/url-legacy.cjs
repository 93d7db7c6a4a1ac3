'use strict';
const N = 50000;
let s = 0;
(async () => {
  process.noDeprecation = true;
  const url = require('url');
  for (let i = 0; i < N; i++) {
    const u = url.parse(`http://example.com/a/b${i}?x=${i}&y=2`, true);
    s +=
      u.pathname.length +
      url.format(u).length +
      url.fileURLToPath(url.pathToFileURL('/a/b c/' + i)).length;
  }
  console.log('url-legacy', s);
})();
