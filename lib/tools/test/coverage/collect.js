'use strict';

// Gathers the coverage of this process and of all that it starts, by way of NODE_V8_COVERAGE.

const { join, resolve } = require('../../../base/path/posix.js');
const { onShutdown } = require('../../../prelude/exit.js');
const fs = require('../../../io/fs/index.js');
const { tmpdir } = require('../../../io/os/index.js');
const { startCoverage, stopCoverage, takeCoverage } = require('../../inspector/profiles.js');

/** @type {{ folder: string, wanted?: string, includesSelf: boolean } | undefined} */
let current;

/**
 * Does nothing if it is under way.
 * @param {boolean} includesSelf Whether tests run in this process.
 */
function startCollecting(includesSelf) {
  if (current) return;
  const wanted = process.env.NODE_V8_COVERAGE;
  const folder = process.env.NODE_V8_COVERAGE = fs.mkdtempSync(join(tmpdir(), 'gyre-coverage-'));
  current = { folder, wanted: wanted && resolve(wanted), includesSelf };
  if (includesSelf) startCoverage(folder);
  onShutdown(finishCollecting);
}

/** @param {(report: any) => void} [read] Called with what each thread wrote. */
function finishCollecting(read) {
  if (!current) return;
  const { folder, wanted, includesSelf } = current;
  current = undefined;
  if (includesSelf) takeCoverage();
  try {
    if (wanted) fs.cpSync(folder, wanted, { recursive: true });
    for (const name of read ? fs.readdirSync(folder).sort() : []) {
      read?.(JSON.parse(fs.readFileSync(join(folder, name), 'utf8')));
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
    delete process.env.NODE_V8_COVERAGE;
    if (wanted) startCoverage(wanted);
    else stopCoverage();
  }
}

module.exports = { startCollecting, finishCollecting };
