// Serves a page with a button for each ordering example, and runs the example inside the request.
// usage: gyre examples/server/server.js [PORT]
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const orderings = require('./orderings.js');

const routes = new Map();

function send(response, status, type, body) {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}

function sendJson(response, value) {
  send(response, 200, 'application/json', JSON.stringify(value));
}

function addFile(route, name, type) {
  const body = fs.readFileSync(path.join(__dirname, 'page', name));
  routes.set(`GET ${route}`, (response) => send(response, 200, type, body));
}

// The statements of a method, without its first line, its last line and its indent.
function bodyOf(method) {
  return String(method).split(/\r?\n/).slice(1, -1).map((line) => line.slice(6)).join('\n');
}

addFile('/', 'index.html', 'text/html');
addFile('/page.js', 'page.js', 'text/javascript');
addFile('/style.css', 'style.css', 'text/css');

routes.set('GET /orderings', (response) => {
  sendJson(response, orderings.map(({ title, why, run }) => ({ title, why, code: bodyOf(run) })));
});

orderings.forEach(({ lines, run }, index) => {
  routes.set(`POST /orderings/${index}`, (response) => {
    const logged = [];
    run((line) => {
      if (logged.push(line) === lines) sendJson(response, logged);
    });
  });
});

const server = http.createServer(({ method, url }, response) => {
  const route = routes.get(`${method} ${url.split('?')[0]}`);
  if (route) route(response);
  else send(response, 404, 'text/plain', 'Not found\n');
});

server.on('error', (error) => {
  console.error(`${error.message}\nTo use another port, give its number as the argument.`);
  process.exitCode = 1;
});

server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}/`);
});
