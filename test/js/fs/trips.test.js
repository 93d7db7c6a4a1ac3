'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { folder } = require('../folder.js');


// With a callback, then as a promise. Node 26.10 prints the same.
const TRIPS = {
  'readFile, small': [1, 1],
  'readFile, missing': [1, 1],
  'readFile, one chunk': [1, 1],
  'readFile, a byte more': [4, 4],
  'readFile, into a buffer': [4, 4],
  'readFile, a device': [1, 1],
  'writeFile, small': [1, 1],
  'writeFile, large': [1, 4],
  'writeFile, flushed': [4, 4],
  'appendFile': [1, 1],
  'truncate': [3, 3],
  'copyFile': [1, 1],
  'cp, a file': [6, 6],
  'readdir, recursive': [1, 1],
  'rm, a file': [3, 3],
  'rm, a tree': [11, 11],
  'mkdir, recursive': [5, 5],
  'mkdir, already there': [2, 2],
  'gzip': [2, 2],
};

test('each operation takes as many trips to the thread pool as on Node (S38)', (t) => {
  const options = { cwd: folder(t)(), env: { UV_THREADPOOL_SIZE: '1' } };
  const printed = execFileSync(process.execPath, [require.resolve('./count-trips.js')], options);
  assert.deepEqual(JSON.parse(printed), TRIPS);
});
