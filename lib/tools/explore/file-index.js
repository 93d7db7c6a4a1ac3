'use strict';

// Finds the file operations of a run whose order with a given one can matter.

const { indexAfter } = require('./causality.js');
const { conflicts } = require('./journal.js');

/** @param {string} path */
function foldersOf(path) {
  return Array.from(path.matchAll(/(?<=.)\//g), ({ index }) => path.slice(0, index));
}

/** @param {Map<string, Explore.Event[]>} lists @param {string} name @param {Explore.Event} event */
function append(lists, name, event) {
  if (lists.has(name)) lists.get(name).push(event);
  else lists.set(name, [event]);
}

class FileIndex {
  /** @type {Map<string, Explore.Event[]>} By path, or by a folder above it with a final slash. */
  #all = new Map();
  /** @type {Map<string, Explore.Event[]>} */
  #writes = new Map();

  /** @param {Explore.Event[]} events */
  constructor(events) {
    for (const event of events) {
      for (const path of event.paths ?? []) {
        for (const name of [path, ...foldersOf(path).map((folder) => `${folder}/`)]) {
          append(this.#all, name, event);
          if (event.writes) append(this.#writes, name, event);
        }
      }
    }
  }

  /**
   * @param {Explore.Event} effect
   * @param {number} most
   */
  rivalsAfter(effect, most) {
    const lists = effect.writes ? this.#all : this.#writes;
    const names = effect.paths.flatMap((path) => [path, `${path}/`, ...foldersOf(path)]);
    const found = names.flatMap((name) => {
      const list = lists.get(name) ?? [];
      const first = indexAfter(list, effect.time - 1);
      return list.slice(first, first + 2 * most);
    });
    return [...new Set(found)]
      .filter((other) => other.position > effect.position && conflicts(effect, other))
      .sort((a, b) => a.position - b.position)
      .slice(0, most);
  }
}

module.exports = { FileIndex };
