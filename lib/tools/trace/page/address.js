'use strict';

// What the page keeps in its address, so that a reload or a link shows the same thing.

/** Browsers refuse to have the address changed at the rate of playing. */
const QUIET_MS = 100;

let fields = new URLSearchParams(location.hash.slice(1));
let timer = 0;

/** @param {string} name */
function recall(name) {
  return fields.get(name);
}

/** @param {Record<string, string | number>} changes */
function remember(changes) {
  for (const [name, value] of Object.entries(changes)) fields.set(name, `${value}`);
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, '', `#${fields}`), QUIET_MS);
}

/** @param {() => void} listener For when the reader changes the address. */
function onAddress(listener) {
  addEventListener('hashchange', ({ newURL }) => {
    fields = new URLSearchParams(new URL(newURL).hash.slice(1));
    listener();
  });
}

module.exports = { onAddress, recall, remember };
