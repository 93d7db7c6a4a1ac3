'use strict';

// Finds the failing tests in the Test Anything Protocol.

const { indentOf, messageIn, placeOf, siteIn } = require('./text.js');

const POINT = /^\s*(not )?ok(?: \d+| -|$)(?: -)? ?(.*)$/;
const EXCUSED = /(?<!\\)# *(?:TODO|SKIP)/i;

/** @typedef {import('./text.js').Account} Account */

/**
 * Reads the outer keys of a point's YAML, each with its lines.
 * @param {string[]} block
 */
function fieldsOf(block) {
  /** @type {Record<string, string[]>} */
  const fields = Object.create(null);
  const depth = indentOf(block[1] ?? '');
  /** @type {string[]} */
  let value = [];
  for (const line of block) {
    const key = indentOf(line) === depth && /^\s*(\w+):(?: [|>]-?$| (.*))?/.exec(line);
    if (key) value = fields[key[1]] = key[2] ? [key[2].replace(/^(['"])(.*)\1$/, '$2')] : [];
    else if (indentOf(line) > depth) value.push(line.trim());
  }
  return fields;
}

/**
 * @param {string[]} lines
 * @param {number} index Of a point.
 */
function blockAfter(lines, index) {
  const depth = indentOf(lines[index]);
  const isYaml = lines[index + 1]?.trim() === '---';
  const last = `${lines[index + 1]?.slice(0, -3)}...`;
  const belongs = (/** @type {string} */ line) => (line === '' || indentOf(line) > depth) &&
    (isYaml ? line !== last : !POINT.test(line) && !/^\s*#/.test(line));
  let end = index + 1;
  while (end < lines.length && belongs(lines[end])) end++;
  return lines.slice(index + 1, end);
}

/**
 * @param {string[]} block
 * @param {string | undefined} assertion The point's title, if that is not the test's.
 */
function describe(block, assertion) {
  if (block[0]?.trim() !== '---') return { lines: messageIn(block), site: siteIn(block) };
  const fields = fieldsOf(block);
  const { error, message, diff, expected, actual, stack = [], at = [], location = [] } = fields;
  const said = [...assertion ? [assertion] : [], ...error ?? message ?? []];
  const values = expected && actual && !error
    ? [`expected: ${expected.join(' ')}`, `actual: ${actual.join(' ')}`]
    : [];
  return {
    lines: messageIn([...said, ...diff ?? values]),
    site: [...stack, ...at, ...location].map(placeOf).find(Boolean),
    blamesSubtests: error === undefined || fields.failureType?.[0] === 'subtestsFailed',
  };
}

/**
 * @param {string[]} lines
 * @returns {Account[]}
 */
function readTap(lines) {
  /** @type {Account[]} */
  const accounts = [];
  /** @type {{ title: string, depth: number, earlier: number }[]} */
  const open = [];
  let comment;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    const depth = indentOf(line);
    const [, subtest, text] = /^\s*# (Subtest: )?(.*)/.exec(line) ?? [];
    if (subtest) open.push({ title: text, depth, earlier: accounts.length });
    else comment = text ?? comment;
    const point = POINT.exec(line);
    if (!point) continue;
    while (open.at(-1)?.depth > depth) open.pop();
    const path = open.map((each) => each.title);
    const closed = open.at(-1)?.depth === depth ? open.pop() : undefined;
    if (!point[1] || EXCUSED.test(line)) continue;
    const block = blockAfter(lines, index);
    index += block.length;
    const title = point[2].replace(/ # time=.*| \{$/, '');
    // Without subtests, a comment names the test and each point is an assertion.
    if (path.length === 0 && comment && block[0]?.trim() === '---') path.push(comment);
    const isAssertion = !closed && path.length > 0;
    const { blamesSubtests = true, ...account } = describe(block, isAssertion ? title : undefined);
    if (blamesSubtests && accounts.length > closed?.earlier) continue;
    const test = (path.join(' > ') || title).replace(/\\([#\\])/g, '$1');
    if (!isAssertion || accounts.at(-1)?.test !== test) accounts.push({ test, ...account });
  }
  return accounts;
}

module.exports = { readTap };
