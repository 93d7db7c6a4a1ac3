'use strict';

// How many bits of colour the environment says the terminal has.

const { validateInteger } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');

/** @typedef {Record<string, string | undefined>} Environment */

const ANYTHING = /^/;
const NOT_EMPTY = /./s;

/** @param {string} names Separated by spaces. Each may be a pattern. */
const oneOf = (names) => new RegExp(`^(${names.trim().split(/\s+/).join('|')})$`, 'i');

/**
 * The first row whose variables all match gives the depth.
 * @type {[depth: number, conditions: Record<string, RegExp>][]}
 */
const RULES = [
  // What the user has asked for.
  [24, { FORCE_COLOR: /^3$/ }],
  [8, { FORCE_COLOR: /^2$/ }],
  [4, { FORCE_COLOR: /^(1|true|)$/ }],
  [1, { FORCE_COLOR: ANYTHING }],
  [1, { NO_COLOR: NOT_EMPTY }],
  [1, { NODE_DISABLE_COLORS: NOT_EMPTY }],
  [1, { TERM: /^dumb$/ }],
  [24, { TMUX: NOT_EMPTY }],

  // A build server shows a log in a page of its own, whatever terminal it claims to be.
  [4, { TF_BUILD: ANYTHING, AGENT_NAME: ANYTHING }],
  [24, { CI: ANYTHING, CIRCLECI: ANYTHING }],
  [24, { CI: ANYTHING, GITEA_ACTIONS: ANYTHING }],
  [24, { CI: ANYTHING, GITHUB_ACTIONS: ANYTHING }],
  [8, { CI: ANYTHING, APPVEYOR: ANYTHING }],
  [8, { CI: ANYTHING, BUILDKITE: ANYTHING }],
  [8, { CI: ANYTHING, CI_NAME: /^codeship$/ }],
  [8, { CI: ANYTHING, DRONE: ANYTHING }],
  [8, { CI: ANYTHING, GITLAB_CI: ANYTHING }],
  [8, { CI: ANYTHING, TRAVIS: ANYTHING }],
  [1, { CI: ANYTHING }],
  [4, { TEAMCITY_VERSION: /^(\d\d|9\.0*[1-9])/ }],
  [1, { TEAMCITY_VERSION: ANYTHING }],

  // What the terminal says of itself.
  [24, { TERM_PROGRAM: /^iTerm\.app$/, TERM_PROGRAM_VERSION: /^(?![0-2]\.)./ }],
  [24, { TERM_PROGRAM: oneOf('HyperTerm MacTerm') }],
  [8, { TERM_PROGRAM: oneOf('Apple_Terminal iTerm\\.app') }],
  [24, { COLORTERM: oneOf('24bit truecolor') }],
  [24, { TERM: oneOf('.*truecolor.* mosh rxvt-unicode-24bit terminator xterm-kitty') }],
  [8, { TERM: /^xterm-256/ }],
  [4, { COLORTERM: NOT_EMPTY }],
  [4, {
    TERM: oneOf(`.*ansi.* .*color.* .*direct.* .*linux.* con\\d*x\\d.* cons25 console cygwin dtterm
      eterm gnome hurd jfbterm konsole kterm mlterm putty rxvt.* screen.* st vt100.* vt220.*
      xterm.*`),
  }],
];

/** @param {Environment} [env] */
function getColorDepth(env = process.env) {
  const [depth, conditions] = RULES.find(([, wanted]) => Object.keys(wanted).every((name) =>
    env[name] !== undefined && wanted[name].test(env[name]))) ?? [1, {}];
  const overruled = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => env[name]);
  if (depth > 1 && conditions.FORCE_COLOR && overruled.length > 0) {
    const names = overruled.join("' and '");
    warnOnce(`The '${names}' env is ignored due to the 'FORCE_COLOR' env being set.`);
  }
  return depth;
}

/** @param {any[]} args `([count][, env])` */
function hasColors(...args) {
  const [first = process.env, second] = args;
  const lacksCount = second === undefined && typeof first === 'object' && first !== null;
  const [count, env] = lacksCount ? [16, first] : args;
  validateInteger(count, 'count', 2);
  return Math.log2(count) <= getColorDepth(env);
}

module.exports = { getColorDepth, hasColors };
