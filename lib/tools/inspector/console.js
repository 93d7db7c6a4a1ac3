'use strict';

// Joins the program's console to a debugger's.

const console = require('../../io/console/index.js');
const { builtInMethods } = require('../../io/console/console.js');
const { Module, makeRequire } = require('../../loader/modules/cjs.js');
const { workingDirectory } = require('../../loader/modules/href.js');

const native = binding('inspector');

/** V8's own console, which speaks only to debuggers. */
const engineConsole = binding('scheduler').extras().console;

engineConsole.createTask = (/** @type {string} */ name) => console.createTask(name);

let isPrepared = false;

function prepareConsole() {
  if (isPrepared) return;
  isPrepared = true;
  for (const [name, tellDebugger] of Object.entries(engineConsole)) {
    const print = Reflect.getOwnPropertyDescriptor(console, name)?.value;
    // What the program has put there is left as it is, for it may compare it or read its fields.
    if (name === 'createTask' || print === undefined || print !== builtInMethods[name]) continue;
    const value = name === 'context'
      ? tellDebugger
      : Object.defineProperty(native.join(tellDebugger, print), 'name', { value: name });
    Reflect.defineProperty(console, name, { value });
  }

  const owner = new Module('<inspector console>');
  owner.path = workingDirectory();
  owner.paths = Module._nodeModulePaths(owner.path);
  native.setConsoleRequire(makeRequire(owner));
}

module.exports = { engineConsole, prepareConsole };
