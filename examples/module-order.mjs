// "Ticks run before promises" does not hold in an ES module. Its body runs inside the microtask
// queue, which is emptied before ticks get their turn. Save this as .cjs and the two swap places.
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
console.log('module body');

// Output:
// module body
// promise
// tick
