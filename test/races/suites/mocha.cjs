require('./specs.cjs')(globalThis);
