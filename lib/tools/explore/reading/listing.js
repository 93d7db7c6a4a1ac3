'use strict';

// Finds the failing tests in output meant for people. Runners share a layout: a marked heading
// with the test's title, and the message under it. Many list the titles once before, without one.

const {
  ERROR_LINE, PASSED, indentOf, messageIn, placeOf, siteIn, withoutDuration,
} = require('./text.js');

/** What is under a cross or a bullet is indented. Under the other marks it need not be. */
const MARKS = {
  cross: /^\s*[\u00d7\u2715-\u2718] +(?:\[fail\]: )?(.+)/,
  bullet: /^\s*\u25cf (.+)/,
  word: /^\s*FAIL(?:ED)?:? +(.+)/,
  number: /^\s*\d+\) (.+)/,
  uncaught: /^[\s\u23af]*(?:Uncaught|Unhandled) (?:exception|rejection|error)(?: in |[ \u23af]*$)/i,
};
const DIVIDER = /^\s*(?:[\u2500\u23af]|\d+ (?:passing|failing|specs?)\b|npm (?:error|warn|ERR!) )/;
const NOT_A_FAILURE = /^Console$|^failing tests:$| # (?:TODO|SKIP)/;
const FILE = /^(?:\|?\S+\|? +)??(\S+\.[cm]?[jt]sx?)(?= |$)/;
const MOST_LINES = 400;

/** @typedef {import('./text.js').Account} Account */
/**
 * @typedef {object} Section
 * @property {string} mark
 * @property {string | undefined} title
 * @property {number} depth
 * @property {string[]} body
 * @property {string} [declared] Where the test is, if the line above says so.
 */

/**
 * A listing may run a title and a reason together, and later give the title alone, unmarked.
 * @param {string[]} lines
 */
function possibleTitles(lines) {
  const titles = new Set();
  for (const line of lines.filter((each) => each.includes(' [fail]: '))) {
    let title = ' '.repeat(indentOf(line));
    for (const word of MARKS.cross.exec(line)?.[1].split(/(?= )/) ?? []) titles.add(title += word);
  }
  return titles;
}

/** @param {string[]} lines */
function sectionsOf(lines) {
  const titles = possibleTitles(lines);
  const marks = Object.entries(MARKS);
  /** @type {Section[]} */
  const sections = [];
  /** @type {Section | undefined} */
  let section;
  lines.forEach((line, index) => {
    const depth = indentOf(line);
    const [mark, pattern] = marks.find(([, each]) => each.test(line)) ?? [];
    const isUnmarked = titles.has(line) && lines[index - 1] === '' && lines[index + 1] === '';
    const isIndented = section?.mark === 'cross' || section?.mark === 'bullet';
    const isQuoted = isIndented && depth > section.depth && section.body.some(Boolean);
    if ((mark || isUnmarked) && !(isQuoted && mark === 'number')) {
      const title = mark ? pattern.exec(line)[1] : line.trim();
      const declared = /^test at (.+)/.exec(lines[index - 1])?.[1];
      sections.push(section = { mark, title, depth, body: [], declared });
    } else if (PASSED.test(line) || DIVIDER.test(line) ||
      (isIndented && line !== '' && depth <= section.depth)) {
      section = undefined;
    } else if (section?.body.length < MOST_LINES) {
      section.body.push(line);
    }
  });
  return sections;
}

/**
 * After a number the title may go on, one suite to a line, up to a colon.
 * @param {Section} section
 */
function gatherTitle(section) {
  const { title, body } = section;
  const parts = [title, ...body];
  const end = parts.findIndex((line) => line.endsWith(':') || line === '' || ERROR_LINE.test(line));
  if (!parts[end]?.endsWith(':')) return;
  section.body = body.slice(end);
  section.title = parts.slice(0, end + 1).map((line) => line.trim()).join(' > ')
    .replace(/(?: > Message)?:$/, '');
}

/** @param {Section[]} sections Returns those that tell of a failure, with their files. */
function accountsOf(sections) {
  const accounts = [];
  /** @type {string | undefined} */
  let file;
  for (const [index, section] of sections.entries()) {
    if (section.mark === 'number') gatherTitle(section);
    const { mark, title, declared } = section;
    const named = mark === 'word' ? FILE.exec(title) : null;
    if (mark === 'word') file = named?.[1];
    // A file's name alone heads its tests. Titles in a row share one message.
    if (named && withoutDuration(title) === named[0] && !siteIn(section.body)) continue;
    let last = index;
    while (named && sections[last].body.length === 0 && sections[last + 1]?.mark === mark) last++;
    const { body } = sections[last];
    if (NOT_A_FAILURE.test(title) || (mark === 'number' && body.length === 0)) continue;
    const test = title && withoutDuration(title).replaceAll(' \u203a ', ' > ')
      .replace(/ \[ \S+ \]$/, '')
      .replace(/^Test suite failed to run$/, (words) => file ?? words);
    const lines = messageIn(body).map((line) => line.replace(/^'([^']*)'$/, '$1'));
    const thrownAt = siteIn(body);
    const site = thrownAt ?? (declared && placeOf(declared));
    const isSure = mark !== 'number' || site !== undefined || ERROR_LINE.test(lines[0]);
    if (isSure) accounts.push({ test, file: test && file, lines, site, mark });
  }
  return accounts;
}

/**
 * @param {string[]} lines
 * @returns {Account[]}
 */
function readListing(lines) {
  let accounts = accountsOf(sectionsOf(lines));
  if (accounts.some((account) => account.lines.length > 0)) {
    accounts = accounts.filter((account) => account.lines.length > 0);
  }
  // What was printed under a title in the first listing is not its message.
  const told = new Set();
  /** @type {Account[]} */
  const kept = [];
  for (const { mark, ...account } of accounts.reverse()) {
    const title = account.test?.split(' > ').at(-1);
    const isListing = (mark === 'cross' || mark === 'number') && !account.site;
    if (!(isListing && told.has(title))) kept.push(account);
    told.add(title);
  }
  return kept.reverse();
}

module.exports = { readListing };
