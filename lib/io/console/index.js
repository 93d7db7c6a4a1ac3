'use strict';

const { Console, createGlobalConsole } = require('./console.js');
const { validateFunction, validateString } = require('../../base/validate.js');

const console = createGlobalConsole();

// These methods only inform an attached inspector. As in Node without one, they show nothing.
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
