'use strict';

// The default Error.prepareStackTrace. V8's own heads a stack with the message that the error was
// made with, so context that is added to `error.message` afterwards would never be printed.

/** @type {(error: unknown) => string} */
const headingOf = Function.prototype.call.bind(Error.prototype.toString);

/**
 * @param {unknown} error
 * @param {object[]} sites
 */
function formatStack(error, sites) {
  let text = headingOf(error);
  for (let i = 0; i < sites.length; i++) text += `\n    at ${sites[i]}`;
  return text;
}

Object.defineProperty(Error, 'prepareStackTrace', {
  value: formatStack,
  writable: true,
  configurable: true,
});

module.exports = { formatStack };
