// Seeded choices that use nothing of the library, which is being abused meanwhile.
'use strict';

let state = 0;

function seed(value) {
  state = value;
}

/** From 0 up to, but not including, `limit`. */
function below(limit) {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) % limit;
}

const chance = (percent) => below(100) < percent;
const pick = (items) => items[below(items.length)];

module.exports = { below, chance, pick, seed };
