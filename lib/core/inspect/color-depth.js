'use strict';

// How many bits of colour the environment says the terminal has.

const { validateInteger } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');

/** @typedef {Record<string, string | undefined>} Environment */

const MONOCHROME = 1;
const COLORS_16 = 4;
const COLORS_256 = 8;
const TRUE_COLOR = 24;

const FORCED_DEPTHS = new Map([
  ['', COLORS_16],
  ['1', COLORS_16],
  ['true', COLORS_16],
  ['2', COLORS_256],
  ['3', TRUE_COLOR],
]);

const TRUE_COLOR_CI = ['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS'];
const COLORS_256_CI = ['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS'];

const TRUE_COLOR_TERMS = /truecolor|^(mosh|rxvt-unicode-24bit|terminator|xterm-kitty)$/;
const COLORS_16_TERMS = new RegExp(
  'ansi|color|linux|direct|^(con\\d*x\\d|rxvt|screen|xterm|vt100|vt220)|' +
    '^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$',
);

/** @param {Environment} env */
function warnIfOverruled(env) {
  const overruled = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => env[name]);
  if (overruled.length === 0) return;
  const names = overruled.join("' and '");
  warnOnce(`The '${names}' env is ignored due to the 'FORCE_COLOR' env being set.`);
}

/**
 * @param {Environment} env
 * @returns {number | undefined} Nothing if this is not a build server.
 */
function buildServerDepth(env) {
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return COLORS_16;
  if ('CI' in env) {
    if (TRUE_COLOR_CI.some((name) => name in env)) return TRUE_COLOR;
    const has256 = COLORS_256_CI.some((name) => name in env) || env.CI_NAME === 'codeship';
    return has256 ? COLORS_256 : MONOCHROME;
  }
  if (env.TEAMCITY_VERSION === undefined) return undefined;
  const [major, minor] = env.TEAMCITY_VERSION.split('.').map(Number);
  return major > 9 || (major === 9 && minor > 0) ? COLORS_16 : MONOCHROME;
}

/** @param {Environment} env */
function terminalDepth({ TERM_PROGRAM: program, TERM_PROGRAM_VERSION: version, COLORTERM, TERM }) {
  if (program === 'iTerm.app')
    return !version || /^[0-2]\./.test(version) ? COLORS_256 : TRUE_COLOR;
  if (program === 'HyperTerm' || program === 'MacTerm') return TRUE_COLOR;
  if (program === 'Apple_Terminal') return COLORS_256;
  const term = TERM?.toLowerCase() ?? '';
  if (/^(truecolor|24bit)$/.test(COLORTERM ?? '') || TRUE_COLOR_TERMS.test(term)) return TRUE_COLOR;
  if (term.startsWith('xterm-256')) return COLORS_256;
  return COLORTERM || COLORS_16_TERMS.test(term) ? COLORS_16 : MONOCHROME;
}

/** @param {Environment} [env] */
function getColorDepth(env = process.env) {
  if (env.FORCE_COLOR !== undefined) {
    const depth = FORCED_DEPTHS.get(env.FORCE_COLOR);
    if (depth !== undefined) warnIfOverruled(env);
    return depth ?? MONOCHROME;
  }
  if (env.NODE_DISABLE_COLORS || env.NO_COLOR || env.TERM === 'dumb') return MONOCHROME;
  if (env.TMUX) return TRUE_COLOR;
  return buildServerDepth(env) ?? terminalDepth(env);
}

/**
 * @param {number | Environment} [count]
 * @param {Environment} [env]
 * @returns {boolean}
 */
function hasColors(count, env) {
  if (env === undefined && (count === undefined || (typeof count === 'object' && count !== null))) {
    return getColorDepth(/** @type {Environment | undefined} */ (count)) >= COLORS_16;
  }
  validateInteger(count, 'count', 2);
  return Number(count) <= 2 ** getColorDepth(env);
}

module.exports = { getColorDepth, hasColors };
