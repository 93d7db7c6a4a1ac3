// BUG: the answer to an earlier query can replace the answer to a later one.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');

const server = http.createServer((req, res) => fs.stat(__filename, () => res.end(req.url.slice(1))));
let shown;

async function search(text) {
  const answer = await (await fetch(`http://127.0.0.1:${server.address().port}/${text}`)).text();
  shown = answer;
}

server.listen(0, '127.0.0.1', async () => {
  await Promise.all([search('gy'), sleep(60).then(() => search('gyre'))]);
  server.close();
  assert.strictEqual(shown, 'gyre');
});
