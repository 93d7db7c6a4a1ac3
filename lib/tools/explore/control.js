'use strict';

// Whether a run's tests ran under gyre's control. If not, a search would prove nothing.

const { Refusal } = require('./flags.js');

/** They only start the tests. */
const PACKAGE_MANAGER = /(^|[\s/])(npm|npx|pnpm|pnpx|yarn|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?(\s|$)/;
const MOST_LINES_SHOWN = 20;

/** @param {Explore.Run} run Of a test runner. */
function requireControl({ runtimes, hasOwnCode, exitCode, stdout, stderr }) {
  const stranger = runtimes.find(({ command, leadsToActor }) => (
    !leadsToActor || !PACKAGE_MANAGER.test(command)));
  if (stranger) {
    throw new Refusal(
      `cannot explore: part of the run was in ${stranger.program}, where gyre has no control:\n` +
      `  ${stranger.command}\nHave it started as "node", from PATH.`);
  }
  if (hasOwnCode) return;
  const lines = `${stdout}${stderr}`.trim().split('\n').slice(-MOST_LINES_SHOWN);
  throw new Refusal([
    "cannot explore: none of the project's own scripts ran under gyre. " +
      `The command exited with status ${exitCode}.`,
    ...lines.filter(Boolean).map((line) => `  ${line}`),
  ].join('\n'));
}

module.exports = { requireControl };
