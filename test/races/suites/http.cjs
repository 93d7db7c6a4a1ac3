// usage: http.cjs [TESTS]. A suite with no race: each test starts a server, saves a note and reads it.
'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/notes-`);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

async function serve(request, response) {
  const file = folder + request.url;
  if (request.method === 'PUT') await fs.promises.writeFile(file, await text(request));
  response.end(await fs.promises.readFile(file));
}

async function ask(port, method, path, body) {
  const request = http.request({ host: '127.0.0.1', port, method, path, agent: false }).end(body);
  const [response] = await once(request, 'response');
  return text(response);
}

for (let number = 0; number < Number(process.argv[2] ?? 20); number++) {
  test(`note ${number}`, async () => {
    const server = http.createServer(serve).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    await ask(port, 'PUT', `/${number}`, `text ${number}`);
    assert.strictEqual(await ask(port, 'GET', `/${number}`), `text ${number}`);
    await once(server.close(), 'close');
  });
}
