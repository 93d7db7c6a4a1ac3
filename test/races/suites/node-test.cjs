require('./specs.cjs')(require('node:test'));
