'use strict';

// What went wrong in a run, as far as its output tells.

const { readListing } = require('./reading/listing.js');
const { readTap } = require('./reading/tap.js');
const { ERROR_LINE, linesOf, messageIn, shorten, siteIn, withoutTimings } =
  require('./reading/text.js');

const MOST_NEW_LINES = 3;
/** Said of a test file that crashed. The reason is elsewhere in the output. */
const NO_REASON = /^test failed$/;
/** Said of the tests around one that failed. */
const BYSTANDER = /^test did not finish before its parent/;

/** @typedef {import('./reading/text.js').Account} Account */
/**
 * @typedef {object} Symptom
 * @property {string} signature Equal for runs that fail in the same way.
 * @property {string} [test] Its suites and its title.
 * @property {string} [file] The test's file, if the runner names it.
 * @property {string[]} lines The runner's message.
 * @property {string} [site]
 */

/** @type {WeakMap<Explore.Run, Account[]>} */
const testsByRun = new WeakMap();

/** @param {Explore.Run} run */
function hasFailed({ exitCode, hang }) {
  return exitCode !== 0 || hang !== undefined;
}

/** @param {Explore.Run} run */
function outputOf({ stderr, stdout }) {
  return linesOf(`${stderr}\n${stdout}`);
}

/** @param {string} message Drops what may vary with the delays: values, paths, numbers and ids. */
function gistOf(message) {
  return message.replace(/'[^']*'|"[^"]*"|[[{] .*[\]}]/g, ' ').split(/\s+/)
    .filter((word) => !/[\d/]/.test(word))
    .join('')
    .replace(/\P{L}/gu, '');
}

/** @param {string} title Short numbers stay, as they tell the cases of one table apart. */
function steadyTitle(title) {
  return title.replace(/\$TMPDIR\S*|\/tmp\/\S*|\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\d{4,}/g, '#');
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing] Errors that it prints too are not the cause.
 * @returns {Account | undefined}
 */
function firstError(run, passing) {
  const uncomment = (/** @type {string} */ line) => line.replace(/^\s*# /, '');
  const output = outputOf(run).map(uncomment);
  const harmless = (passing ? outputOf(passing).map(uncomment) : [])
    .filter((line) => ERROR_LINE.test(line));
  const [said, gists] = [new Set(harmless), new Set(harmless.map(gistOf))];
  const errors = [...output.keys()]
    .filter((index) => ERROR_LINE.test(output[index]) && !said.has(output[index]));
  // An uncaught error comes under the line that threw it.
  const start = errors.find((index) => /^\s*\^+$/.test(output[index - 1] || output[index - 2])) ??
    errors.find((index) => !gists.has(gistOf(output[index]))) ?? errors[0];
  if (start === undefined) return undefined;
  const rest = output.slice(start);
  const hasEnd = rest.some((line) => /^\s*(?:at|\u276f|\u203a) |^Node\.js v/.test(line));
  return { lines: messageIn(hasEnd ? rest : rest.slice(0, 1)), site: siteIn(rest) };
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing]
 * @returns {Account}
 */
function exitOf(run, passing) {
  const [usual, own] = [passing ?? run, run]
    .map(({ stdout, stderr }) => linesOf(withoutTimings(`${stdout}\n${stderr}`)));
  const known = new Set(usual);
  const added = own.filter((line) => !known.has(line)).slice(-MOST_NEW_LINES);
  return { lines: [`The program exits with status ${run.exitCode}.`, ...added.map(shorten)] };
}

/** @param {Explore.Run} run */
function failingTests(run) {
  if (!testsByRun.has(run)) {
    const output = outputOf(run);
    const points = readTap(output);
    testsByRun.set(run, points.length > 0 ? points : readListing(output));
  }
  return testsByRun.get(run);
}

/**
 * One for each failing test, or else one for the whole program. Those that `passing` lacks come
 * first.
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing] A run to compare with. It may have failures of its own.
 * @returns {Symptom[]}
 */
function failuresOf(run, passing) {
  if (!hasFailed(run)) return [];
  if (run.hang) return [{ signature: 'hang', lines: [`The program hangs: ${run.hang}.`] }];
  const clean = passing && !hasFailed(passing) ? passing : undefined;
  /** @type {Account | undefined} */
  let crash;
  const reason = () => crash ??= firstError(run, clean) ?? exitOf(run, clean);
  const tests = failingTests(run);
  if (!tests.some(({ test }) => test)) {
    const { lines, site } = tests.find((account) => account.site) ?? reason();
    return [{ signature: `${run.exitCode} ${gistOf(lines[0])} ${site}`, lines, site }];
  }
  /** @type {Map<string, Symptom>} */
  const failures = new Map();
  for (const account of tests) {
    const { test = '', file, lines: [headline = ''], site } = account;
    const signature = `${file} ${steadyTitle(test)} ${gistOf(headline)} ${site}`;
    const told = headline === '' || NO_REASON.test(headline) ? reason() : account;
    failures.set(signature, { ...account, signature, lines: told.lines, site: told.site ?? site });
  }
  const known = new Set(passing && failuresOf(passing).map(({ signature }) => signature));
  const rank = (/** @type {Symptom} */ { signature, lines }) =>
    2 * Number(known.has(signature)) + Number(BYSTANDER.test(lines[0]));
  return [...failures.values()].sort((a, b) => rank(a) - rank(b));
}

/**
 * The first failure, with the test's name as its first line.
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing]
 */
function symptomOf(run, passing) {
  const [{ test, lines, site } = exitOf(run)] = failuresOf(run, passing);
  return { lines: test ? [`Test: ${test}`, ...lines] : lines, site };
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} passing
 */
function signatureOf(run, passing) {
  return failuresOf(run, passing)[0]?.signature ?? '';
}

module.exports = { failuresOf, hasFailed, signatureOf, symptomOf, withoutTimings };
