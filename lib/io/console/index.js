'use strict';

const { Console, builtInMethods, createGlobalConsole } = require('./console.js');
const { validateFunction, validateString } = require('../../base/validate.js');

const console = createGlobalConsole();

// These show nothing. They inform a debugger once tools/inspector/console.js has joined one.
const inspectorMethods = {
  profile() {},
  profileEnd() {},
  timeStamp() {},

  context() {
    return Object.fromEntries(Object.keys(console).map((name) => [name, () => {}]));
  },

  /** @param {string} name */
  createTask(name) {
    validateString(name, 'name');
    return {
      /** @param {() => unknown} task */
      run(task) {
        validateFunction(task, 'task');
        return task();
      },
    };
  },
};

module.exports = Object.assign(console, { Console }, inspectorMethods);
Object.assign(builtInMethods, console);
