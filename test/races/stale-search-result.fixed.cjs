// FIXED: only the newest query may show its answer.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');

const server = http.createServer((req, res) => fs.stat(__filename, () => res.end(req.url.slice(1))));
let shown;
let newest;

async function search(text) {
  newest = text;
  const answer = await (await fetch(`http://127.0.0.1:${server.address().port}/${text}`)).text();
  if (newest === text) shown = answer;
}

server.listen(0, '127.0.0.1', async () => {
  await Promise.all([search('gy'), sleep(60).then(() => search('gyre'))]);
  server.close();
  assert.strictEqual(shown, 'gyre');
});
