// Loads N CommonJS modules, 0.cjs and up, from the working folder. Each exports 1.
const path = require('node:path');
const count = Number(process.argv[2]);
let loaded = 0;
for (let i = 0; i < count; i++) loaded += require(path.resolve(`${i}.cjs`));
console.log(loaded);
