'use strict';

const { ChildProcess } = require('../internal/child/child-process.js');
const { exec, execFile } = require('../internal/child/exec.js');
const { fork, spawn } = require('../internal/child/spawn.js');
const { execFileSync, execSync, spawnSync } = require('../internal/child/sync.js');

module.exports = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
