'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { HTTPParser, methods } = require('node:_http_common');

function recording(type, answer) {
  const parser = new HTTPParser();
  const seen = [];
  parser.initialize(type, {});
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, fields, method, url, status) => {
    seen.push([methods[method] ?? status, url, fields.length]);
    return answer;
  };
  parser[HTTPParser.kOnBody] = (data) => seen.push(String(data));
  parser[HTTPParser.kOnHeaders] = (trailers) => seen.push(trailers);
  parser[HTTPParser.kOnMessageComplete] = () => seen.push('end');
  return { seen, parser, feed: (text) => parser.execute(Buffer.from(text)) };
}

test('a request is reported piece by piece', () => {
  const { seen, feed } = recording(HTTPParser.REQUEST);
  assert.equal(feed('PUT /a HTTP/1.1\r\nTransfer-'), 26);
  feed('Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nA: b\r\n\r\n');
  assert.deepEqual(seen, [['PUT', '/a', 2], 'hi', ['A', 'b'], 'end']);
});

test('finish() ends a response that has no length', () => {
  const { seen, feed, parser } = recording(HTTPParser.RESPONSE);
  feed('HTTP/1.1 200 OK\r\n\r\nhi');
  assert.equal(parser.finish(), undefined);
  assert.deepEqual(seen, [[200, undefined, 0], 'hi', 'end']);
});

test('the answer 1 skips the body', () => {
  const { seen, feed } = recording(HTTPParser.RESPONSE, 1);
  feed('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n');
  assert.deepEqual(seen, [[200, undefined, 2], 'end']);
});

test('parsing stops at an upgrade', () => {
  const head = 'GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: a\r\n\r\n';
  assert.equal(recording(HTTPParser.REQUEST).feed(`${head}other`), head.length);
});

test('a fault is returned, not thrown', () => {
  assert.equal(recording(HTTPParser.REQUEST).feed('nonsense\r\n').code, 'HPE_INVALID_METHOD');
});
