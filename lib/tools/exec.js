'use strict';

// `gyre --exec COMMAND`: runs the command with gyre first on PATH under the name `node`, and ends
// as the command does.

const { writeText } = binding('stdio');
const { option } = require('../base/options.js');
const { statusAfterSignal, toSignalNumber } = require('../base/signals.js');
const { spawn } = require('../io/child/index.js');
const fs = require('../io/fs/index.js');
const os = require('../io/os/index.js');

/** As a shell has them. */
const CANNOT_RUN = 126;
const NOT_FOUND = 127;

const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];

function makeNodeFolder() {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/gyre-path-`);
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  fs.symlinkSync(process.execPath, `${folder}/node`);
  return folder;
}

/** @param {string} signal A terminal has sent these to the command already. */
function isFromKeyboard(signal) {
  return (signal === 'SIGINT' || signal === 'SIGQUIT') && binding('explore').isInForeground();
}

function exec() {
  const [command, ...words] = process.argv.slice(1);
  const PATH = [makeNodeFolder(), process.env.PATH].filter(Boolean).join(':');
  const child = spawn(command, words, { stdio: 'inherit', env: { ...process.env, PATH } });
  for (const signal of PASSED_SIGNALS) {
    // --why-alive asks the whole tree by itself, and this signal would end a shell.
    if (signal === 'SIGUSR2' && option('--why-alive') && !option('--trace-on-signal')) continue;
    process.on(signal, () => isFromKeyboard(signal) || child.kill(signal));
  }
  child.on('error', (/** @type {{ code: string }} */ { code }) => {
    const isMissing = code === 'ENOENT';
    writeText(2, `gyre: cannot run ${command}: ${isMissing ? 'there is no such command' : code}\n`);
    process.exitCode = isMissing ? NOT_FOUND : CANNOT_RUN;
  });
  child.on('exit', (/** @type {number | null} */ status, /** @type {string} */ signal) => {
    process.exitCode = status ?? statusAfterSignal(toSignalNumber(signal));
  });
}

module.exports = { exec };
