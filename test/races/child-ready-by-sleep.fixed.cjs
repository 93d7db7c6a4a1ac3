// FIXED: the test waits for the greeting.
'use strict';
const assert = require('node:assert');
const { spawn } = require('node:child_process');

const child = spawn('/bin/sh', ['-c', 'echo ready; read line'], { stdio: ['pipe', 'pipe', 'inherit'] });
let output = '';
child.stdout.on('data', (text) => { output += text; });

function stop() {
  child.stdin.end('\n');
  assert.strictEqual(output, 'ready\n');
}

child.stdout.once('data', stop);
