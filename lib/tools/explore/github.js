'use strict';

// Annotations for GitHub Actions, which reads commands from a step's output.

const { relative, resolve } = require('../../base/path/posix.js');

function isOnGitHub() {
  return process.env.GITHUB_ACTIONS === 'true';
}

/** @param {string} text Whole lines. A test's message must not be taken for a command. */
function asPlainText(text) {
  if (!isOnGitHub() || !/^\s*::|##\[/m.test(text)) return text;
  const token = require('../../io/crypto/index.js').randomUUID();
  return `::stop-commands::${token}\n${text}::${token}::\n`;
}

/**
 * @param {Explore.Finding} finding
 * @param {string} title
 */
function annotation({ site, file, explanation, replay }, title) {
  const [, path = file, line] = /^(.+):(\d+)$/.exec(site ?? '') ?? [];
  const root = process.env.GITHUB_WORKSPACE ?? '.';
  const properties = Object.entries({ file: path && relative(root, resolve(path)), line, title })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${value.replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  const message = [...explanation, ...replay ? [`To make it happen again: ${replay}`] : []];
  return `::error ${properties}::${message.join('\n').replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}

/** @param {Explore.Searched[]} programs */
function annotate(programs) {
  if (!isOnGitHub()) return;
  const { titleOf } = require('./report.js');
  const lines = programs.flatMap(({ name, findings }) => (
    findings.map((finding) => annotation(finding, titleOf(finding, name)))));
  binding('stdio').writeText(1, lines.join(''));
}

module.exports = { annotate, asPlainText };
