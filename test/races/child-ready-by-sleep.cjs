// BUG: a test gives a child a moment to greet it, and then stops the child.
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

setTimeout(stop, 150);
