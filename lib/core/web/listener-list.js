'use strict';

// An EventTarget's listeners for one type, in the order in which they were added. Adding and
// removing take constant time, and may happen while the list is being walked.

/** Up to this many, a search is quicker than an index. */
const SHORT = 8;

class Registration {
  /** @type {Registration | undefined} Kept after removal, for a walk that has got here. */
  next;
  /** @type {Registration | undefined} */
  previous;
  /** Rises along the list. */
  serial = 0;
  removed = false;
  once = false;
  passive = false;
  unstoppable = false;
  wantsValue = false;
  /** @type {(() => void) | undefined} */
  unwatchSignal;

  /**
   * @param {any} listener A function, or an object with `handleEvent`.
   * @param {boolean} capture
   */
  constructor(listener, capture) {
    this.listener = listener;
    this.capture = capture;
  }
}

class ListenerList {
  length = 0;
  /** @type {Registration | undefined} */
  first;
  /** @type {Registration | undefined} */
  #last;
  nextSerial = 0;
  /** @type {Map<unknown, Registration>[] | undefined} By `capture`: false, then true. */
  #index;

  /**
   * @param {unknown} listener
   * @param {boolean} capture
   */
  find(listener, capture) {
    if (this.#index !== undefined) return this.#index[Number(capture)].get(listener);
    let each = this.first;
    while (each !== undefined && (each.listener !== listener || each.capture !== capture))
      each = each.next;
    return each;
  }

  /** @param {Registration} registration */
  add(registration) {
    registration.serial = this.nextSerial++;
    registration.previous = this.#last;
    if (this.#last === undefined) this.first = registration;
    else this.#last.next = registration;
    this.#last = registration;
    if (++this.length <= SHORT && this.#index === undefined) return;
    const added = this.#index === undefined ? this.toArray() : [registration];
    this.#index ??= [new Map(), new Map()];
    for (const each of added) this.#index[Number(each.capture)].set(each.listener, each);
  }

  /** @param {Registration} registration */
  remove(registration) {
    const { previous, next } = registration;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.#last = previous;
    else next.previous = previous;
    registration.previous = undefined;
    registration.removed = true;
    this.length--;
    this.#index?.[Number(registration.capture)].delete(registration.listener);
  }

  toArray() {
    const all = [];
    for (let each = this.first; each !== undefined; each = each.next) all.push(each);
    return all;
  }
}

module.exports = { ListenerList, Registration };
