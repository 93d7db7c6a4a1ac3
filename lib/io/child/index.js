'use strict';

const { ChildProcess } = require('./child-process.js');
const { exec, execFile } = require('./exec.js');
const { fork, spawn } = require('./spawn.js');
const { execFileSync, execSync, spawnSync } = require('./sync.js');

module.exports = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
